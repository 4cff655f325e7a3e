import type { Run } from '../contenders/contender.js';
import { sample, type Limit } from './effort.js';
import { median, percentile } from './statistics.js';

/** In µs. */
export interface TickTimes {
  tick: number;
  /** NaN with under 100 ticks, where it would be the maximum. */
  p99: number;
}

/** Ticks a run, and counts its frames. */
export class Driver {
  /** The newest frame. */
  last = 0;

  constructor(readonly run: Run) {}

  get first(): number {
    return this.run.history?.first?.() ?? 0;
  }

  get framesHeld(): number {
    return this.last - this.first + 1;
  }

  advance(ticks: number): void {
    for (let left = ticks; left > 0; left--) {
      this.run.update(this.last++);
      this.run.record?.();
    }
  }

  /** The µs that a tick took in each batch. The limit counts ticks. */
  sample({ count, ms, least = 1 }: Limit, batch = 1): Float64Array {
    const times = sample({ count: count / batch, ms, least: least / batch }, (): void => {
      this.advance(batch);
    });
    return times.map((time: number): number => time / batch);
  }

  /** With batches, half of the run gives the median. The rest is timed tick by tick, as a batch would hide a hitch. */
  time(limit: Limit, batch = 1): TickTimes {
    const share = batch > 1 ? { count: limit.count / 2, ms: limit.ms / 2 } : limit;
    const single = this.sample(share);
    const batched = batch > 1 ? this.sample(share, batch) : single;
    return { tick: median(batched), p99: single.length < 100 ? NaN : percentile(single, 99) };
  }
}

/** Wraps a run to time its updates and its records apart. It reads the timer four times a tick: for slow ticks only. */
export function timedApart(run: Run): { run: Run; updates: number[]; records: number[] } {
  const updates: number[] = [];
  const records: number[] = [];
  const update = (tick: number): void => {
    const start = performance.now();
    run.update(tick);
    updates.push((performance.now() - start) * 1000);
  };
  const record = (): void => {
    const start = performance.now();
    run.record?.();
    records.push((performance.now() - start) * 1000);
  };
  return { run: { ...run, update, record }, updates, records };
}
