import { type ByteReader, type ByteWriter, damaged, grown, unzigzag, zigzag } from './bytes.js';
import type { Memory } from './memory.js';

/** Codes 0, 1 and 2 mean that the prediction was off by -1, 0 or +1 in its last bit. This one means: see the payload. */
export const ESCAPE = 3;

/**
 * The numbers that are changing from frame to frame. Each is predicted from its last three values, so one that moves
 * smoothly costs two bits a frame, and its position is stored only when it joins.
 *
 * A frame holds: how many joined, their positions, a two-bit code for each member, and the escapes' payloads.
 */
export abstract class Lane {
  /** In units of the lane's width. */
  positions = new Int32Array(16);
  count = 0;
  /** The members from this index on joined in this frame. */
  protected settled = 0;

  /** `shift` turns a position into a byte offset. */
  constructor(
    protected readonly memory: Memory,
    readonly shift: number,
  ) {}

  /** Call it while the position still holds its old value. */
  join(position: number): void {
    if (this.count === this.positions.length) {
      this.positions = grown(this.positions, this.count + 1);
      this.reserve(this.positions.length);
    }
    this.memory.touch(position << this.shift);
    this.positions[this.count] = position;
    this.start(this.count++, position);
  }

  /** `flags` has a byte for each cell, in which the lane clears the marks of those that leave. */
  encode(out: ByteWriter, flags: Uint8Array): void {
    out.varint(this.count - this.settled);
    for (let index = this.settled, last = 0; index < this.count; last = this.positions[index++]) {
      out.varint(zigzag(this.positions[index] - last));
    }
    if (this.count > 0) this.settled = this.count = this.encodeValues(out, flags);
  }

  /** `charge`, if given, learns what each member cost. */
  decode(input: ByteReader, charge?: (byte: number, bytes: number) => void): void {
    const limit = this.memory.bytes.length >>> this.shift;
    for (let joined = input.varint(), position = 0; joined > 0; joined--) {
      position += unzigzag(input.varint());
      if (position < 0 || position >= limit || this.count >= limit) throw damaged('a number has no place');
      this.join(position);
    }
    if (this.count === 0) return;
    const codes = input.skip((this.count + 3) >> 2);
    if (charge) this.measure(input.bytes, codes, input.at, charge);
    this.settled = this.count = this.decodeValues(input, codes);
  }

  /** A member marks its block as written only when it joins, so a copy of the memory must be followed by this. */
  touchMembers(): void {
    for (let index = 0; index < this.count; index++) this.memory.touch(this.positions[index] << this.shift);
  }

  /** A chunk starts with empty lanes, so that it decodes alone. */
  clear(): void {
    this.settled = this.count = 0;
  }

  private measure(bytes: Uint8Array, codes: number, at: number, charge: (byte: number, bytes: number) => void): void {
    for (let index = 0; index < this.count; index++) {
      const code = (bytes[codes + (index >> 2)] >> ((index & 3) * 2)) & 3;
      const payload = code === ESCAPE ? this.payloadLength(bytes, at) : 0;
      charge(this.positions[index] << this.shift, 0.25 + payload + (index < this.settled ? 0 : 1));
      at += payload;
    }
  }

  protected abstract reserve(members: number): void;
  /** Sets a new member's last three values to what its position holds. */
  protected abstract start(index: number, position: number): void;
  /** Both return how many members stay. */
  protected abstract encodeValues(out: ByteWriter, flags: Uint8Array): number;
  protected abstract decodeValues(input: ByteReader, codes: number): number;
  protected abstract payloadLength(bytes: Uint8Array, at: number): number;
}

export function varintLength(bytes: Uint8Array, at: number): number {
  let length = 1;
  while (bytes[at + length - 1] > 127) length++;
  return length;
}
