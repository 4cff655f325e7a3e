import { A_BOOLEAN, checkOptions } from '../base/check.js';
import { TickbackError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { moveTo } from '../recording/move-to.js';
import { checkRange, RANGE_RULES } from '../recording/recording.js';
import { frameOutside, noState } from '../store/cursor.js';
import { InputFeeder } from './input-feeder.js';
import { Rerun } from './rerun.js';
import type { Failure, ReplayOptions, ReplayResult } from './result.js';
import { noStateAfter, nothingCompared } from './unchecked.js';

/**
 * Between two slices the game is paused, and shows the replay so far. If anything moves or edits the game there, the
 * replay throws `CANCELLED`. A caller that lets other code run between the slices must pass `onProgress`.
 */
export function* replayTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  options: ReplayOptions = {},
  onProgress?: (share: number) => void,
): Task<ReplayResult> {
  checkOptions('replay', options, { ...RANGE_RULES, compare: A_BOOLEAN });
  runner.checkCanRerun('replay');
  const { timeline } = runner;
  timeline.storeState();
  const { branch } = timeline.recorder;
  const asked = checkRange(branch.ring, options);
  const compares = options.compare ?? true;
  // A replay starts from a stored state, and can only be compared at one.
  const from = branch.ring.storedState(asked.from, -1) ?? asked.from;
  const to = (compares ? branch.ring.storedState(asked.to, 1) : undefined) ?? asked.to;
  for (let frame = from; frame <= to; frame = branch.ring.chunkAt(frame)!.last + 1) {
    if (!branch.ring.chunkAt(frame)) throw frameOutside(branch.ring, frame);
  }
  if (!branch.ring.storesState(from)) throw noState(branch.ring, from);
  timeline.pause();
  let guard = timeline.guard();
  // The game's own code can dispose of the rewind inside a slice, where no guard is watching.
  const isUndisturbed = (): boolean => !guard.isSpoiled && timeline.mode !== 'disposed';

  function* yieldToHost(): Task<void> {
    guard = timeline.guard();
    onProgress?.(rerun ? (timeline.frame - from) / (to - from || 1) : 0);
    yield;
    if (isUndisturbed()) return;
    throw new TickbackError('CANCELLED', 'The replay has stopped, because the game was moved or edited. Run it again.');
  }

  function* guarded<T>(task: Task<T>): Task<T> {
    try {
      let slice = task.next();
      for (; !slice.done; slice = task.next()) yield* yieldToHost();
      return slice.value;
    } finally {
      task.return(undefined as T);
    }
  }

  const feeder = new InputFeeder(branch);
  let rerun: Rerun | undefined;
  let hasRestored = false;
  let isDone = false;
  let failure: Failure | undefined;
  try {
    for (const view of [branch.playhead, feeder.view]) yield* guarded(moveTo(view, from));
    feeder.startAt(from);
    yield* yieldToHost();
    blindSpots.startReplay();
    const refusal = timeline.restore(from, 'replay');
    if (refusal) throw refusal;
    hasRestored = true;
    yield* yieldToHost();
    rerun = new Rerun(runner, feeder, yield* guarded(branch.forkTask(from)), compares);
    timeline.showReplay(rerun.branch);
    if (onProgress) yield* guarded(rerun.warmUp());
    while (!failure && timeline.frame < to) {
      yield* yieldToHost();
      const firstNewId = rerun.branch.capture.dictionary.nextId;
      failure = rerun.next(onProgress !== undefined);
      blindSpots.searchReplayed(rerun.branch, firstNewId);
    }
    const frames = Math.max(0, (failure ? timeline.frame : asked.to) - asked.from);
    const unchecked = [...blindSpots.warn(), ...rerun.unchecked];
    if (compares && !branch.ring.storesState(to)) unchecked.push(...noStateAfter(branch.ring.stretchAt(to)));
    if (failure || !compares) timeline.announceReplay();
    else {
      yield* yieldToHost();
      unchecked.push(...(yield* guarded(nothingCompared(branch, timeline.roots))));
    }
    const result = { ok: !failure, frames, ...failure, ...(unchecked.length > 0 && { unchecked }) };
    // Not enumerable, since programs compare a whole result with `{ ok: true, frames }`.
    const exact = { value: !failure && compares && unchecked.length === 0 };
    isDone = true;
    return Object.defineProperty(result, 'exact', exact) as ReplayResult;
  } finally {
    // All that has matched is a recorded frame, which is shown with its original objects.
    const hasMatched = hasRestored && compares && !failure && isUndisturbed();
    if (hasMatched) timeline.endMatchingReplay();
    if (hasMatched && isDone && timeline.frame !== asked.to) timeline.seek(asked.to);
  }
}
