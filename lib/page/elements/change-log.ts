import { realRandom } from '../../base/host.js';

/** About what V8 takes for a position, and for a change besides its values. */
const POSITION_BYTES = 150;
const CHANGE_BYTES = 60;
/** Replays and pauses may take this share of the budget. */
const SCRATCH_SHARE = 0.25;

/** Something outside the recorded state that can be set: an attribute, a text, a node's children, an object's field. */
export interface Cell {
  /** It is a library's record of the page, and shows nothing. */
  readonly isBookkeeping?: boolean;
  /** A field of an ordinary object, which the scan can record too. */
  readonly isOffElements?: boolean;
  /** Runs for all the cells of a move before any is written. */
  prepare?(value: unknown): void;
  write(value: unknown): void;
}

export interface Change {
  readonly cell: Cell;
  readonly before: unknown;
  readonly after: unknown;
}

/** A state of all the cells. */
export interface Position {
  readonly id: number;
  readonly depth: number;
  /** The newest frame when it was reached. */
  readonly frame: number;
  readonly bytes: number;
  /** Both are undefined once it has been evicted. */
  parent: Position | undefined;
  changes: readonly Change[] | undefined;
}

/** The changes to some cells, as a tree: it forks wherever the game went back and then ran on. */
export class ChangeLog {
  /** The ids start at random, so that one from another page's file is not found. */
  private nextId = Math.floor(realRandom() * 2 ** 29);
  current: Position = { id: this.nextId++, depth: 0, frame: -1, bytes: 0, parent: undefined, changes: undefined };
  /** The oldest comes first. */
  private readonly positions = new Map([[this.current.id, this.current]]);
  /** Those that no live play has passed through. Scrubbing makes many, and they must not push out the history's. */
  private readonly scratch = new Set<Position>();
  private bytes = 0;
  private scratchBytes = 0;

  constructor(private readonly maxBytes: number) {}

  get isEmpty(): boolean {
    return this.positions.size === 1 && this.current.depth === 0;
  }

  find(id: number): Position | undefined {
    return this.positions.get(id);
  }

  add(changes: readonly Change[], frame: number, isLive: boolean): void {
    if (isLive) this.keepCurrent();
    const { current: parent } = this;
    const bytes = changes.reduce((sum, { after }) => sum + CHANGE_BYTES + bytesOf(after), POSITION_BYTES);
    this.current = { id: this.nextId++, depth: parent.depth + 1, frame, bytes, parent, changes };
    this.positions.set(this.current.id, this.current);
    this.bytes += bytes;
    if (isLive) return;
    this.scratch.add(this.current);
    this.scratchBytes += bytes;
  }

  /** Call it when the game plays on from here. */
  keepCurrent(): void {
    for (let kept = this.current; this.unlist(kept) && kept.parent;) kept = kept.parent;
  }

  /** What to write to get there. Undefined if a part of the way has been evicted. */
  wayTo(target: Position): Map<Cell, unknown> | undefined {
    const values = new Map<Cell, unknown>();
    const ahead: Position[] = [];
    let [from, to] = [this.current, target];
    while (from !== to) {
      const deeper = from.depth >= to.depth ? from : to;
      if (!deeper.parent) return undefined;
      if (deeper === from) {
        for (const { cell, before } of from.changes!) values.set(cell, before);
        from = deeper.parent;
      } else {
        ahead.push(to);
        to = deeper.parent;
      }
    }
    for (const { changes } of ahead.reverse()) for (const { cell, after } of changes!) values.set(cell, after);
    return values;
  }

  /** Drops what is over the budget, and the positions that only frames before `first` had. */
  evict(first: number): void {
    if (this.scratchBytes > this.maxBytes * SCRATCH_SHARE) {
      const needed = new Set<Position>();
      for (let each: Position | undefined = this.current; each && this.scratch.has(each); each = each.parent)
        needed.add(each);
      for (const position of this.scratch) if (!needed.has(position)) this.drop(position);
    }
    let oldest: Position | undefined;
    for (const next of this.positions.values()) {
      if (oldest === this.current || (oldest && this.bytes <= this.maxBytes && next.frame >= first)) return;
      if (oldest) this.drop(oldest);
      oldest = next;
    }
  }

  private drop(position: Position): void {
    this.unlist(position);
    this.positions.delete(position.id);
    this.bytes -= position.bytes;
    position.parent = position.changes = undefined;
  }

  private unlist(position: Position): boolean {
    if (!this.scratch.delete(position)) return false;
    this.scratchBytes -= position.bytes;
    return true;
  }
}

export function writeAll(values: ReadonlyMap<Cell, unknown>): void {
  for (const [cell, value] of values) cell.prepare?.(value);
  for (const [cell, value] of values) cell.write(value);
}

const cells = new WeakMap<object, Map<string, Cell>>();

/** The one cell of that name, so that a move over many changes writes each only once. */
export function cellOf(owner: object, name: string, create: () => Cell): Cell {
  let byName = cells.get(owner);
  if (!byName) cells.set(owner, (byName = new Map()));
  if (!byName.has(name)) byName.set(name, create());
  return byName.get(name)!;
}

function bytesOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return Array.isArray(value) ? value.length * 8 : 0;
}
