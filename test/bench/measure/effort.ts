import type { Contender } from '../contenders/contender.js';
import type { Workload } from '../workloads/workload.js';

/** A phase of a measurement ends at `count` or after `ms`, whichever comes first. */
export interface Limit {
  readonly count: number;
  readonly ms: number;
  /** Done even if time runs out. Default 1. */
  readonly least?: number;
}

export interface Effort {
  readonly warmUp: Limit;
  readonly ticks: Limit;
  readonly seeks: Limit;
  readonly stepsBack: Limit;
  /** How many restores are compared with the bare game. */
  readonly checks: number;
}

/** No warm-up is cut shorter than this, since a peer that is not yet compiled would flatter tickback. */
const JIT_MS = 250;

/**
 * tickback gets more time than the others, so that its keyframes and evictions are in the figures.
 * A peer that is cut short has a smaller heap, which is in its favour.
 */
export function effortFor(workload: Workload, { role, leastTicks, batch }: Contender, quick: boolean): Effort {
  const isSubject = role === 'tickback';
  const scale = quick ? 0.3 : 1;
  const ms = (isSubject ? 3000 : 400) * scale;
  // An engine's step costs more as its pile grows, so all must be timed over the same ticks.
  const tickMs = workload.kind === 'engine' ? Infinity : ms;
  const ticks = Math.round(workload.ticks * scale);
  return {
    warmUp: {
      count: workload.kind === 'engine' ? 60 : Math.max(ticks / 4, workload.ticks / 5),
      ms: Math.max(tickMs / 2, JIT_MS),
    },
    ticks: { count: batch ? Math.max(ticks, leastTicks!(workload)) : ticks, ms: tickMs, least: leastTicks?.(workload) },
    seeks: { count: 40, ms: ms / 8 },
    stepsBack: { count: 130, ms: ms / 4 },
    checks: isSubject && !quick ? 6 : 2,
  };
}

/** Calls `action` up to the limit, and returns the µs that each call took. */
export function sample({ count, ms, least = 1 }: Limit, action: (index: number) => void): Float64Array {
  const times = new Float64Array(Math.max(1, Math.floor(count)));
  const deadline = performance.now() + ms;
  let done = 0;
  let end: number;
  do {
    const start = performance.now();
    action(done);
    end = performance.now();
    times[done++] = (end - start) * 1000;
  } while (done < times.length && (end < deadline || done < least));
  return times.subarray(0, done);
}
