import { type ByteReader, type ByteWriter, grown, putVarint, unzigzag, zigzag } from './bytes.js';
import { ESCAPE, Lane, varintLength } from './lane.js';
import type { Memory } from './memory.js';

/** This lane's mark in a cell's flags. */
export const IN_NUMBER_LANE = 1;

// A payload's low three bits are its length less one, and the rest is the prediction's error, as a zigzag integer of
// up to 53 bits. Where those three bits are all set, the first byte is one of these:
/** The slot holds a handle now, which an op has written. */
const RELEASED = 0x07;
const UNCHANGED = 0x0f;
/** A double follows. */
const RAW = 0x17;
/** A varint follows: the zigzag difference from the last value's integer part. */
const INTEGER = 0x1f;
const MAX_PAYLOAD = 9;

const scratch = new Float64Array(1);
const scratchWords = new Int32Array(scratch.buffer);

/** Extends a parabola. Never from a value that is not finite: the bits of a NaN differ between machines. */
function predict(last: number, second: number, third: number): number {
  const guess = 3 * (last - second) + third;
  return guess - guess === 0 ? guess : 0;
}

/** The lane of the slots that hold doubles. */
export class NumberLane extends Lane {
  /** Three values for each member, newest first. */
  private past = new Float64Array(this.positions.length * 3);

  constructor(memory: Memory) {
    super(memory, 3);
  }

  protected reserve(members: number): void {
    this.past = grown(this.past, members * 3);
  }

  protected start(index: number, position: number): void {
    const old = this.memory.numbers[position];
    this.past[index * 3] = this.past[index * 3 + 1] = this.past[index * 3 + 2] = old === old ? old : 0;
  }

  protected encodeValues(out: ByteWriter, flags: Uint8Array): number {
    const { positions, past, count, settled } = this;
    const { numbers, words } = this.memory;
    out.reserve(count * (MAX_PAYLOAD + 1) + 8);
    const { bytes } = out;
    const codes = out.length;
    out.length += (count + 3) >> 2;
    let kept = 0;
    let packed = 0;
    for (let index = 0; index < count; index++) {
      const position = positions[index];
      const last = past[index * 3];
      const second = past[index * 3 + 1];
      scratch[0] = predict(last, second, past[index * 3 + 2]);
      let code = (words[position * 2] - scratchWords[0] + 1) | 0;
      let stays = true;
      if (code >>> 0 >= ESCAPE || words[position * 2 + 1] !== scratchWords[1]) {
        code = ESCAPE;
        stays = this.encodeEscape(out, index);
      }
      packed = (packed >> 2) | (code << 6);
      bytes[codes + (index >> 2)] = packed;
      if (stays) {
        const value = numbers[position];
        positions[kept] = position;
        past[kept * 3] = value;
        past[kept * 3 + 1] = last;
        past[kept++ * 3 + 2] = index < settled ? second : 2 * last - value;
      } else flags[position] &= ~IN_NUMBER_LANE;
    }
    bytes[codes + ((count - 1) >> 2)] = packed >> ((-count & 3) * 2);
    return kept;
  }

  /** The prediction is in `scratch`. Returns whether the member stays. */
  private encodeEscape(out: ByteWriter, index: number): boolean {
    const { bytes, view, length: at } = out;
    const position = this.positions[index];
    const { numbers, words } = this.memory;
    const value = numbers[position];
    const last = this.past[index * 3];
    if (value !== value || (value === last && (value !== 0 || 1 / value === 1 / last))) {
      bytes[out.length++] = value !== value ? RELEASED : UNCHANGED;
      return false;
    }
    const lowWord = words[position * 2];
    const highWord = words[position * 2 + 1];
    const lowError = (lowWord - scratchWords[0]) | 0;
    const highError = (highWord - scratchWords[1] - borrow(lowWord, scratchWords[0])) | 0;
    const sign = highError >> 31;
    const low = (lowError << 1) ^ sign;
    const high = ((highError << 1) | (lowError >>> 31)) ^ sign;
    const length = ((high !== 0 ? 64 - Math.clz32(high) : 32 - Math.clz32(low)) + 10) >> 3;
    if (length > 2 && (value | 0) === value && (value !== 0 || highWord === 0)) {
      bytes[at] = INTEGER;
      out.length = putVarint(bytes, at + 1, zigzag((value - (last | 0)) | 0));
    } else if (length < 8) {
      view.setInt32(at, (low << 3) | (length - 1), true);
      view.setInt32(at + 4, (high << 3) | (low >>> 29), true);
      out.length = at + length;
    } else {
      bytes[at] = RAW;
      view.setFloat64(at + 1, value, true);
      out.length = at + MAX_PAYLOAD;
    }
    return true;
  }

  protected decodeValues(input: ByteReader, codes: number): number {
    const { positions, past, count, settled } = this;
    const { numbers, words } = this.memory;
    const { bytes } = input;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const position = positions[index];
      const last = past[index * 3];
      const second = past[index * 3 + 1];
      const code = (bytes[codes + (index >> 2)] >> ((index & 3) * 2)) & 3;
      scratch[0] = predict(last, second, past[index * 3 + 2]);
      if (code !== ESCAPE) {
        words[position * 2] = scratchWords[0] + code - 1;
        words[position * 2 + 1] = scratchWords[1];
      } else if (!this.decodeEscape(input, index)) continue;
      const value = numbers[position];
      positions[kept] = position;
      past[kept * 3] = value;
      past[kept * 3 + 1] = last;
      past[kept++ * 3 + 2] = index < settled ? second : 2 * last - value;
    }
    return kept;
  }

  private decodeEscape(input: ByteReader, index: number): boolean {
    const position = this.positions[index];
    const { numbers, words } = this.memory;
    const first = input.byte();
    if ((first & 7) === 7) {
      const last = this.past[index * 3];
      if (first === RAW) numbers[position] = input.double();
      else if (first === INTEGER) numbers[position] = ((last | 0) + unzigzag(input.varint())) | 0;
      else if (first === UNCHANGED) numbers[position] = last;
      return first === RAW || first === INTEGER;
    }
    const more = first & 7;
    const { bytes } = input;
    const at = input.skip(more) - 1;
    let front = first;
    let back = 0;
    for (let byte = 1; byte <= more && byte < 4; byte++) front |= bytes[at + byte] << (byte * 8);
    for (let byte = 4; byte <= more; byte++) back |= bytes[at + byte] << (byte * 8 - 32);
    const low = (front >>> 3) | (back << 29);
    const high = back >>> 3;
    const sign = -(low & 1);
    const lowError = ((low >>> 1) | (high << 31)) ^ sign;
    const lowWord = (scratchWords[0] + lowError) | 0;
    words[position * 2] = lowWord;
    words[position * 2 + 1] = scratchWords[1] + ((high >>> 1) ^ sign) + borrow(lowWord, lowError);
    return true;
  }

  protected payloadLength(bytes: Uint8Array, at: number): number {
    const first = bytes[at];
    if ((first & 7) !== 7) return (first & 7) + 1;
    return first === RAW ? MAX_PAYLOAD : first === INTEGER ? 1 + varintLength(bytes, at + 1) : 1;
  }
}

/** 1 if `a` is below `b` as unsigned words. Without a branch, which noisy numbers would mispredict half the time. */
function borrow(a: number, b: number): number {
  return ((~a & b) | (~(a ^ b) & (a - b))) >>> 31;
}
