// Resuming and loading for a tool that must not hold up the page. The long part comes first, in steps that write
// nothing to the game, and the last step makes the whole move.
import { TickbackError } from '../base/errors.js';
import { NEW_TURN, type Task } from '../base/task.js';
import { moveTo } from '../recording/move-to.js';
import type { Recording } from '../recording/types.js';
import type { Parts } from '../rewind/internals.js';
import { branchOf } from './load/load.js';
import type { Timeline } from './timeline.js';

/** Gives undefined if the condition fails between two steps. */
export function* cancelUnless<T>(holds: () => boolean, steps: Task<T>): Task<T | undefined> {
  try {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      yield step.value;
      if (!holds()) return undefined;
    }
  } finally {
    steps.return(undefined as T);
  }
}

/** Edits between the steps are kept, as those before them are. */
export function* resumeTask({ timeline, recorder }: Parts): Task<void> {
  timeline.checkIdle('resume');
  const { forkPoint, halts } = timeline;
  if (forkPoint === undefined) return timeline.resume();
  // Playback would move on from the frame that was asked for.
  timeline.speed = 0;
  const isInPlace = isUnmoved(timeline);
  const fork = yield* cancelUnless(() => isInPlace() && timeline.halts === halts, recorder.branch.forkTask(forkPoint));
  if (!fork) throw cancelled('The game has not continued, because it was moved or paused meanwhile.');
  try {
    timeline.resume(fork);
  } finally {
    if (recorder.branch !== fork) fork.dispose();
  }
}

/** Brings back the discarded run. Its objects are known already, so the game may play on until the last step. */
export function* undoTask({ timeline, recorder }: Parts): Task<void> {
  timeline.checkIdle('load');
  const { branch, discarded } = recorder;
  if (!discarded) throw new TickbackError('NOTHING_DISCARDED', 'There is no discarded history to bring back.');
  const isDone = yield* cancelUnless(() => recorder.branch === branch, adopt(timeline, discarded.history));
  if (!isDone) throw cancelled('The run was not brought back, because the history was replaced meanwhile.');
}

/** The game waits in a pause, since its objects are being matched. Unless the load succeeds, it then goes on as it was. */
export function* loadTask({ timeline, roots }: Parts, file: Recording, onFrame: (frame: number) => void): Task<void> {
  timeline.checkIdle('load');
  const wasLive = !timeline.paused;
  if (wasLive) timeline.pause();
  timeline.speed = 0;
  const { halts } = timeline;
  // This makes a running replay give way.
  timeline.hasEdits = true;
  const isInPlace = isUnmoved(timeline);
  const tracked = [...roots.table.values()];
  const hasSameRoots = (): boolean =>
    roots.table.size === tracked.length && tracked.every((root) => roots.table.get(root.name) === root);
  try {
    const isDone = yield* cancelUnless(() => isInPlace() && hasSameRoots(), adopt(timeline, file, onFrame));
    if (!isDone) throw cancelled('The file was not loaded, because the game was moved or its roots changed meanwhile.');
  } finally {
    if (wasLive && isInPlace() && timeline.halts === halts) timeline.resume();
  }
}

function* adopt(timeline: Timeline, recording: Recording, onFrame?: (frame: number) => void): Task<true> {
  const branch = yield* branchOf(timeline.recorder, recording, onFrame);
  try {
    yield* moveTo(branch.playhead, branch.ring.last);
    yield NEW_TURN;
    timeline.checkIdle('load');
    timeline.adopt(branch);
    return true;
  } finally {
    if (timeline.recorder.branch !== branch) branch.dispose();
  }
}

/** Tells whether the game is still paused where it is now. */
function isUnmoved(timeline: Timeline): () => boolean {
  const { shownBranch, frame } = timeline;
  return () =>
    timeline.paused && timeline.speed === 0 && timeline.shownBranch === shownBranch && timeline.frame === frame;
}

function cancelled(message: string): TickbackError {
  return new TickbackError('CANCELLED', `${message} Try again.`);
}
