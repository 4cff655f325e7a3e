import type { Contender } from '../contenders/contender.js';
import type { Workload } from '../workloads/workload.js';
import { Driver, timedApart, type TickTimes } from './driver.js';
import { effortFor } from './effort.js';
import { allocatedBytes, retainedBytes } from './memory.js';
import { checkRestores, timeSeeks, timeWorstStepBack } from './restores.js';
import { median } from './statistics.js';

/** Times are in µs and sizes in bytes. NaN stands for what was not measured. */
export interface Measurement extends TickTimes {
  ticksTimed: number;
  /** The two parts of a tick, on the engine alone. */
  update: number;
  record: number;
  bytesPerFrame: number;
  /** By the contender's own count. */
  ownBytesPerFrame: number;
  /** All that does not grow with the history, the game's own state included. */
  fixedBytes: number;
  allocatedPerTick: number;
  evicted: number;
  seek: number;
  stepBack: number;
}

interface Weight {
  bytes: number;
  frames: number;
}

function weigh(driver: Driver): Weight {
  return { bytes: retainedBytes(), frames: driver.framesHeld };
}

function allocationPerTick(driver: Driver, ticks: number): number {
  const bytes = allocatedBytes((): void => {
    driver.advance(ticks);
  });
  return bytes / ticks;
}

/** Everything about one contender on one workload. It needs a process to itself. */
export function measureInNode(workload: Workload, contender: Contender, quick: boolean): Measurement {
  const effort = effortFor(workload, contender, quick);
  const empty = retainedBytes();
  const run = contender.start(workload);
  const apart = workload.kind === 'engine' ? timedApart(run) : undefined;
  const driver = new Driver(apart?.run ?? run);

  driver.advance(1);
  const cold = contender.role === 'tickback' ? weigh(driver) : undefined;
  driver.sample(effort.warmUp);
  const warm = weigh(driver);
  const untimed = driver.last;
  const times = driver.time(effort.ticks, contender.batch ?? workload.batch);
  const end = weigh(driver);

  // Growth is taken from the warm state, which leaves out compiled code. A ring that has filled grows no more, though.
  const base = cold && driver.first > 0 ? cold : warm;
  const bytesPerFrame = run.history ? (end.bytes - base.bytes) / (end.frames - base.frames) : 0;
  const ticksTimed = driver.last - untimed;
  const isSteady = contender.role === 'tickback' || !run.history;
  const measurement: Measurement = {
    ...times,
    ticksTimed,
    update: median(apart?.updates.slice(untimed) ?? []),
    record: median(apart?.records.slice(untimed) ?? []),
    bytesPerFrame,
    ownBytesPerFrame: (run.history?.bytes?.() ?? NaN) / end.frames,
    fixedBytes: base.bytes - empty - bytesPerFrame * base.frames,
    evicted: driver.first,
    allocatedPerTick: isSteady ? allocationPerTick(driver, Math.ceil(ticksTimed / 5)) : NaN,
    stepBack: timeWorstStepBack(driver, effort.stepsBack),
    seek: timeSeeks(driver, effort.seeks),
  };
  checkRestores(driver, workload, effort.checks);
  return measurement;
}
