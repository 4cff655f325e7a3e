// Long work on the live objects, for a tool that must not hold up the page. The game waits while it runs in steps.
import { drain, type Steps } from './base/drain.js';
import { asLongAs } from './moves.js';
import { type Recorder, scanInParts } from './timeline/recorder.js';
import type { Timeline } from './timeline/timeline.js';

/** Work of no more steps than this never makes the game wait. */
const FIRST_BATCH = 1024;
const LATER_BATCH = 128;

/**
 * Runs work that writes nothing, and must see the game at one moment. If anything writes to the game between its steps
 * all the same, it starts again and runs in one piece. So it does without a timeline.
 */
export function* atOneMoment<T>(timeline: Timeline | undefined, work: () => Steps<T>): Steps<T> {
  if (!timeline || !mayHold(timeline)) return drain(work());
  const batches = inBatches(work());
  const first = batches.next();
  if (first.done) return first.value.result;
  // In a pause, a scan would keep the edits that a seek is to drop.
  const isUnwritten = timeline.paused ? (): boolean => true : watchWrites(timeline.recorder);
  let outcome: { result: T } | undefined;
  try {
    outcome = yield* holding(timeline, batches);
  } catch (error) {
    // A refusal may come from a state that changed under the work.
    if (isUnwritten()) throw error;
  }
  return outcome && isUnwritten() ? outcome.result : drain(work());
}

/** Records the edits of a running game now, since its next tick would take thousands of new objects in one piece. */
export function* recordEdits(timeline: Timeline): Steps<void> {
  if (timeline.paused || !mayHold(timeline)) return;
  const { recorder } = timeline;
  function* scan(): Steps<void> {
    // The edits may have used up this turn.
    yield;
    yield* scanInParts((phase) => (recorder.advance(phase), recorder.branch));
  }
  yield* holding(timeline, scan());
}

function mayHold({ activity, recorder }: Timeline): boolean {
  return !activity && !recorder.isScanning && !recorder.isStopped && !recorder.isEmpty;
}

/** Gives undefined if a move or an edit has ended the hold. */
function* holding<T>(timeline: Timeline, steps: Steps<T>): Steps<T | undefined> {
  const holds = (): boolean => timeline.holder === steps;
  timeline.holder = steps;
  try {
    return yield* asLongAs(holds, steps);
  } finally {
    if (holds()) timeline.holder = undefined;
  }
}

/** The result is wrapped, because undefined is one too. */
function* inBatches<T>(steps: Steps<T>): Steps<{ result: T }> {
  for (let count = 1; ; count++) {
    const step = steps.next();
    if (step.done) return { result: step.value };
    if (count >= FIRST_BATCH && count % LATER_BATCH === 0) yield;
  }
}

/** Tells whether the game's handlers and timers have left the state alone since. */
function watchWrites(recorder: Recorder): () => boolean {
  recorder.advance('outside');
  const { branch } = recorder;
  const { out } = branch.capture.writer;
  const { length } = out;
  return () => {
    recorder.advance('outside');
    return recorder.branch === branch && out.length === length;
  };
}
