import type { Dictionary } from '../store/dictionary.js';
import { CELL_BYTES, Kind } from '../store/format.js';
import { proxyOf } from './proxy.js';

/** The live values that left the graph in one frame. Earlier frames need them, to bring back the very same objects. */
export interface Grave {
  readonly frame: number;
  /** Handle, value, handle, value. */
  readonly entries: readonly unknown[];
  /** An estimate of the heap that this keeps alive. */
  readonly bytes: number;
}

export const GRAVE_BYTES = 96;
export const ENTRY_BYTES = 16;

/** A handler, the proxy if the game ever read the object, and its entry in a WeakMap, whose table is roomy. */
export function proxyBytes(object: unknown): number {
  return proxyOf(object) ? 200 : 120;
}

/** About what V8 spends on a node's live value, without pointer compression. */
export function heapBytes(dictionary: Dictionary, handle: number): number {
  const kind = dictionary.kind(handle);
  const bytes = dictionary.size(handle) * CELL_BYTES;
  if (kind === Kind.Shape) return 700 + bytes * 6;
  if (kind === Kind.Text || kind === Kind.BigInt || kind === Kind.Cell) return 24 + bytes;
  if (kind > Kind.Cell) return 120 + bytes;
  if (kind !== Kind.Object && kind !== Kind.Array) return 160 + bytes * 3;
  // A field that holds a fraction points to a box of its own.
  const { numbers } = dictionary.cells;
  let boxes = 0;
  for (let at = dictionary.position(handle), end = at + dictionary.size(handle); at < end; at++) {
    if (numbers[at] - Math.floor(numbers[at]) > 0) boxes++;
  }
  return kind === Kind.Object ? 24 + bytes + boxes * 16 : 48 + bytes * 1.5;
}
