import type { Dictionary } from '../../store/dictionary.js';
import { CELL_BYTES, holdsValues, Kind } from '../../store/format.js';
import { ownValue } from '../classify/class-info.js';
import { isRevoked } from '../classify/foreign-proxies.js';
import type { Layout } from '../classify/layout.js';
import type { Policy } from '../classify/policy.js';
import { proxyOf } from '../observe/proxy.js';
import { HiddenMemory } from './hidden-memory.js';
import type { Nodes } from './nodes.js';

/** The live values that left the graph in one frame. Earlier frames need them, to bring back the very same objects. */
export interface RemovedObjects {
  readonly frame: number;
  /** Handle, value, handle, value. */
  readonly entries: readonly unknown[];
  /** An estimate of the heap that this keeps alive. */
  readonly bytes: number;
  /** What `bytes` leaves out of the memory that no node describes. */
  readonly uncounted?: HiddenHolder;
}

/** Memory that no node describes, and the node and ignored key that hold the most of it. */
export interface HiddenHolder {
  readonly bytes: number;
  readonly id: number;
  readonly key?: string | symbol;
}

const REMOVAL_BYTES = 96;
const ENTRY_BYTES = 16;
/** An array that was filled by `push` has room for 16 more members, and a literal has none. This lies between. */
const SPARE_ARRAY_BYTES = 80;
/** The game may still hold the hidden memory, as an asset. So one frame's counts for at most this part of `maxBytes`. */
const MAX_HIDDEN_SHARE = 1 / 8;
/** So many removals of a frame are measured. Of the others, one in `SAMPLE_STRIDE` is, and it stands for that many. */
const MEASURED_IN_FRAME = 4;
const SAMPLE_STRIDE = 7;

/** Gathers what leaves the graph in the open frame. */
export class RemovalLog {
  /** Handle, value, handle, value. */
  readonly entries: unknown[] = [];
  private bytes = 0;
  private readonly hiddenMemory: HiddenMemory;
  private hiddenBytes = 0;
  /** How many of the frame's removals may hold hidden memory. */
  private holderCount = 0;
  private skipped = 0;
  private largest: HiddenHolder | undefined;

  constructor(
    private readonly nodes: Nodes,
    private readonly maxBytes: number,
  ) {
    this.hiddenMemory = new HiddenMemory((object) => nodes.objects.has(object) || nodes.leaves.has(object));
  }

  /** Call it after `Nodes.forget`, while the node still has its row. */
  add(handle: number, value: unknown, policy: Policy | undefined): void {
    const { dictionary } = this.nodes;
    const kind = dictionary.kind(handle);
    const mode = policy?.mode;
    const isCopy = mode === 'copy' && kind !== Kind.Cell;
    // A text can be read back from its cells. Its bytes still count, since a removed object may hold the string.
    if (kind !== Kind.Text && kind !== Kind.BigInt) this.entries.push(handle, isCopy ? undefined : value);
    this.bytes +=
      ENTRY_BYTES + (isCopy ? 0 : heapBytes(dictionary, handle)) + (mode === 'watch' ? proxyBytes(value) : 0);
    if (kind === Kind.External ? typeof value === 'object' : policy?.ignores)
      this.addHidden(handle, value as object, kind);
  }

  /** A quicker `add` for a scanned object that holds only numbers. */
  addPlain(handle: number, object: unknown, fields: number, fractions: number): void {
    this.entries.push(handle, object);
    this.bytes += ENTRY_BYTES + objectBytes(fields, fractions);
  }

  /** Call it as the frame is stored. */
  take(frame: number): RemovedObjects | undefined {
    const { entries, hiddenBytes, largest } = this;
    if (entries.length === 0 && this.bytes === 0) return undefined;
    const counted = Math.min(hiddenBytes, Math.floor(this.maxBytes * MAX_HIDDEN_SHARE));
    const bytes = this.bytes + counted + REMOVAL_BYTES;
    this.bytes = this.hiddenBytes = this.holderCount = 0;
    this.largest = undefined;
    // A text that was freed has bytes, but no entry.
    if (entries.length === 0) return undefined;
    const uncounted = counted < hiddenBytes ? { ...largest!, bytes: hiddenBytes - counted } : undefined;
    return { frame, entries: entries.splice(0), bytes, uncounted };
  }

  private addHidden(handle: number, object: object, kind: Kind): void {
    // The last object of a shape may be freed after that shape.
    const keys =
      kind === Kind.External ? undefined : ((this.nodes.layoutOf(handle) as Layout | undefined)?.ignoredKeys ?? []);
    if (keys?.length === 0 || isRevoked(object)) return;
    const weight = ++this.holderCount <= MEASURED_IN_FRAME ? 1 : SAMPLE_STRIDE;
    if (weight > 1 && (this.skipped = (this.skipped + 1) % SAMPLE_STRIDE) !== 0) return;
    for (const key of keys ?? [undefined]) {
      const bytes = this.hiddenMemory.bytesBehind(key === undefined ? object : ownValue(object, key)) * weight;
      this.hiddenBytes += bytes;
      if (bytes > (this.largest?.bytes ?? 0)) this.largest = { bytes, id: this.nodes.dictionary.id(handle), key };
    }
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
  return kind === Kind.Object
    ? objectBytes(dictionary.size(handle), boxes)
    : 48 + bytes * 1.5 + (bytes > 0 ? SPARE_ARRAY_BYTES : 0);
}

function objectBytes(fields: number, fractions: number): number {
  return 24 + fields * CELL_BYTES + fractions * 16;
}
