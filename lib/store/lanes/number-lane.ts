import { type ByteReader, type ByteWriter, putVarint, unzigzag, zigzag } from '../bytes.js';
import type { Dictionary } from '../dictionary.js';
import { Lane, pack, varintLength } from './lane.js';
import { ESCAPE, IN_NUMBER_LANE, INTEGER, MAX_NUMBER_PAYLOAD, RAW, RELEASED, SAME_NUMBER } from './lane-format.js';

/**
 * The lane of the slots that hold doubles. The prediction extends a parabola. One that is NaN matches no slot, and an
 * escape counts its error from 0 instead, because the bits of a NaN differ between machines.
 */
export class NumberLane extends Lane<Float64Array> {
  constructor(dictionary: Dictionary) {
    super(dictionary, Float64Array, 3, MAX_NUMBER_PAYLOAD);
  }

  protected start(index: number, position: number): void {
    const old = this.memory.numbers[position];
    this.last.floats[index] = this.second.floats[index] = this.third.floats[index] = old === old ? old : 0;
  }

  protected findCodes(bytes: Uint8Array, start: number): number {
    const { positions, count, marked } = this;
    const { words } = this.memory;
    const { floats: last } = this.last;
    const { floats: second } = this.second;
    const { floats: third, words: guess } = this.third;
    let escapes = 0;
    for (let index = 0, packed = 0; index < count; index++) {
      const at = positions[index] << 1;
      const low = words[at];
      third[index] = 3 * (last[index] - second[index]) + third[index];
      let code = (low - guess[index << 1] + 1) | 0;
      if (code >>> 0 < ESCAPE && words[at | 1] === guess[(index << 1) | 1]) {
        guess[index << 1] = low;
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
    const { floats: last } = this.last;
    const { floats: second } = this.second;
    const { floats: third, words: guess } = this.third;
    let escapes = 0;
    for (let index = 0, packed = 0; index < count; index++, packed >>= 2) {
      if ((index & 3) === 0) packed = bytes[start + (index >> 2)];
      third[index] = 3 * (last[index] - second[index]) + third[index];
      if ((packed & 3) === ESCAPE) marked[escapes++] = index;
      else {
        const at = positions[index] << 1;
        words[at] = guess[index << 1] = (guess[index << 1] + (packed & 3) - 1) | 0;
        words[at | 1] = guess[(index << 1) | 1];
      }
    }
    return escapes;
  }

  protected encodeEscapes(out: ByteWriter, escapes: number, flags: Uint8Array): number {
    out.reserve(escapes * MAX_NUMBER_PAYLOAD);
    const { bytes, view } = out;
    const { positions, marked } = this;
    const { numbers, words } = this.memory;
    const { floats: lasts } = this.last;
    const { floats: third, words: guess } = this.third;
    let at = out.length;
    let leaving = 0;
    for (let escape = 0; escape < escapes; escape++) {
      const index = marked[escape];
      const position = positions[index];
      const value = numbers[position];
      const last = lasts[index];
      if (value !== value || (value === last && (value !== 0 || 1 / value === 1 / last))) {
        bytes[at++] = value !== value ? RELEASED : SAME_NUMBER;
        flags[position] &= ~IN_NUMBER_LANE;
        marked[leaving++] = index;
        continue;
      }
      if (third[index] !== third[index]) third[index] = 0;
      const lowWord = words[position << 1];
      const highWord = words[(position << 1) | 1];
      const lowError = (lowWord - guess[index << 1]) | 0;
      const highError = (highWord - guess[(index << 1) | 1] - borrow(lowWord, guess[index << 1])) | 0;
      const sign = highError >> 31;
      const low = (lowError << 1) ^ sign;
      const high = ((highError << 1) | (lowError >>> 31)) ^ sign;
      const length = ((high !== 0 ? 64 - Math.clz32(high) : 32 - Math.clz32(low)) + 10) >> 3;
      third[index] = value;
      if ((value | 0) === value && length > 2 && (value !== 0 || highWord === 0)) {
        bytes[at] = INTEGER;
        at = putVarint(bytes, at + 1, zigzag((value - (last | 0)) | 0));
      } else if (length < 8) {
        view.setInt32(at, (low << 3) | (length - 1), true);
        view.setInt32(at + 4, (high << 3) | (low >>> 29), true);
        at += length;
      } else {
        bytes[at] = RAW;
        view.setFloat64(at + 1, value, true);
        at += MAX_NUMBER_PAYLOAD;
      }
    }
    out.length = at;
    return leaving;
  }

  protected decodeEscapes(input: ByteReader, escapes: number): number {
    const { positions, marked } = this;
    const { numbers } = this.memory;
    const { floats: last } = this.last;
    const { floats: third } = this.third;
    let leaving = 0;
    for (let escape = 0; escape < escapes; escape++) {
      const index = marked[escape];
      const first = input.byte();
      if ((first & 7) !== 7) this.addError(input, first, index);
      else if (first === RAW) third[index] = input.double();
      else if (first === INTEGER) third[index] = ((last[index] | 0) + unzigzag(input.varint())) | 0;
      else {
        third[index] = last[index];
        marked[leaving++] = index;
      }
      if (first !== RELEASED) numbers[positions[index]] = third[index];
    }
    return leaving;
  }

  private addError(input: ByteReader, first: number, index: number): void {
    const { floats: third, words: guess } = this.third;
    const more = first & 7;
    const { bytes } = input;
    const at = input.skip(more) - 1;
    let front = first;
    let back = 0;
    for (let byte = 1; byte <= more && byte < 4; byte++) front |= bytes[at + byte] << (byte * 8);
    for (let byte = 4; byte <= more; byte++) back |= bytes[at + byte] << (byte * 8 - 32);
    const low = (front >>> 3) | (back << 29);
    const high = back >>> 3;
    const sign = (low << 31) >> 31;
    const lowError = ((low >>> 1) | (high << 31)) ^ sign;
    if (third[index] !== third[index]) third[index] = 0;
    const lowWord = (guess[index << 1] + lowError) | 0;
    guess[index << 1] = lowWord;
    guess[(index << 1) | 1] += ((high >>> 1) ^ sign) + borrow(lowWord, lowError);
  }

  protected payloadLength(bytes: Uint8Array, at: number): number {
    const first = bytes[at];
    if ((first & 7) !== 7) return (first & 7) + 1;
    return first === RAW ? MAX_NUMBER_PAYLOAD : first === INTEGER ? 1 + varintLength(bytes, at + 1) : 1;
  }
}

/** 1 if `a` is below `b` as unsigned words. Without a branch, which noisy numbers would mispredict half the time. */
function borrow(a: number, b: number): number {
  return ((~a & b) | (~(a ^ b) & (a - b))) >>> 31;
}
