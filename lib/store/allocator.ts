import type { Dictionary } from './dictionary.js';
import { FIRST_NODE, Kind } from './format.js';
import { IntStack } from './int-stack.js';

const EXACT_CELLS = 16;
const SMALL_CELLS = 256;

/** The cells set aside for a node: a little more than a long list needs, so that it seldom has to move. */
export function capacityFor(size: number): number {
  if (size <= EXACT_CELLS) return size;
  const power = 2 ** (32 - Math.clz32(size - 1));
  const step = size <= SMALL_CELLS ? power : power / 16;
  return Math.ceil(size / step) * step;
}

interface Gap {
  start: number;
  end: number;
}

/** Hands out rows and runs of cells, and reuses the freed ones. Only a writer needs one: frames name their positions. */
export class Allocator {
  /** Cells that nodes hold. */
  used = 0;
  private top = 0;
  private nextRow: number;
  private readonly rows = new IntStack();
  /** Free runs of each small capacity. */
  private readonly small: (IntStack | undefined)[] = [];
  /** Larger free runs, in order, joined where they touch. */
  private readonly gaps: Gap[] = [];
  /** No gap is longer, so a larger node need not try them. */
  private gapLimit = 0;
  // What a frame frees waits until the end of the next. By then the lanes have let go of nearly all those cells, and
  // within one frame a handle never means two nodes.
  private freed = new IntStack();
  private freedEarlier = new IntStack();

  constructor(dictionary: Dictionary) {
    this.nextRow = dictionary.rowCount;
    const inUse: number[] = [];
    for (let handle = dictionary.rowCount - 1; handle >= FIRST_NODE; handle--) {
      if (dictionary.kind(handle) === Kind.Free) this.rows.push(handle);
      else if (dictionary.size(handle) > 0) inUse.push(handle);
    }
    for (const handle of inUse.reverse().sort((a, b) => dictionary.position(a) - dictionary.position(b))) {
      const position = dictionary.position(handle);
      const capacity = capacityFor(dictionary.size(handle));
      this.reuseRun(this.top, position - this.top);
      this.top = position + capacity;
      this.used += capacity;
    }
  }

  takeRow(): number {
    return this.rows.length > 0 ? this.rows.pop() : this.nextRow++;
  }

  takeCells(size: number): number {
    const capacity = capacityFor(size);
    if (capacity === 0) return 0;
    this.used += capacity;
    const runs = capacity <= SMALL_CELLS ? this.small[capacity] : undefined;
    if (runs && runs.length > 0) return runs.pop();
    for (let index = 0; capacity <= this.gapLimit && index < this.gaps.length; index++) {
      const gap = this.gaps[index];
      if (gap.end - gap.start < capacity) continue;
      gap.start += capacity;
      if (gap.start === gap.end) this.gaps.splice(index, 1);
      return gap.start - capacity;
    }
    this.gapLimit = Math.min(this.gapLimit, capacity - 1);
    this.top += capacity;
    return this.top - capacity;
  }

  freeRow(handle: number): void {
    this.freed.push(handle);
    this.freed.push(0);
  }

  freeCells(position: number, size: number): void {
    if (size === 0) return;
    const capacity = capacityFor(size);
    this.used -= capacity;
    this.freed.push(position);
    this.freed.push(capacity);
  }

  endFrame(): void {
    const ready = this.freedEarlier;
    while (ready.length > 0) {
      const capacity = ready.pop();
      if (capacity === 0) this.rows.push(ready.pop());
      else this.reuseRun(ready.pop(), capacity);
    }
    this.freedEarlier = this.freed;
    this.freed = ready;
  }

  /** True if no node has a cell in this range. It may say false for a range that is free. */
  isUnused(start: number, end: number): boolean {
    if (start >= this.top || end <= (this.gaps[this.countGapsUpTo(start) - 1]?.end ?? -1)) return true;
    return [this.freed, this.freedEarlier].some((runs) => runs.length < 4096 && covers(runs, start, end));
  }

  private reuseRun(start: number, length: number): void {
    if (length > SMALL_CELLS) return this.addGap({ start, end: start + length });
    while (length > 0) {
      const capacity = length <= EXACT_CELLS ? length : 2 ** (31 - Math.clz32(length));
      (this.small[capacity] ??= new IntStack()).push(start);
      start += capacity;
      length -= capacity;
    }
  }

  private addGap(gap: Gap): void {
    const { gaps } = this;
    const index = this.countGapsUpTo(gap.start);
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (index > 0 && gaps[index - 1].end === gap.start) {
      gap.start = gaps[index - 1].start;
      gaps[index - 1] = gap;
    } else gaps.splice(index, 0, gap);
    this.gapLimit = Math.max(this.gapLimit, gap.end - gap.start);
  }

  /** How many gaps start at or before this cell. */
  private countGapsUpTo(position: number): number {
    let low = 0;
    for (let high = this.gaps.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.gaps[middle].start <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function covers({ items, length }: IntStack, start: number, end: number): boolean {
  for (let at = 0; at < length; at += 2) if (items[at] <= start && end <= items[at] + items[at + 1]) return true;
  return false;
}
