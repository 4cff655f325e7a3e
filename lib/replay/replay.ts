import { A_BOOLEAN, checkOptions } from '../base/check.js';
import { TickbackError } from '../base/errors.js';
import { runSync, type Task } from '../base/task.js';
import type { Driver } from '../loop/driver.js';
import { moveTo } from '../recording/move-to.js';
import { checkRange, RANGE_RULES } from '../recording/recording.js';
import { frameOutside } from '../store/cursor.js';
import { InputFeeder } from './input-feeder.js';
import { checkCanRerun, type Failure, Rerun } from './rerun.js';

export interface ReplayOptions {
  from?: number;
  to?: number;
  /** False runs the same inputs without comparing, to try changed code. Default true. */
  compare?: boolean;
}

export interface ReplayResult extends Failure {
  ok: boolean;
  /** How many frames were run again, the one that failed included. */
  frames: number;
}

export function replay(driver: Driver, options?: ReplayOptions): ReplayResult {
  return runSync(replayTask(driver, options));
}

/**
 * Between two steps the game is paused, and shows the replay so far. If anything moves or edits it there, the replay
 * gives way with the code `CANCELLED`. Whoever lets other code run between the steps must pass `onProgress`.
 */
export function* replayTask(
  driver: Driver,
  options: ReplayOptions = {},
  onProgress?: (share: number) => void,
): Task<ReplayResult> {
  checkOptions('replay', options, { ...RANGE_RULES, compare: A_BOOLEAN });
  checkCanRerun(driver, 'replay');
  const { timeline } = driver.parts;
  const { recorder } = timeline;
  const { branch } = recorder;
  const { from, to } = checkRange(branch.ring, options);
  for (let frame = from; frame <= to; frame = branch.ring.chunkAt(frame)!.last + 1) {
    if (!branch.ring.chunkAt(frame)) throw frameOutside(branch.ring, frame);
  }
  const compares = options.compare ?? true;
  timeline.pause();
  timeline.hasEdits = false;
  let { shownBranch, frame } = timeline;
  const isInPlace = (): boolean =>
    timeline.paused &&
    !timeline.hasEdits &&
    recorder.branch === branch &&
    timeline.shownBranch === shownBranch &&
    timeline.frame === frame;

  function* aside(): Task<void> {
    ({ shownBranch, frame } = timeline);
    onProgress?.(rerun ? (frame - from) / (to - from || 1) : 0);
    yield;
    if (isInPlace() && timeline.speed === 0) return;
    throw new TickbackError('CANCELLED', 'The replay has stopped, because the game was moved or edited. Run it again.');
  }

  function* inTurns<T>(steps: Task<T>): Task<T> {
    try {
      let step = steps.next();
      for (; !step.done; step = steps.next()) yield* aside();
      return step.value;
    } finally {
      steps.return(undefined as T);
    }
  }

  const feeder = new InputFeeder(branch);
  let rerun: Rerun | undefined;
  let hasRestored = false;
  let failure: Failure | undefined;
  try {
    for (const view of [branch.playhead, feeder.view]) yield* inTurns(moveTo(view, from));
    feeder.startAt(from);
    yield* aside();
    const refusal = timeline.rewindTo(from);
    if (refusal) throw refusal;
    hasRestored = true;
    yield* aside();
    rerun = new Rerun(driver, feeder, yield* inTurns(branch.forkTask(from)), compares);
    timeline.showRerun(rerun.branch);
    if (onProgress) yield* inTurns(rerun.warmUp());
    while (!failure && timeline.frame < to) {
      yield* aside();
      failure = rerun.next(onProgress !== undefined);
    }
    const frames = timeline.frame - from;
    if (failure || !compares) timeline.announceRerun();
    else yield* aside();
    return { ok: !failure, frames, ...failure };
  } finally {
    // All that has matched is a recorded frame, which is shown with its original objects.
    if (hasRestored && compares && !failure && isInPlace()) timeline.endMatchingRerun();
  }
}
