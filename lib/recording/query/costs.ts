import { appendSegment } from '../../base/path.js';
import { runSync, type Task } from '../../base/task.js';
import type { Chunk } from '../../store/chunk.js';
import { Cursor } from '../../store/cursor.js';
import { ROW_BYTES } from '../../store/dictionary.js';
import { CELL_BYTES, FIRST_NODE, Handle, hasEntries, Op } from '../../store/format.js';
import { BLOCK_BYTES } from '../../store/memory.js';
import { type Node, NodeReader } from '../../store/node-reader.js';
import type { Source } from '../frame-view.js';
import type { PathCost } from '../types.js';
import { segmentTo } from './value-ref.js';

const MAX_SAMPLED_CHUNKS = 8;
const MAX_SAMPLED_FRAMES = 400;
/** Naming every node of a sampled frame is most of the work, so a larger state gets fewer samples. */
const NODE_VISITS = 400_000;
const MAX_DEPTH = 8;
const NODES_PER_STEP = 2048;

/** The path pattern of each node and each cell of one frame. */
class Labels {
  readonly ofNode: string[] = [];
  private readonly owners: Int32Array;
  private readonly patterns = new Map<string, Map<unknown, string>>();

  private constructor(private readonly reader: NodeReader) {
    const { dictionary } = reader;
    this.ofNode.length = dictionary.rowCount;
    this.owners = new Int32Array(dictionary.cellCount);
  }

  static *of(reader: NodeReader): Task<Labels> {
    const labels = new Labels(reader);
    yield* labels.nameAll();
    return labels;
  }

  private *nameAll(): Task<void> {
    const { dictionary } = this.reader;
    const depths = new Uint8Array(dictionary.rowCount);
    for (const top of [Handle.Roots, Handle.Notes]) {
      const queue: number[] = [top];
      this.ofNode[top] = '';
      for (const parent of queue) {
        const start = dictionary.position(parent);
        this.owners.fill(parent, start, start + dictionary.size(parent));
        for (let index = -1; index < dictionary.slots(parent); index++) {
          const child = index < 0 ? dictionary.shape(parent) : dictionary.handleAt(start + index);
          if (child < FIRST_NODE || this.ofNode[child] !== undefined) continue;
          depths[child] = Math.min(depths[parent] + 1, MAX_DEPTH);
          this.ofNode[child] =
            index < 0 || depths[parent] === MAX_DEPTH ? this.ofNode[parent] : this.ofSlot(parent, index);
          if (queue.push(child) % NODES_PER_STEP === 0) yield;
        }
      }
    }
  }

  ofCell(position: number): string | undefined {
    const owner = this.owners[position];
    return owner ? this.ofSlot(owner, position - this.reader.dictionary.position(owner)) : undefined;
  }

  private ofSlot(handle: number, index: number): string {
    const { reader } = this;
    const kind = reader.dictionary.kind(handle);
    const label = this.ofNode[handle];
    if (!hasEntries(kind)) return label;
    const node = reader.value(handle) as Node;
    const isNamed = handle === Handle.Roots || index < reader.fieldCount(node);
    const entry = isNamed ? reader.entry(node, handle === Handle.Roots ? index >> 1 : index) : undefined;
    let known = this.patterns.get(label);
    if (!known) this.patterns.set(label, (known = new Map<unknown, string>()));
    if (!known.has(entry?.key))
      known.set(entry?.key, appendSegment(label, entry ? segmentTo(reader, node, entry) : { type: 'all' }));
    return known.get(entry?.key)!;
  }
}

export function costsOf(source: Source): PathCost[] {
  return runSync(costTask(source));
}

