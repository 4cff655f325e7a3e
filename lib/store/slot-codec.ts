import { type ByteReader, type ByteWriter, damaged, putVarint, unzigzag, zigzag } from './bytes.js';
import type { Dictionary } from './dictionary.js';
import { BOXED, BOXED_PROXY, MAX_NODES } from './format.js';

// A slot in an op is a varint whose low two bits say what the rest is.
const HANDLE = 0;
const PROXY = 1;
const INTEGER = 2;
/** Eight bytes follow. */
const DOUBLE = 3;

export function writeSlots(out: ByteWriter, dictionary: Dictionary, start: number, count: number): void {
  out.reserve(count * 9);
  const { bytes, view } = out;
  const { numbers, words } = dictionary.cells;
  let at = out.length;
  for (let position = start; position < start + count; position++) {
    const value = numbers[position];
    const high = words[position * 2 + 1];
    if (value !== value) at = putVarint(bytes, at, (words[position * 2] << 2) | (high === BOXED ? HANDLE : PROXY));
    else if ((value << 3) >> 3 === value && (value !== 0 || high === 0)) {
      at = putVarint(bytes, at, (zigzag(value) << 2) | INTEGER);
    } else {
      bytes[at] = DOUBLE;
      view.setFloat64(at + 1, value, true);
      at += 9;
    }
  }
  out.length = at;
}

export function readSlots(input: ByteReader, dictionary: Dictionary, start: number, count: number): void {
  const { numbers } = dictionary.cells;
  for (let position = start; position < start + count; position++) {
    const code = input.varint();
    const type = code & 3;
    if (type === INTEGER) numbers[position] = unzigzag(code >>> 2);
    else if (type === DOUBLE) numbers[position] = input.double();
    else if (code >>> 2 < MAX_NODES) dictionary.box(position, code >>> 2, type === HANDLE ? BOXED : BOXED_PROXY);
    else throw damaged('a slot refers to no node');
  }
}
