// Resuming and loading in slices, for a tool that must not hold up the page. The long part comes first and writes
// nothing to the game. The last slice makes the whole move.
import { TickbackError } from '../base/errors.js';
import { cancelUnless, NEW_TURN, type Task } from '../base/task.js';
import { moveToNotes } from '../recording/move-to.js';
import type { Recording } from '../recording/types.js';
import type { Branch } from './branch.js';
import { branchOf, forkOf } from './load/load.js';
import type { SideBranch } from './side-branches.js';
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

/** Brings back the discarded run. */
export function* undoTask(timeline: Timeline): Task<void> {
  timeline.checkIdle('load');
  const { discarded } = timeline.recorder.sides;
  if (!discarded) throw new TickbackError('NOTHING_DISCARDED', 'There is no discarded history to bring back.');
  yield* switchTask(timeline, discarded);
}

/** Makes a side branch the history, and pauses at its end. Edits that were set aside become the edits of a pause again. */
export function* switchTask(timeline: Timeline, side: SideBranch): Task<void> {
  timeline.checkIdle('load');
  if (!side.branch) return yield* loadTask(timeline, side.history, () => undefined);
  if (side.kind === 'edits') return yield* bringBackEdits(timeline, side, side.branch);
  yield* adoptOwn(timeline, side.branch);
}

function* bringBackEdits(timeline: Timeline, side: SideBranch, edited: Branch): Task<void> {
  const { recorder, restorer } = timeline;
  const { sides } = recorder;
  const frame = edited.ring.last - 1;
  const hasFrame = (branch: Branch | undefined): boolean =>
    branch?.ring.chunkAt(frame) !== undefined && branch.lastShared(edited) === frame;
  if (!hasFrame(recorder.branch)) {
    const holder = sides.all.find(({ kind, branch }) => kind !== 'edits' && hasFrame(branch))?.branch;
    yield* holder ? adoptOwn(timeline, holder) : adoptOwn(timeline, edited, frame);
  }
  timeline.seek(frame);
  sides.remove(side);
  const write = (): TickbackError | undefined => restorer.show(edited.resolveFrame(frame + 1), undefined);
  const texts = side.edits?.filter((text) => !recorder.notes.edits?.includes(text));
  const failure = timeline.edit(() => timeline.during('a restore', write), texts);
  if (failure) throw failure;
}

/** The objects of this game's own branches are known already, so the game may play on until the last slice. */
function* adoptOwn(timeline: Timeline, own: Branch, frame = own.ring.last): Task<void> {
  const { recorder } = timeline;
  const { branch } = recorder;
  const isDone = yield* cancelUnless(() => recorder.branch === branch, adopt(timeline, forkOf(own, frame)));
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
    const isDone = yield* cancelUnless(
      () => !guard.sawMove && hasSameRoots(),
      adopt(timeline, branchOf(timeline.recorder, file, onFrame)),
    );
    if (!isDone) throw cancelled('The file was not loaded, because the game was moved or its roots changed meanwhile.');
  } finally {
    if (wasLive && !guard.sawMove && !guard.sawPause) timeline.resume();
  }
}

function* adopt(timeline: Timeline, making: Task<Branch>): Task<true> {
  const branch = yield* making;
  try {
    yield* moveToNotes(branch.playhead, branch.ring.last);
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
