import { grown } from './bytes.js';
import { BOXED, CELL_BYTES, FIRST_NODE, Handle, Kind, slotCount } from './format.js';
import { type Blocks, Memory } from './memory.js';
import { Arena } from './wasm/arena.js';

/** A row is four 32-bit words (kind, shape, position, size) and the id as a double. */
export const ROW_BYTES = 24;
export const ROW_WORDS = 6;

/** A whole dictionary as of one frame. */
export interface Keyframe {
  readonly rows: Blocks;
  readonly cells: Blocks;
  readonly rowCount: number;
  readonly cellCount: number;
  readonly nextId: number;
}

/** Triples of cell counts, applied from a node's start: keep, remove, insert. What is left after the last is kept. */
export type Edits = readonly number[];

export function sizeAfter(size: number, edits: Edits): number {
  for (let at = 0; at < edits.length; at += 3) size += edits[at + 2] - edits[at + 1];
  return size;
}

/** What a splice takes to apply, in cells moved. Inserting one takes as long as moving eight. */
export function spliceWork(size: number, edits: Edits): number {
  const newSize = sizeAfter(size, edits);
  return newSize - edits[0] + 8 * Math.max(0, newSize - size);
}

/** Gives each node a position and a size in one contiguous buffer of cells, which holds the values of one frame. */
export class Dictionary {
  readonly rows = new Memory();
  readonly arena = new Arena();
  readonly cells = this.arena.add(new Memory());
  rowCount: number = FIRST_NODE;
  cellCount = 0;
  nextId = 1;
  /** Set while it holds a frame that has only notes. The other nodes are then an earlier frame's, and reading them throws this. */
  noState: (() => Error) | undefined = undefined;
  /** The fill that its frame was decoded from, if any. A fill has handles of its own. */
  fill: object | undefined = undefined;
  private spare = new Int32Array(64);

  kind(handle: number): Kind {
    return handle < this.rowCount ? (this.rows.words[handle * ROW_WORDS] as Kind) : Kind.Free;
  }

  shape(handle: number): number {
    return this.rows.words[handle * ROW_WORDS + 1];
  }

  position(handle: number): number {
    return this.rows.words[handle * ROW_WORDS + 2];
  }

  size(handle: number): number {
    return this.rows.words[handle * ROW_WORDS + 3];
  }

  /** 0 for a free row. */
  id(handle: number): number {
    return handle < this.rowCount ? this.rows.numbers[handle * 3 + 2] : 0;
  }

  /** The first handle from this one on that is another node in `other`, or is beyond the rows of either. */
  skipSameIds(other: Dictionary, handle: number): number {
    const ours = this.rows.numbers;
    const theirs = other.rows.numbers;
    const end = Math.min(this.rowCount, other.rowCount);
    while (handle < end && ours[handle * 3 + 2] === theirs[handle * 3 + 2]) handle++;
    return handle;
  }

  /** The first handle from this one on whose shape has 0 in `marks`, or else `rowCount`. */
  skipShapes(marks: Uint8Array, handle: number): number {
    const { words } = this.rows;
    while (handle < this.rowCount && marks[words[handle * ROW_WORDS + 1]] === 1) handle++;
    return handle;
  }

  slots(handle: number): number {
    return slotCount(this.kind(handle), this.size(handle));
  }

  /** The handle in a slot, or -1 if it holds a number. */
  handleAt(position: number): number {
    const { words } = this.cells;
    return (words[position * 2 + 1] & ~1) === BOXED ? words[position * 2] : -1;
  }

  /**
   * The number in a slot, for the game. V8 makes a double of whatever it reads from a Float64Array, and storing one
   * in a field that held integers would change that field, and discard compiled code, for all objects of its class.
   */
  numberAt(position: number): number {
    const number = this.cells.numbers[position];
    return Object.is(number | 0, number) ? number | 0 : number;
  }

  /** Stores a handle with no record of it; `tag` is the high word. */
  box(position: number, handle: number, tag: number): void {
    const { words } = this.cells;
    words[position * 2] = handle;
    words[position * 2 + 1] = tag;
  }

