import type { Dictionary } from '../../store/dictionary.js';
import { CELL_BYTES, holdsValues, Kind } from '../../store/format.js';
import { proxyOf } from '../observe/proxy.js';
import type { Nodes } from './nodes.js';

/** The live values that left the graph in one frame. Earlier frames need them, to bring back the very same objects. */
export interface RemovedObjects {
  readonly frame: number;
  /** Handle, value, handle, value. */
  readonly entries: readonly unknown[];
  /** An estimate of the heap that this keeps alive. */
  readonly bytes: number;
}

const REMOVAL_BYTES = 96;
const ENTRY_BYTES = 16;

/** Gathers what leaves the graph in the open frame. */
export class RemovalLog {
  /** Handle, value, handle, value. */
  readonly entries: unknown[] = [];
  private bytes = 0;

  /** Call it while the node still has its row. */
  add({ dictionary, values, policies }: Nodes, handle: number): void {
    const kind = dictionary.kind(handle);
    const mode = policies[handle]?.mode;
    const isCopy = mode === 'copy' && kind !== Kind.Cell;
    // A text can be read back from its cells. Its bytes still count, since a removed object may hold the string.
    if (kind !== Kind.Text && kind !== Kind.BigInt) this.entries.push(handle, isCopy ? undefined : values[handle]);
    this.bytes +=
      ENTRY_BYTES + (isCopy ? 0 : heapBytes(dictionary, handle)) + (mode === 'watch' ? proxyBytes(values[handle]) : 0);
  }

  /** A quicker `add` for a scanned object that holds only numbers. */
  addPlain(handle: number, object: unknown, fields: number, fractions: number): void {
    this.entries.push(handle, object);
    this.bytes += ENTRY_BYTES + objectBytes(fields, fractions);
  }

  /** Call it as the frame is stored. */
  take(frame: number): RemovedObjects | undefined {
    const { entries, bytes } = this;
    this.bytes = 0;
    return entries.length === 0 ? undefined : { frame, entries: entries.splice(0), bytes: bytes + REMOVAL_BYTES };
  }
}

/** A handler, the proxy if the game ever read the object, and its entry in a WeakMap, whose table is roomy. */
function proxyBytes(object: unknown): number {
  return proxyOf(object) ? 200 : 120;
}

/** About what V8 spends on a node's live value, without pointer compression. */
function heapBytes(dictionary: Dictionary, handle: number): number {
  const kind = dictionary.kind(handle);
  const bytes = dictionary.size(handle) * CELL_BYTES;
  if (kind === Kind.Shape) return 700 + bytes * 6;
  if (kind === Kind.Text || kind === Kind.BigInt || kind === Kind.Cell) return 24 + bytes;
  if (!holdsValues(kind)) return 120 + bytes;
  if (kind !== Kind.Object && kind !== Kind.Array) return 160 + bytes * 3;
  // A field that holds a fraction points to a box of its own.
  const { numbers } = dictionary.cells;
  let boxes = 0;
  for (let at = dictionary.position(handle), end = at + dictionary.size(handle); at < end; at++) {
    if (numbers[at] - Math.floor(numbers[at]) > 0) boxes++;
  }
  return kind === Kind.Object ? objectBytes(dictionary.size(handle), boxes) : 48 + bytes * 1.5;
}

function objectBytes(fields: number, fractions: number): number {
  return 24 + fields * CELL_BYTES + fractions * 16;
}
