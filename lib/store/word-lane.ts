import { type ByteReader, type ByteWriter, putVarint, unzigzag, zigzag } from './bytes.js';
import { ESCAPE, Lane, varintLength } from './lane.js';
import type { Memory } from './memory.js';

/** This lane's mark in a cell's flags, for the first of its two words. The second's is the next bit. */
export const IN_WORD_LANE = 2;

/** A payload is a varint: the zigzag error of the prediction, or this. An error of 0 has a code of its own. */
const UNCHANGED = 0;
const MAX_PAYLOAD = 5;
/** All of these bits are set in a float that is not finite. */
const EXPONENT = 0x7f800000;

/**
 * The lane of the 32-bit words of typed arrays, predicted as floats on a parabola. That suits small integers too: as
 * floats they are subnormal, and evenly spaced. A prediction that is not finite is replaced by the last word.
 */
export class WordLane extends Lane<Float32Array> {
  constructor(memory: Memory) {
    super(memory, Float32Array, 2);
  }

  protected start(index: number, position: number): void {
    this.last.words[index] = this.second.words[index] = this.third.words[index] = this.memory.words[position];
  }

  protected findCodes(): number {
    const { positions, count, codes, marked } = this;
    const { words } = this.memory;
    const { floats: last, words: lastWords } = this.last;
    const { floats: second } = this.second;
    const { floats: third, words: guess } = this.third;
    let escapes = 0;
    for (let index = 0; index < count; index++) {
      const word = words[positions[index]];
      third[index] = 3 * (last[index] - second[index]) + third[index];
      if ((guess[index] & EXPONENT) === EXPONENT) guess[index] = lastWords[index];
      const code = (word - guess[index] + 1) | 0;
      if (code >>> 0 < ESCAPE && word !== lastWords[index]) {
        guess[index] = word;
        codes[index] = code;
      } else {
        marked[escapes++] = index;
        codes[index] = ESCAPE;
      }
    }
    return escapes;
  }

  protected applyCodes(bytes: Uint8Array, start: number): number {
    const { positions, count, marked } = this;
    const { words } = this.memory;
    const { floats: last, words: lastWords } = this.last;
    const { floats: second } = this.second;
    const { floats: third, words: guess } = this.third;
    let escapes = 0;
    for (let index = 0, packed = 0; index < count; index++, packed >>= 2) {
      if ((index & 3) === 0) packed = bytes[start + (index >> 2)];
      third[index] = 3 * (last[index] - second[index]) + third[index];
      if ((guess[index] & EXPONENT) === EXPONENT) guess[index] = lastWords[index];
      if ((packed & 3) === ESCAPE) marked[escapes++] = index;
      else words[positions[index]] = guess[index] = (guess[index] + (packed & 3) - 1) | 0;
    }
    return escapes;
  }

  protected encodeEscapes(out: ByteWriter, escapes: number, flags: Uint8Array): number {
    out.reserve(escapes * MAX_PAYLOAD);
    const { bytes } = out;
    const { positions, marked } = this;
    const { words } = this.memory;
    const { words: last } = this.last;
    const { words: guess } = this.third;
    let at = out.length;
    let leaving = 0;
    for (let escape = 0; escape < escapes; escape++) {
      const index = marked[escape];
      const position = positions[index];
      const word = words[position];
      if (word === last[index]) {
        bytes[at++] = UNCHANGED;
        flags[position >> 1] &= ~(IN_WORD_LANE << (position & 1));
        marked[leaving++] = index;
      } else at = putVarint(bytes, at, zigzag((word - guess[index]) | 0));
      guess[index] = word;
    }
    out.length = at;
    return leaving;
  }

  protected decodeEscapes(input: ByteReader, escapes: number): number {
    const { positions, marked } = this;
    const { words } = this.memory;
    const { words: last } = this.last;
    const { words: guess } = this.third;
    let leaving = 0;
    for (let escape = 0; escape < escapes; escape++) {
      const index = marked[escape];
      const payload = input.varint();
      if (payload === UNCHANGED) marked[leaving++] = index;
      words[positions[index]] = guess[index] =
        payload === UNCHANGED ? last[index] : (guess[index] + unzigzag(payload)) | 0;
    }
    return leaving;
  }

  protected payloadLength(bytes: Uint8Array, at: number): number {
    return varintLength(bytes, at);
  }
}
