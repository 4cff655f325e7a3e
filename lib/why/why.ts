import { AN_INTEGER, checkArgument } from '../base/check.js';
import { parsePath, type Path } from '../base/path.js';
import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { MovingView } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { changeOf, differenceTask, pairsAt } from '../recording/query/diff.js';
import { searchFrames, whereChanges } from '../recording/query/search.js';
import { missingPath } from '../recording/query/value-ref.js';
import { checkRange } from '../recording/recording.js';
import type { Change } from '../recording/types.js';
import type { Branch } from '../timeline/branch.js';
import { type Trace, traceTask } from './trace.js';

export interface Write extends Change, Trace {}

/** The game may go on, or be moved, between the slices. */
export function* whyTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  text: string,
  frame?: number,
): Task<Write | undefined> {
  const path = parsePath(text);
  runner.checkCanRerun('why');
  const { timeline } = runner;
  const { branch } = timeline.recorder;
  if (frame !== undefined) checkArgument('The frame', frame, AN_INTEGER);
  const { to } = checkRange(branch.ring, { to: frame ?? Math.min(timeline.frame, branch.ring.last) });
  const found = yield* lastChange(branch, path, to);
  if (!found) return undefined;
  const { isRemoval, ...change } = found;
  return { ...change, ...(yield* traceTask(runner, blindSpots, branch, { ...change, asked: text, isRemoval })) };
}

function* lastChange(branch: Branch, path: Path, to: number): Task<(Change & { isRemoval: boolean }) | undefined> {
  const { ring } = branch;
  const [before, after] = [new MovingView(branch), new MovingView(branch)];
  const frame = yield* searchFrames(branch, whereChanges(path), { to, direction: -1 });
  if (frame !== undefined) {
    // The game may evict either frame at any yield.
    if (ring.chunkAt(frame - 1)) yield* moveTo(before, frame - 1);
    if (ring.chunkAt(frame - 1)) yield* moveTo(after, frame);
    const [pair] = ring.chunkAt(frame - 1) ? yield* differenceTask(before, after, pairsAt(before, after, path)) : [];
    if (pair) return { ...changeOf(before, after, pair), isRemoval: !pair[1] };
  }
  yield* moveTo(after, Math.max(to, ring.first));
  if (after.resolve(path).length === 0) throw missingPath(after.reader, path, after.frame);
  return undefined;
}
