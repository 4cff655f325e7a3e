import { type ByteReader, type ByteWriter, putVarint, unzigzag, zigzag } from '../bytes.js';
import type { Dictionary } from '../dictionary.js';
import { Lane, pack, varintLength } from './lane.js';
import { ESCAPE, EXPONENT, IN_WORD_LANE, MAX_VARINT, SAME_WORD } from './lane-format.js';

/**
 * The lane of the 32-bit words of typed arrays, predicted as floats on a parabola. That suits small integers too: as
 * floats they are subnormal, and evenly spaced. A prediction that is not finite is replaced by the last word.
 */
export class WordLane extends Lane<Float32Array> {
  constructor(dictionary: Dictionary) {
    super(dictionary, Float32Array, 2, MAX_VARINT);
  }

  protected start(index: number, position: number): void {
    this.last.words[index] = this.second.words[index] = this.third.words[index] = this.memory.words[position];
  }

  protected findCodes(bytes: Uint8Array, start: number): number {
    const { positions, count, marked } = this;
    const { words } = this.memory;
    const { floats: last, words: lastWords } = this.last;
    const { floats: second } = this.second;
    const { floats: third, words: guess } = this.third;
    let escapes = 0;
    for (let index = 0, packed = 0; index < count; index++) {
      const word = words[positions[index]];
      third[index] = 3 * (last[index] - second[index]) + third[index];
      if ((guess[index] & EXPONENT) === EXPONENT) guess[index] = lastWords[index];
      let code = (word - guess[index] + 1) | 0;
      if (code >>> 0 < ESCAPE && word !== lastWords[index]) {
        guess[index] = word;
      } else {
        marked[escapes++] = index;
        code = ESCAPE;
      }
      bytes[start + (index >> 2)] = packed = pack(packed, index, code);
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
    out.reserve(escapes * MAX_VARINT);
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
        bytes[at++] = SAME_WORD;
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
      if (payload === SAME_WORD) marked[leaving++] = index;
      words[positions[index]] = guess[index] =
        payload === SAME_WORD ? last[index] : (guess[index] + unzigzag(payload)) | 0;
    }
    return leaving;
  }

  protected payloadLength(bytes: Uint8Array, at: number): number {
    return varintLength(bytes, at);
  }
}
