import { type ByteReader, type ByteWriter, damaged, grown, unzigzag, zigzag } from './bytes.js';
import type { Memory } from './memory.js';

/** Codes 0, 1 and 2 mean that the prediction was off by -1, 0 or +1 in its last bit. This one means: see the payload. */
export const ESCAPE = 3;
const INITIAL_MEMBERS = 16;

/** One value for each member of a lane, as floats and as the same bits in words. */
export interface Plane<Floats> {
  readonly floats: Floats;
  readonly words: Int32Array;
}

/**
 * The numbers that are changing from frame to frame. Each is predicted from its last three values, so one that moves
 * smoothly costs two bits a frame, and its position is stored only when it joins.
 *
 * A frame holds: how many joined, their positions, a two-bit code for each member, and the escapes' payloads.
 * Both directions take all members in one loop that calls nothing, and then the escapes in another: in a loop with a
 * call in it, V8 checks every typed array again on each turn, which was slower. Each width has its own copy of
 * these loops, so that each sees one kind of typed array.
 */
export abstract class Lane<Floats extends Float32Array | Float64Array> {
  /** In units of the lane's width. */
  positions = new Int32Array(INITIAL_MEMBERS);
  count = 0;
  /** Each member's last three values. During a frame `third` takes the prediction, and then the new value. */
  protected last: Plane<Floats>;
  protected second: Plane<Floats>;
  protected third: Plane<Floats>;
  /** A byte for each member's code, before they are packed. */
  protected codes = new Uint8Array(INITIAL_MEMBERS);
  /** The indices of the members that have a payload, and then of those that leave. */
  protected marked = new Int32Array(INITIAL_MEMBERS);
  /** The members from this index on joined in this frame. */
  private settled = 0;

  /** `shift` turns a position into a byte offset. */
  constructor(
    protected readonly memory: Memory,
    private readonly Type: new (buffer: ArrayBufferLike) => Floats,
    readonly shift: number,
  ) {
    this.last = this.plane();
    this.second = this.plane();
    this.third = this.plane();
  }

  /** Call it while the position still holds its old value. */
  join(position: number): void {
    if (this.count === this.positions.length) this.grow();
    this.memory.touch(position << this.shift);
    this.positions[this.count] = position;
    this.start(this.count++, position);
  }

  /** `flags` has a byte for each cell, in which the lane clears the marks of those that leave. */
  encode(out: ByteWriter, flags: Uint8Array): void {
    const { count, positions } = this;
    out.varint(count - this.settled);
    for (let index = this.settled, last = 0; index < count; last = positions[index++])
      out.varint(zigzag(positions[index] - last));
    if (count === 0) return;
    const escapes = this.findCodes();
    packCodes(this.codes, count, out);
    this.advance(this.encodeEscapes(out, escapes, flags));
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
    const escapes = this.applyCodes(input.bytes, input.skip((this.count + 3) >> 2));
    if (charge) this.measure(input, escapes, charge);
    this.advance(this.decodeEscapes(input, escapes));
  }

  /** A member marks its block as written only when it joins, so a copy of the memory must be followed by this. */
  touchMembers(): void {
    for (let index = 0; index < this.count; index++) this.memory.touch(this.positions[index] << this.shift);
  }

  /** A chunk starts with empty lanes, so that it decodes alone. */
  clear(): void {
    this.settled = this.count = 0;
  }

  /** Ends a frame. From the highest index down, each member that leaves gives its place to the lane's last. */
  private advance(leaving: number): void {
    const { third: last, last: second, second: third, positions } = this;
    this.last = last;
    this.second = second;
    this.third = third;
    // A member that has just joined has two values, so its third is made up to continue their line.
    for (let index = this.settled; index < this.count; index++)
      third.floats[index] = 2 * second.floats[index] - last.floats[index];
    const width = this.shift - 2;
    while (leaving > 0) {
      const index = this.marked[--leaving];
      const end = --this.count;
      positions[index] = positions[end];
      for (let word = 0; word <= width; word++) {
        const to = (index << width) + word;
        const from = (end << width) + word;
        last.words[to] = last.words[from];
        second.words[to] = second.words[from];
        third.words[to] = third.words[from];
      }
    }
    this.settled = this.count;
  }

  private measure({ bytes, at }: ByteReader, escapes: number, charge: (byte: number, bytes: number) => void): void {
    for (let index = 0, escape = 0; index < this.count; index++) {
      const payload = escape < escapes && this.marked[escape] === index ? this.payloadLength(bytes, at) : 0;
      if (payload > 0) escape++;
      charge(this.positions[index] << this.shift, 0.25 + payload + (index < this.settled ? 0 : 1));
      at += payload;
    }
  }

  private grow(): void {
    this.positions = grown(this.positions, this.count + 1);
    this.codes = new Uint8Array(this.positions.length);
    this.marked = new Int32Array(this.positions.length);
    this.last = this.plane(this.last);
    this.second = this.plane(this.second);
    this.third = this.plane(this.third);
  }

  private plane(old?: Plane<Floats>): Plane<Floats> {
    const words = new Int32Array(new ArrayBuffer(this.positions.length << this.shift));
    if (old) words.set(old.words);
    return { floats: new this.Type(words.buffer), words };
  }

  /** Sets a new member's last three values to what its position holds. */
  protected abstract start(index: number, position: number): void;
  /** These two take the members that their prediction fits, mark the others, and return how many they marked. */
  protected abstract findCodes(): number;
  protected abstract applyCodes(bytes: Uint8Array, start: number): number;
  /** These two take the marked members, mark those that leave, and return how many do. */
  protected abstract encodeEscapes(out: ByteWriter, escapes: number, flags: Uint8Array): number;
  protected abstract decodeEscapes(input: ByteReader, escapes: number): number;
  protected abstract payloadLength(bytes: Uint8Array, at: number): number;
}

/** Four to a byte, the first in the low bits. */
function packCodes(codes: Uint8Array, count: number, out: ByteWriter): void {
  const length = (count + 3) >> 2;
  for (let index = count; index < length * 4; index++) codes[index] = 0;
  out.reserve(length);
  const { bytes } = out;
  for (let index = 0, at = out.length; index < count; index += 4) {
    bytes[at++] = codes[index] | (codes[index + 1] << 2) | (codes[index + 2] << 4) | (codes[index + 3] << 6);
  }
  out.length += length;
}

export function varintLength(bytes: Uint8Array, at: number): number {
  let length = 1;
  while (bytes[at + length - 1] > 127) length++;
  return length;
}
