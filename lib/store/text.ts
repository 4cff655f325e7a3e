import { damaged } from './bytes.js';
import type { Dictionary } from './dictionary.js';
import { CELL_BYTES, cellsFor, type Kind } from './format.js';
import type { FrameWriter } from './frame-writer.js';

const BEYOND_LATIN1 = /[\u0100-\uffff]/;
/** Well under the number of arguments that a call may take. */
const DECODE_STEP = 8192;

/** Stores code units, not UTF-8, which would turn a lone surrogate into another character. */
export function writeText(writer: FrameWriter, handle: number, kind: Kind, text: string): void {
  const width = BEYOND_LATIN1.test(text) ? 2 : 1;
  const size = 1 + cellsFor(text.length * width);
  const position = writer.allocate(handle, kind, 0, size);
  const { bytes, numbers } = writer.dictionary.cells;
  numbers[position + size - 1] = 0;
  numbers[position] = width === 2 ? -text.length : text.length;
  for (let index = 0, at = (position + 1) * CELL_BYTES; index < text.length; index++) {
    const code = text.charCodeAt(index);
    bytes[at++] = code;
    if (width === 2) bytes[at++] = code >> 8;
  }
  writer.encodeCells(handle);
}

export function readText(dictionary: Dictionary, handle: number): string {
  const position = dictionary.position(handle);
  const { bytes, numbers } = dictionary.cells;
  const length = Math.abs(numbers[position]);
  const Units = numbers[position] < 0 ? Uint16Array : Uint8Array;
  if (!(cellsFor(length * Units.BYTES_PER_ELEMENT) < dictionary.size(handle))) throw damaged('a text is cut short');
  const units = new Units(bytes.buffer, bytes.byteOffset + (position + 1) * CELL_BYTES, length);
  let text = '';
  for (let at = 0; at < length; at += DECODE_STEP) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + DECODE_STEP)) as string;
  }
  return text;
}

export function readBigInt(dictionary: Dictionary, handle: number): bigint {
  const digits = readText(dictionary, handle);
  if (!/^-?\d{1,100000}$/.test(digits)) throw damaged('a BigInt is not 1 to 100,000 digits');
  return BigInt(digits);
}
