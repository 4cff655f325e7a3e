import { TickbackError } from '../base/errors.js';

const INITIAL_BYTES = 1024;
/** A writer that one large frame has swollen gives the memory back. */
const KEPT_BYTES = 2 ** 24;

/** The result is meant as unsigned, but stays a signed word, which V8 need not box. */
export function zigzag(value: number): number {
  return (value << 1) ^ (value >> 31);
}

export function unzigzag(code: number): number {
  return (code >>> 1) ^ ((code << 31) >> 31);
}

export function damaged(cause: string): TickbackError {
  return new TickbackError('DAMAGED', `The recording is damaged: ${cause}. Use another copy of it.`);
}

/** A growing run of bytes. Numbers are little-endian. */
export class ByteWriter {
  bytes = new Uint8Array(INITIAL_BYTES);
  view = new DataView(this.bytes.buffer);
  length = 0;

  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.resize(Math.max(this.length + count, this.bytes.length * 2));
  }

  clear(): void {
    this.length = 0;
    if (this.bytes.length > KEPT_BYTES) this.resize(INITIAL_BYTES);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  /** An unsigned 32-bit number, seven bits a byte. */
  varint(value: number): void {
    this.reserve(5);
    this.length = putVarint(this.bytes, this.length, value);
  }

  double(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  raw(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    copyBytes(source, start, end, this.bytes, this.length);
    this.length += end - start;
  }

  private resize(capacity: number): void {
    const bytes = new Uint8Array(capacity);
    bytes.set(this.bytes.subarray(0, this.length));
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}

/** Returns the offset after it. The caller has made room. */
export function putVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value >>> 7 !== 0; value >>>= 7) bytes[at++] = value | 128;
  bytes[at] = value;
  return at + 1;
}

/** Short runs go byte by byte, because `subarray` allocates and takes as long as copying about 100 bytes. */
export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): void {
  if (end - start > 128) target.set(source.subarray(start, end), at);
  else for (let index = start; index < end; index++) target[at++] = source[index];
}

export class ByteReader {
  readonly view: DataView;
  at = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Moves past `count` bytes and returns where they start. */
  skip(count: number): number {
    if (this.at + count > this.bytes.length) throw damaged('it ends in the middle of a value');
    this.at += count;
    return this.at - count;
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.byte();
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
    throw damaged('a number is too long');
  }

  double(): number {
    return this.view.getFloat64(this.skip(8), true);
  }

  raw(count: number): Uint8Array {
    return this.bytes.subarray(this.skip(count), this.at);
  }
}

/** The same array if it has room, or else a longer copy. */
export function grown<T extends Uint8Array | Int32Array | Float64Array>(array: T, length: number): T {
  if (length <= array.length) return array;
  const Type = array.constructor as new (length: number) => T;
  const longer = new Type(Math.max(length, array.length * 2));
  longer.set(array);
  return longer;
}
