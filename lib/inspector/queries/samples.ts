import { formatLiteral } from '../../base/path.js';
import type { Line } from '../types.js';

const BLOCK = 1024;
const MAX_LABELS = 256;
const [ABSENT, NUMBER, LABEL] = [0, 1, 2];

export interface Buckets {
  readonly start: number;
  readonly bucketSize: number;
  readonly count: number;
}

/** One number or state in each frame, in blocks that leave with the history's oldest frames. */
export class Samples {
  private readonly blocks = new Map<number, { kinds: Uint8Array; values: Float64Array }>();
  private readonly labels = ['false', 'true'];
  private hasNumbers = false;

  put(frame: number, value: number | string): void {
    const index = Math.floor(frame / BLOCK);
    let block = this.blocks.get(index);
    if (!block) this.blocks.set(index, (block = { kinds: new Uint8Array(BLOCK), values: new Float64Array(BLOCK) }));
    this.hasNumbers ||= typeof value === 'number';
    block.kinds[frame % BLOCK] = typeof value === 'number' ? NUMBER : LABEL;
    block.values[frame % BLOCK] = typeof value === 'number' ? value : this.indexOf(value);
  }

  /** Keeps the frames from `first` up to `next`. Returns whether any may be left. */
  trim(first: number, next: number): boolean {
    for (const [index, block] of this.blocks) {
      if ((index + 1) * BLOCK <= first || index * BLOCK >= next) this.blocks.delete(index);
      else block.kinds.fill(ABSENT, next - index * BLOCK).fill(ABSENT, 0, Math.max(0, first - index * BLOCK));
    }
    return this.blocks.size > 0;
  }

  textAt(frame: number): string | undefined {
    const block = this.blocks.get(Math.floor(frame / BLOCK));
    if (!block || block.kinds[frame % BLOCK] === ABSENT) return undefined;
    const value = block.values[frame % BLOCK];
    return block.kinds[frame % BLOCK] === LABEL ? this.labels[value] : formatLiteral(value);
  }

  /** Keeps both extremes of each bucket, so that a spike of one frame shows at any zoom. */
  summarize({ start, bucketSize, count }: Buckets): Omit<Line, 'name'> {
    const line: Omit<Line, 'name'> = { min: [], max: [], peak: [], broken: [] };
    const wanted = this.hasNumbers ? NUMBER : LABEL;
    let usual: number | undefined;
    for (let bucket = 0, frame = start; bucket < count; bucket++) {
      let [min, max, minAt, maxAt, brokenAt] = [Infinity, -Infinity, -1, -1, -1];
      let block = this.blocks.get(Math.floor(frame / BLOCK));
      for (const end = frame + bucketSize; frame < end; frame++) {
        if (frame % BLOCK === 0) block = this.blocks.get(frame / BLOCK);
        if (block?.kinds[frame % BLOCK] !== wanted) continue;
        const value = block.values[frame % BLOCK];
        if (!Number.isFinite(value)) brokenAt = brokenAt < 0 ? frame : brokenAt;
        else {
          if (value < min) [min, minAt] = [value, frame];
          if (value > max) [max, maxAt] = [value, frame];
        }
      }
      const isEmpty = minAt < 0;
      const extremeAt = usual !== undefined && usual - min > max - usual ? minAt : maxAt;
      line.min.push(isEmpty ? null : min + 0);
      line.max.push(isEmpty ? null : max + 0);
      line.peak.push(brokenAt >= 0 ? brokenAt : isEmpty ? null : extremeAt);
      if (brokenAt >= 0) line.broken.push(bucket);
      if (!isEmpty) usual = (min + max) / 2;
    }
    return this.hasNumbers ? line : { ...line, labels: [...this.labels] };
  }

  private indexOf(label: string): number {
    const name = this.labels.length < MAX_LABELS || this.labels.includes(label) ? label : '…';
    const index = this.labels.indexOf(name);
    return index < 0 ? this.labels.push(name) - 1 : index;
  }
}
