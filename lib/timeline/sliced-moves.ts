// Resuming and loading in slices, for a tool that must not hold up the page. The long part comes first and writes
// nothing to the game. The last slice makes the whole move.
import { TickbackError } from '../base/errors.js';
import { cancelUnless, NEW_TURN, type Task } from '../base/task.js';
import { moveTo } from '../recording/move-to.js';
import type { Recording } from '../recording/types.js';
import { branchOf } from './load/load.js';
import type { Timeline } from './timeline.js';

/** Edits made between the slices are kept, like those made before them. */
export function* resumeTask(timeline: Timeline): Task<void> {
  timeline.checkIdle('resume');
  const { forkPoint, recorder } = timeline;
  if (forkPoint === undefined) return timeline.resume();
  // Playback would move on from the frame that was asked for.
  if (timeline.mode === 'playing') timeline.pause();
  const guard = timeline.guard();
  const fork = yield* cancelUnless(() => !guard.sawMove && !guard.sawPause, recorder.branch.forkTask(forkPoint));
  if (!fork) throw cancelled('The game has not continued, because it was moved or paused meanwhile.');
  try {
    timeline.resume(fork);
  } finally {
    if (recorder.branch !== fork) fork.dispose();
  }
}

/** Brings back the discarded run. Its objects are known already, so the game may play on until the last slice. */
export function* undoTask(timeline: Timeline): Task<void> {
  timeline.checkIdle('load');
  const { recorder } = timeline;
  const { branch, discarded } = recorder;
  if (!discarded) throw new TickbackError('NOTHING_DISCARDED', 'There is no discarded history to bring back.');
  const isDone = yield* cancelUnless(() => recorder.branch === branch, adopt(timeline, discarded.history));
  if (!isDone) throw cancelled('The run was not brought back, because the history was replaced meanwhile.');
}

/** The game is paused while its objects are matched with the file's. If the load does not succeed, it goes on as it was. */
export function* loadTask(timeline: Timeline, file: Recording, onFrame: (frame: number) => void): Task<void> {
  timeline.checkIdle('load');
  const wasLive = !timeline.paused;
  timeline.interrupt();
  const guard = timeline.guard();
  const { table } = timeline.roots;
  const roots = [...table.values()];
  const hasSameRoots = (): boolean =>
    table.size === roots.length && roots.every((root) => table.get(root.name) === root);
  try {
    const isDone = yield* cancelUnless(() => !guard.sawMove && hasSameRoots(), adopt(timeline, file, onFrame));
    if (!isDone) throw cancelled('The file was not loaded, because the game was moved or its roots changed meanwhile.');
  } finally {
    if (wasLive && !guard.sawMove && !guard.sawPause) timeline.resume();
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

function cancelled(message: string): TickbackError {
  return new TickbackError('CANCELLED', `${message} Try again.`);
}
