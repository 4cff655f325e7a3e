import { type ByteReader, type ByteWriter, grown, putVarint, unzigzag, zigzag } from './bytes.js';
import { ESCAPE, Lane, varintLength } from './lane.js';
import type { Memory } from './memory.js';

/** This lane's mark in a cell's flags, for the first of its two words. The second's is the next bit. */
export const IN_WORD_LANE = 2;

/** A payload is a varint: the zigzag error of the prediction, or this. */
const UNCHANGED = 0;
const MAX_PAYLOAD = 5;

const scratch = new Float32Array(1);
const scratchWord = new Int32Array(scratch.buffer);

/**
 * The lane of the 32-bit words of typed arrays, predicted as floats. That suits small integers too: as floats they are
 * subnormal, and evenly spaced.
 */
export class WordLane extends Lane {
  /** Three words for each member, newest first. */
  private past = new Int32Array(this.positions.length * 3);
  private floats = new Float32Array(this.past.buffer);

  constructor(memory: Memory) {
    super(memory, 2);
  }

  protected reserve(members: number): void {
    this.past = grown(this.past, members * 3);
    this.floats = new Float32Array(this.past.buffer);
  }

  protected start(index: number, position: number): void {
    this.past[index * 3] = this.past[index * 3 + 1] = this.past[index * 3 + 2] = this.memory.words[position];
  }

  protected encodeValues(out: ByteWriter, flags: Uint8Array): number {
    const { positions, past, floats, count, settled } = this;
    const { words } = this.memory;
    out.reserve(count * (MAX_PAYLOAD + 1));
    const { bytes } = out;
    const codes = out.length;
    let at = codes + ((count + 3) >> 2);
    let kept = 0;
    let packed = 0;
    for (let index = 0; index < count; index++) {
      const position = positions[index];
      const word = words[position];
      const error = (word - predict(past, floats, index * 3)) | 0;
      let code = (error + 1) | 0;
      if (word === past[index * 3]) {
        code = ESCAPE;
        bytes[at++] = UNCHANGED;
        flags[position >> 1] &= ~(IN_WORD_LANE << (position & 1));
      } else {
        if (code >>> 0 >= ESCAPE) {
          code = ESCAPE;
          at = putVarint(bytes, at, zigzag(error));
        }
        positions[kept] = position;
        remember(past, floats, index * 3, kept++ * 3, word, index >= settled);
      }
      packed = (packed >> 2) | (code << 6);
      bytes[codes + (index >> 2)] = packed;
    }
    bytes[codes + ((count - 1) >> 2)] = packed >> ((-count & 3) * 2);
    out.length = at;
    return kept;
  }

  protected decodeValues(input: ByteReader, codes: number): number {
    const { positions, past, floats, count, settled } = this;
    const { words } = this.memory;
    const { bytes } = input;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const position = positions[index];
      let error = ((bytes[codes + (index >> 2)] >> ((index & 3) * 2)) & 3) - 1;
      if (error === ESCAPE - 1) {
        error = unzigzag(input.varint());
        if (error === UNCHANGED) {
          words[position] = past[index * 3];
          continue;
        }
      }
      const word = (predict(past, floats, index * 3) + error) | 0;
      words[position] = word;
      positions[kept] = position;
      remember(past, floats, index * 3, kept++ * 3, word, index >= settled);
    }
    return kept;
  }

  protected payloadLength(bytes: Uint8Array, at: number): number {
    return varintLength(bytes, at);
  }
}

/** Extends a parabola, or repeats the last word where that gives no finite float. */
function predict(past: Int32Array, floats: Float32Array, at: number): number {
  scratch[0] = 3 * (floats[at] - floats[at + 1]) + floats[at + 2];
  const word = scratchWord[0];
  return (word & 0x7f800000) === 0x7f800000 ? past[at] : word;
}

/** A member that has just joined has two values, so its third is made up to continue their line. */
function remember(
  past: Int32Array,
  floats: Float32Array,
  from: number,
  to: number,
  word: number,
  isNew: boolean,
): void {
  const last = past[from];
  past[to + 2] = past[from + 1];
  past[to + 1] = last;
  past[to] = word;
  if (isNew) floats[to + 2] = 2 * floats[to + 1] - floats[to];
}