/** Shares out a source's bytes among paths, in the proportions that a sample of its keyframes and frames shows. */
export function* costTask(source: Source): Task<PathCost[]> {
  const { ring, storedBytes: bytes = source.bytes } = source;
  const totals = new Map<string, number>();
  const charge = (label: string | undefined, cost: number): void => {
    if (label) totals.set(label, (totals.get(label) ?? 0) + cost);
  };
  const cursor = new Cursor(ring, true);
  const reader = new NodeReader(cursor.dictionary);
  const shown = ring.chunks.filter((chunk) => chunk.last >= ring.first);
  const sampled = spread(shown.length, MAX_SAMPLED_CHUNKS).map((index) => shown[index]);

  for (const chunk of sampled) {
    yield;
    // The game may have run on since the last yield.
    if (chunk.last < ring.first) continue;
    const first = Math.max(chunk.first, ring.first);
    const weight = shown.length / sampled.length;
    cursor.seek(first);
    yield* chargeKeyframe(reader, chunk, shown, (label, cost) => charge(label, cost * weight));
    const affordable = Math.min(MAX_SAMPLED_FRAMES, NODE_VISITS / cursor.dictionary.rowCount) / sampled.length;
    const offsets = spread(chunk.last - first, Math.max(1, Math.floor(affordable)));
    for (const offset of offsets) {
      yield;
      if (first + offset < ring.first) continue;
      cursor.seek(first + offset);
      yield* chargeFrame(cursor, reader, (label, cost) =>
        charge(label, (cost * weight * chunk.count) / offsets.length),
      );
    }
  }
  const sum = [...totals.values()].reduce((a, b) => a + b, 0);
  const costs = [...totals].map(([path, cost]) => ({ path, bytes: Math.round((cost / sum) * bytes) }));
  return costs.filter((cost) => cost.bytes > 0).sort((a, b) => b.bytes - a.bytes);
}

type Charge = (label: string | undefined, bytes: number) => void;

/** At most `most` of the indices below `count`, spread evenly. A fixed stride could keep step with the game. */
function spread(count: number, most: number): number[] {
  const taken = Math.min(count, most);
  return Array.from({ length: taken }, (_, index) =>
    Math.floor(((index + ((index * 0.618 + 0.5) % 1)) * count) / taken),
  );
}

function* chargeKeyframe(reader: NodeReader, { keyframe }: Chunk, all: readonly Chunk[], charge: Charge): Task<void> {
  const { dictionary } = reader;
  const labels = yield* Labels.of(reader);
  const shares = keyframe.cells.map(
    (block, index) => 1 / all.filter((other) => other.keyframe.cells[index] === block).length,
  );
  for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
    const start = dictionary.position(handle) * CELL_BYTES;
    const end = start + dictionary.size(handle) * CELL_BYTES;
    let cost = (ROW_BYTES / all.length) * Math.sign(dictionary.id(handle));
    for (let block = Math.floor(start / BLOCK_BYTES); block * BLOCK_BYTES < end; block++) {
      cost += (Math.min(end, (block + 1) * BLOCK_BYTES) - Math.max(start, block * BLOCK_BYTES)) * (shares[block] ?? 1);
    }
    charge(labels.ofNode[handle], cost);
  }
}

function* chargeFrame(cursor: Cursor, reader: NodeReader, charge: Charge): Task<void> {
  const byCell: number[] = [];
  const byNode: number[] = [];
  const listener = {
    laneCost: (byte: number, cost: number): void => void byCell.push(Math.floor(byte / CELL_BYTES), cost),
    opCost(handle: number, cost: number, op: number, position: number): void {
      if (op === Op.Set) byCell.push(position, cost);
      // Whatever is created is kept alive for the history once it has gone.
      else
        byNode.push(
          handle,
          cost + (op === Op.Create ? ROW_BYTES * 2 + cursor.dictionary.size(handle) * CELL_BYTES : 0),
        );
    },
  };
  while (cursor.advance(listener) !== Op.End);
  const labels = yield* Labels.of(reader);
  for (let at = 0; at < byCell.length; at += 2) charge(labels.ofCell(byCell[at]), byCell[at + 1]);
  for (let at = 0; at < byNode.length; at += 2) charge(labels.ofNode[byNode[at]], byNode[at + 1]);
}
