import { AN_INTEGER, checkArgument } from '../base/check.js';
import { warn } from '../base/errors.js';
import { parsePath, type Path } from '../base/path.js';
import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { MovingView } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { changeOf, differenceTask, pairsAt } from '../recording/query/diff.js';
import { searchFrames, whereChanges } from '../recording/query/search.js';
import { missingPath } from '../recording/query/value-ref.js';
import { checkReaches, writesAt } from '../recording/query/writes/filter.js';
import { firstNaN, MAY_HAVE_MISSED } from '../recording/query/writes/first-nan.js';
import type { Held, TickWrite, TickWrites, Trace } from '../recording/query/writes/tick.js';
import { checkRange } from '../recording/recording.js';
import type { Change } from '../recording/types.js';
import type { Node } from '../store/node-reader.js';
import type { Branch } from '../timeline/branch.js';
import { traceTask } from './trace.js';
import { writesTask } from './writes/writes.js';

export interface Write extends Change, Trace {
  /** From `why`, where the value written is NaN: the earlier write of a NaN that it may have spread from. */
  firstNaN?: Write;
}

/** The game may go on, or be moved, between the slices. */
export function* whyTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  text: string,
  frame?: number,
): Task<Write | undefined> {
  const path = parsePath(text);
  runner.checkCanRerun('why');
  const { branch } = runner.timeline.recorder;
  const found = yield* lastChange(branch, path, frameAsked(runner, frame));
  if (!found) return undefined;
  const { isRemoval, ...change } = found;
  const { overwritten, ...trace } = yield* traceTask(runner, blindSpots, branch, { ...change, asked: text, isRemoval });
  const write = { ...change, ...trace };
  if (!Number.isNaN(change.after)) return write;
  const first = yield* firstNaN(branch, (at) => writesTask(runner, blindSpots, branch, at, { on: 'NaN' }), change);
  if (first?.of.isPartial) warn(MAY_HAVE_MISSED);
  return first ? { ...write, firstNaN: detached(first.of, [first.write])[0] } : write;
}

export function* listWritesTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  frame?: number,
  text?: string,
): Task<Write[]> {
  const path = text === undefined ? undefined : parsePath(text);
  runner.checkCanRerun('writes');
  const { branch } = runner.timeline.recorder;
  const all = yield* writesTask(runner, blindSpots, branch, frameAsked(runner, frame), { on: path, isThorough: true });
  if (!all) return [];
  const writes = path ? writesAt(all, path) : all.writes;
  if (path && writes.length === 0) checkReaches(all.tick, path);
  if (all.caveat) warn(all.caveat);
  return detached(all, writes);
}

function frameAsked({ timeline }: FrameRunner, frame: number | undefined): number {
  const { ring } = timeline.recorder.branch;
  if (frame !== undefined) checkArgument('The frame', frame, AN_INTEGER);
  return checkRange(ring, { to: frame ?? Math.min(timeline.frame, ring.last) }).to;
}

function detached({ tick: { frame } }: TickWrites, writes: readonly TickWrite[]): Write[] {
  const copies = new Map<unknown, Map<Node, unknown>>();
  function copy(held: Held | undefined): unknown {
    if (!held?.view) return held?.value;
    if (!copies.has(held.view)) copies.set(held.view, new Map());
    return held.view.copy(held.value, copies.get(held.view));
  }
  return writes.map(({ path, before, after, trace }) => ({
    frame,
    path,
    before: copy(before),
    after: copy(after),
    ...trace(),
  }));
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
