import { TickbackError } from '../base/errors.js';
import { freshSeed } from '../base/random.js';
import type { Task } from '../base/task.js';
import { Annotations } from '../loop/annotations.js';
import { Breakpoints } from '../loop/breakpoints.js';
import { Clock } from '../loop/clock.js';
import { Driver, type DriverParts } from '../loop/driver.js';
import { Inputs } from '../loop/inputs.js';
import type { Source } from '../recording/frame-view.js';
import { type ReplayOptions, type ReplayResult, replayTask } from '../replay/replay.js';
import { Recorder } from '../timeline/recorder.js';
import { Roots } from '../timeline/roots.js';
import { Timeline } from '../timeline/timeline.js';
import { type Trace, traceTask } from '../why/trace.js';
import type { FoundChange } from '../why/watch-target.js';
import { whyTask, type Write } from '../why/why.js';
import type { Rewind, RewindOptions } from './api.js';

/** What stands behind one Rewind. Tickback's own tools reach it through `partsOf`; it is no part of the public API. */
export interface Parts extends DriverParts {
  readonly roots: Roots;
  readonly recorder: Recorder;
  readonly driver: Driver;
  /** `replay` and `why` for a caller that lets the game run between their steps. */
  readonly steps: {
    replay(options: ReplayOptions, onProgress: (share: number) => void): Task<ReplayResult>;
    why(path: string, frame?: number): Task<Write | undefined>;
    /** The second half of `why`, for a change that is already found. */
    trace(source: Source, change: FoundChange): Task<Trace>;
  };
}

export const PARTS: unique symbol = Symbol.for('tickback.parts');

export function assemble(options: RewindOptions): Parts {
  const {
    maxFrames = 36_000,
    maxBytes = 64 * 2 ** 20,
    tickRate = 60,
    patchGlobals = false,
    outsideWrites = true,
  } = options;
  const names = new Map<unknown, string>(Object.entries(options.names ?? {}).map(([name, value]) => [value, name]));
  const isNamed = (object: object): boolean => names.has(object);
  const isTracked = (object: object): boolean => isNamed(object) || timeline.shownBranch.capture.reaches(object);
  const roots: Roots = new Roots(() => timeline.loopPhase, names);
  const recorder = new Recorder({ roots: roots.table, names, maxFrames, maxBytes, tickRate }, roots);
  recorder.history.details = { label: options.label };
  const clock = new Clock(options.seed ?? freshSeed());
  const timeline: Timeline = new Timeline(recorder, roots, clock);
  const inputs = new Inputs(
    () => driver.inputNotes,
    clock,
    isTracked,
    () => timeline.shownBranch.capture,
  );
  const annotations = new Annotations(() => driver.notes, isNamed, options.noticePlots ?? false);
  const driverParts = {
    timeline,
    clock,
    inputs,
    annotations,
    breakpoints: new Breakpoints(),
    patchGlobals,
    outsideWrites,
  };
  const driver: Driver = new Driver(driverParts);
  const steps: Parts['steps'] = {
    replay: (range, onProgress) => replayTask(driver, range, onProgress),
    why: (path, frame) => whyTask(driver, path, frame),
    trace: (source, change) => traceTask(driver, source, change),
  };
  return { ...driverParts, roots, recorder, driver, steps };
}

/** Undefined for a rewind that is not enabled. */
export function partsOf(rewind: Rewind, caller: string): Parts | undefined {
  if (typeof (rewind as Partial<Rewind> | undefined)?.loop !== 'function') {
    throw new TickbackError('BAD_ARGUMENT', `${caller}() needs a rewind. Pass what createRewind() returned.`);
  }
  return (rewind as { [PARTS]?: Parts })[PARTS];
}
