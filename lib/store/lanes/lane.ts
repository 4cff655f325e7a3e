import { type ByteReader, type ByteWriter, copyBytes, damaged, unzigzag, zigzag } from '../bytes.js';
import type { Dictionary } from '../dictionary.js';
import type { Arena } from '../wasm/arena.js';
import type { Kernels } from '../wasm/kernels.js';
import { MAX_VARINT } from './lane-format.js';
import { type FloatsType, LaneMembers } from './lane-members.js';

/** A smaller lane would not be worth the memory that the kernels take, nor the time to start them. */
const MIN_KERNEL_MEMBERS = 1024;

/**
 * The numbers that are changing from frame to frame. Each is predicted from its last three values, so one that moves
 * smoothly costs two bits a frame, and its position is stored only when it joins.
 *
 * A frame holds: how many joined, their positions, a two-bit code for each member, and the escapes' payloads.
 * Both directions take all members in one loop that calls nothing, and then the escapes in another: in a loop with a
 * call in it, V8 checks every typed array again on each turn, which was slower. Each width has its own copy of
 * these loops, so that each sees one kind of typed array. A large lane goes to the kernels, in wasm/assembly/.
 */
export abstract class Lane<Floats extends Float32Array | Float64Array> extends LaneMembers<Floats> {
  /** The kernels have decoded values that the cells do not hold yet. */
  private isAhead = false;
  private readonly arena: Arena;

  constructor(
    { cells, arena }: Dictionary,
    Type: FloatsType<Floats>,
    shift: number,
    private readonly maxPayload: number,
  ) {
    super(cells, Type, shift);
    this.arena = arena;
    arena.add(this);
  }

  /** `marks.flags` has a byte for each cell, in which the lane clears the marks of those that leave. */
  encode(out: ByteWriter, marks: { readonly flags: Uint8Array }): void {
    const { count, settled } = this;
    out.varint(count - settled);
    if (count === 0) return;
    const kernels = this.kernelsFor(count);
    if (kernels) {
      this.select(kernels, marks.flags.byteOffset);
      out.raw(this.arena.scratch, 0, kernels.encode(settled));
      return this.turn(kernels.countMembers());
    }
    const { positions } = this;
    for (let index = settled, last = 0; index < count; last = positions[index++])
      out.varint(zigzag(positions[index] - last));
    const codeBytes = (count + 3) >> 2;
    out.reserve(codeBytes);
    const escapes = this.findCodes(out.bytes, out.length);
    out.length += codeBytes;
    this.advance(this.encodeEscapes(out, escapes, marks.flags));
  }

  /** Call `flush` before the cells are used. `charge`, if given, learns what each member cost. */
  decode(input: ByteReader, charge?: (byte: number, bytes: number) => void): void {
    const limit = this.memory.bytes.length >>> this.shift;
    let joining = input.varint();
    const count = this.count + joining;
    if (count > limit || joining > input.bytes.length) throw damaged('a number has no place');
    if (count === 0) return;
    this.reserve(count);
    const kernels = charge ? undefined : this.kernelsFor(count);
    if (kernels) return this.decodeWith(kernels, input, joining, limit);
    this.flush();
    for (let position = 0; joining > 0; joining--) {
      position += unzigzag(input.varint());
      if (position < 0 || position >= limit) throw damaged('a number has no place');
      this.join(position);
    }
    const escapes = this.applyCodes(input.bytes, input.skip((count + 3) >> 2));
    if (charge) this.measure(input, escapes, charge);
    this.advance(this.decodeEscapes(input, escapes));
  }

  /** Brings the cells up to date. Leaving them behind until then halves the time of a seek. */
  flush(): void {
    if (!this.isAhead) return;
    this.isAhead = false;
    const kernels = this.arena.open(0);
    if (kernels) {
      this.select(kernels, 0);
      return kernels.flush();
    }
    const width = this.shift - 2;
    for (let word = 0; word < this.count << width; word++)
      this.memory.words[(this.positions[word >> width] << width) + (word & width)] = this.last.words[word];
  }

  /** A chunk starts with empty lanes, so that it decodes alone. */
  clear(): void {
    this.settled = this.count = 0;
    this.isAhead = false;
  }

  private kernelsFor(count: number): Kernels | undefined {
    const { length } = this.positions;
    return count < MIN_KERNEL_MEMBERS ? undefined : this.arena.open(this.mostBytes(length, length));
  }

  private mostBytes(joining: number, count: number): number {
    return joining * MAX_VARINT + ((count + 3) >> 2) + count * this.maxPayload;
  }

  private select(kernels: Kernels, flags: number): void {
    const { memory } = this;
    kernels.select(
      this.shift,
      this.count,
      memory.bytes.byteOffset,
      memory.written.byteOffset,
      flags,
      this.arena.scratch.byteOffset,
      this.positions.byteOffset,
      this.last.words.byteOffset,
      this.second.words.byteOffset,
      this.third.words.byteOffset,
      this.marked.byteOffset,
    );
  }

  private decodeWith(kernels: Kernels, input: ByteReader, joining: number, limit: number): void {
    const end = Math.min(input.bytes.length, input.at + this.mostBytes(joining, this.count + joining));
    copyBytes(input.bytes, input.at, end, this.arena.scratch, 0);
    this.select(kernels, 0);
    const length = kernels.decode(joining, limit);
    if (length < 0) throw damaged('a number is too long, or has no place');
    input.skip(length);
    this.turn(kernels.countMembers());
    this.isAhead = true;
  }

  private measure({ bytes, at }: ByteReader, escapes: number, charge: (byte: number, bytes: number) => void): void {
    for (let index = 0, escape = 0; index < this.count; index++) {
      const payload = escape < escapes && this.marked[escape] === index ? this.payloadLength(bytes, at) : 0;
      if (payload > 0) escape++;
      charge(this.positions[index] << this.shift, 0.25 + payload + (index < this.settled ? 0 : 1));
      at += payload;
    }
  }

  /** These two take the members that their prediction fits, mark the others, and return how many they marked. */
  protected abstract findCodes(bytes: Uint8Array, start: number): number;
  protected abstract applyCodes(bytes: Uint8Array, start: number): number;
  /** These two take the marked members, mark those that leave, and return how many do. */
  protected abstract encodeEscapes(out: ByteWriter, escapes: number, flags: Uint8Array): number;
  protected abstract decodeEscapes(input: ByteReader, escapes: number): number;
  protected abstract payloadLength(bytes: Uint8Array, at: number): number;
}

/** Adds a member's code to the byte so far. They go four to a byte, the first in the low bits. */
export function pack(packed: number, index: number, code: number): number {
  return (index & 3) === 0 ? code : packed | (code << ((index & 3) << 1));
}

export function varintLength(bytes: Uint8Array, at: number): number {
  let length = 1;
  while (bytes[at + length - 1] > 127) length++;
  return length;
}
