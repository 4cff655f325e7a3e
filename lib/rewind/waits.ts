// Long work on the live objects, for a tool that must not hold up the page. The game waits while it runs in steps.
import { NEW_TURN, runSync, type Task } from '../base/task.js';
import type { Branch } from '../timeline/branch.js';
import { cancelUnless } from '../timeline/moves.js';
import { forkOfPresent } from '../timeline/present.js';
import { advance } from '../timeline/recorder.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Rewind } from './api.js';
import { type Parts, partsOf } from './internals.js';

/** Work of no more steps than this runs at once. */
const SHORT_WORK = 2048;
const STEPS_IN_BATCH = 128;

/** Wrapped, because undefined is a result too. */
type Outcome<T> = { result: T } | undefined;

/**
 * Runs work that writes nothing, and must see the game at one moment. If anything writes to the game between its steps
 * all the same, it starts again and runs in one piece. So it does without `parts`.
 */
export function* atOneMoment<T>(parts: Parts | undefined, work: () => Task<T>): Task<T> {
  if (!parts || !canWait(parts.timeline)) return runSync(work());
  const outcome = runFor(SHORT_WORK, work()) ?? (yield* runWatched(parts, work));
  return outcome ? outcome.result : runSync(work());
}

/** Records the edits of a running game now, since its next tick would take thousands of new objects in one piece. */
export function* recordEdits({ timeline, recorder }: Parts): Task<void> {
  function* scan(): Task<void> {
    // The edits may have used up this turn.
    yield;
    yield* recorder.advanceInParts();
  }
  if (!timeline.paused && canWait(timeline)) yield* unlessScanFails(waitingFor(timeline, scan()));
}

/** Lets a waiting game go on. What it waited for then runs in one piece. */
export function endWait(rewind: Rewind): void {
  partsOf(rewind, 'endWait')!.timeline.waitsFor = undefined;
}

function canWait({ activity, recorder }: Timeline): boolean {
  return !activity && !recorder.isScanning && !recorder.isStopped && !recorder.isEmpty;
}

/** A fork watches for writes. The recorder cannot: it would keep what a seek is to drop, or what is an update's own. */
function* runWatched<T>(parts: Parts, work: () => Task<T>): Task<Outcome<T>> {
  const fork = yield* unlessScanFails(forkOfPresent(parts));
  if (!fork) return undefined;
  try {
    return yield* waitingFor(parts.timeline, runUntilWritten(work, watchWith(fork, parts)));
  } finally {
    fork.dispose();
  }
}

function* runUntilWritten<T>(work: () => Task<T>, wasWritten: () => boolean): Task<Outcome<T>> {
  yield NEW_TURN;
  // What the game did until now does not count.
  wasWritten();
  const steps = work();
  for (;;) {
    const outcome = runFor(STEPS_IN_BATCH, steps);
    if (outcome) return outcome;
    // Most steps share their turn with the next, and nothing else can run between those.
    let hasLeftTurn = false;
    void Promise.resolve().then(() => (hasLeftTurn = true));
    yield;
    if (hasLeftTurn && wasWritten()) return undefined;
  }
}

function runFor<T>(count: number, steps: Task<T>): Outcome<T> {
  for (let left = count; left > 0; left--) {
    const step = steps.next();
    if (step.done) return { result: step.value };
  }
  return undefined;
}

/** Gives undefined if the wait is ended before the steps are. */
function* waitingFor<T>(timeline: Timeline, steps: Task<T>): Task<T | undefined> {
  const waits = (): boolean => timeline.waitsFor === steps;
  timeline.waitsFor = steps;
  try {
    return yield* cancelUnless(waits, steps);
  } finally {
    if (waits()) timeline.waitsFor = undefined;
  }
}

/** Tells whether the game was written since it was last asked. Once a scan has failed, there is no knowing. */
function watchWith(fork: Branch, { roots }: Parts): () => boolean {
  const { out } = fork.capture.writer;
  let hasFailed = false;
  return () => {
    const { length } = out;
    try {
      if (!hasFailed) advance(fork, roots, 'outside');
    } catch {
      hasFailed = true;
    }
    return hasFailed || out.length > length;
  };
}

/** A state that cannot be scanned is for the game's next tick to report. A tool must still be able to mend it. */
function* unlessScanFails<T>(steps: Task<T>): Task<T | undefined> {
  try {
    return yield* steps;
  } catch {
    return undefined;
  }
}