  /** Gives a node new cells, which the caller fills. A free row becomes a new node, with the next id. */
  allocate(handle: number, kind: Kind, shape: number, position: number, size: number): void {
    if (handle >= this.rowCount) this.addRows(handle);
    const { words, numbers } = this.rows;
    const row = handle * ROW_WORDS;
    if (words[row] === Kind.Free) numbers[handle * 3 + 2] = this.nextId++;
    words[row] = kind;
    words[row + 1] = shape;
    words[row + 2] = position;
    words[row + 3] = size;
    this.touchRow(handle);
    if (position + size > this.cellCount) {
      this.cells.reserve((position + size) * CELL_BYTES);
      this.cellCount = position + size;
    }
    this.cells.touchRange(position * CELL_BYTES, (position + size) * CELL_BYTES);
  }

  setId(handle: number, id: number): void {
    this.rows.numbers[handle * 3 + 2] = id;
    this.touchRow(handle);
  }

  free(handle: number): void {
    const { numbers } = this.rows;
    numbers[handle * 3] = numbers[handle * 3 + 1] = numbers[handle * 3 + 2] = 0;
    this.touchRow(handle);
  }

  /** Frees the node in a slot, and gives its row's contents and that slot to a new one. Returns where its cells start. */
  replaceNode(slot: number, handle: number): number {
    if (handle >= this.rowCount) this.addRows(handle);
    const { rows, cells } = this;
    const { words, numbers } = rows;
    const old = cells.words[slot * 2];
    for (let word = 0; word < 4; word++) words[handle * ROW_WORDS + word] = words[old * ROW_WORDS + word];
    numbers[handle * 3 + 2] = this.nextId++;
    numbers[old * 3] = numbers[old * 3 + 1] = numbers[old * 3 + 2] = 0;
    this.touchRow(old);
    this.touchRow(handle);
    const start = words[handle * ROW_WORDS + 2];
    this.box(slot, handle, BOXED);
    cells.touch(slot * CELL_BYTES);
    cells.touchRange(start * CELL_BYTES, (start + words[handle * ROW_WORDS + 3]) * CELL_BYTES);
    return start;
  }

  /** Applies edits to a node's cells and leaves them at `position`. Inserted slots hold undefined. */
  splice(handle: number, position: number, edits: Edits): void {
    const size = this.size(handle);
    const start = this.position(handle);
    const newSize = sizeAfter(size, edits);
    // What the edits keep at the front stays where it is, so a push costs nothing for the members before it.
    const settled = position === start ? edits[0] : 0;
    const old = (this.spare = grown(this.spare, (size - settled) * 2));
    copyWords(this.cells.words, (start + settled) * 2, old, 0, (size - settled) * 2);
    this.allocate(handle, this.kind(handle), this.shape(handle), position, newSize);

    let from = 0;
    let to = position + settled;
    for (let at = 0; at < edits.length; at += 3) {
      const kept = at === 0 ? edits[0] - settled : edits[at];
      copyWords(old, from * 2, this.cells.words, to * 2, kept * 2);
      from += kept + edits[at + 1];
      to += kept;
      for (const end = to + edits[at + 2]; to < end; to++) this.box(to, Handle.Undefined, BOXED);
    }
    copyWords(old, from * 2, this.cells.words, to * 2, (position + newSize - to) * 2);
  }

  keyframe(isUnused?: (startByte: number, endByte: number) => boolean): Keyframe {
    const { rowCount, cellCount, nextId } = this;
    const rows = this.rows.copy(rowCount * ROW_BYTES);
    return { rows, cells: this.cells.copy(cellCount * CELL_BYTES, isUnused), rowCount, cellCount, nextId };
  }

  load(keyframe: Keyframe): void {
    this.rows.load(keyframe.rows, keyframe.rowCount * ROW_BYTES);
    this.cells.load(keyframe.cells, keyframe.cellCount * CELL_BYTES);
    this.rowCount = keyframe.rowCount;
    this.cellCount = keyframe.cellCount;
    this.nextId = keyframe.nextId;
  }

  private addRows(last: number): void {
    this.rows.reserve((last + 1) * ROW_BYTES);
    for (let row = this.rowCount; row <= last; row++) this.free(row);
    this.rowCount = last + 1;
  }

  private touchRow(handle: number): void {
    this.rows.touch(handle * ROW_BYTES);
    this.rows.touch((handle + 1) * ROW_BYTES - 1);
  }
}

function copyWords(source: Int32Array, from: number, target: Int32Array, to: number, count: number): void {
  if (count > 64) target.set(source.subarray(from, from + count), to);
  else for (let index = 0; index < count; index++) target[to + index] = source[from + index];
}
