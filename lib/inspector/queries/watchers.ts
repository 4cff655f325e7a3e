import { holds } from '../../base/evaluate.js';
import { parseExpression } from '../../base/expression.js';
import { hasWildcard, parsePath, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { type FrameView, MovingView } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';
import { parseCondition } from '../../recording/query/condition.js';
import { differenceTask, type Pair } from '../../recording/query/diff.js';
import { missingPath, pathOf, topOf } from '../../recording/query/value-ref.js';
import { pairsAt } from '../../recording/recording.js';
import type { Difference } from '../types.js';
import { describeValue } from './describe.js';
import { differs } from './differs.js';
import type { FramePair } from './views.js';

/** Looks at frames in order, for a search or a breakpoint. */
export interface Watcher {
  /** Starts again, from the frame before the next one that it will see. */
  start(before: FrameView | undefined): void;
  /** Whether this frame is the moment that it waits for. */
  sees(view: FrameView): Task<boolean>;
  /** Throws if a path was in none of the frames seen, since finding nothing would hide a misspelling. */
  checkPaths(view: FrameView): void;
  /** The value to show for a frame that it has picked. */
  culprit(frames: FramePair): Task<string | undefined>;
}

function pathCheck(paths: readonly Path[]): Pick<Watcher, 'checkPaths'> & { note(view: FrameView): void } {
  let unseen = paths;
  return {
    note(view): void {
      if (unseen.length > 0) unseen = unseen.filter((path) => view.resolve(path).length === 0);
    },
    checkPaths(view): void {
      this.note(view);
      if (unseen.length > 0) throw missingPath(view.reader, unseen[0], view.frame);
    },
  };
}

/** Waits for a condition to become true. */
export function watchCondition(text: string): Watcher {
  const condition = parseCondition(text);
  const check = pathCheck(condition.paths);
  let held = false;
  return {
    start: (before) => void (held = before !== undefined && condition.holds(before)),
    *sees(view): Task<boolean> {
      yield check.note(view);
      const wasHeld = held && !condition.remembers;
      held = condition.holds(view);
      return held && !wasHeld;
    },
    checkPaths: (view) => check.checkPaths(view),
    *culprit({ now, before }): Task<string | undefined> {
      if (!condition.remembers) return yield* subjectOf(now, text, condition.paths[0]);
      const pairs = before ? yield* differencesOfAll(before, now) : [];
      const ref = pairs.find(([, after]) => Number.isNaN(after?.value))?.[1];
      return ref && pathOf(now.reader, ref);
    },
  };
}

/** A condition's first path; or where that has a `*`, the first member for which the condition holds. */
function* subjectOf(view: FrameView, text: string, subject: Path | undefined): Task<string | undefined> {
  const expression = parseExpression(text);
  for (const ref of subject ? view.resolve(subject) : []) {
    const isSubject = (path: Path): boolean => JSON.stringify(path) === JSON.stringify(subject);
    const read: Parameters<typeof holds>[1] = (path) =>
      isSubject(path) ? [ref.value] : view.resolve(path).map(({ value }) => value);
    if (!hasWildcard(subject!) || holds(expression, read)) return pathOf(view.reader, ref);
    yield;
  }
  return undefined;
}

/** Waits for a change at or under a path. */
export function watchChange(text: string): Watcher {
  const path = parsePath(text);
  const check = pathCheck([path]);
  let before: MovingView | undefined;
  return {
    start: () => undefined,
    *sees(view): Task<boolean> {
      check.note(view);
      if (!view.source.ring.chunkAt(view.frame - 1)) return false;
      if (before?.source !== view.source) before = new MovingView(view.source);
      yield* moveTo(before, view.frame - 1);
      return yield* differs(before, view, pairsAt(before, view, path));
    },
    checkPaths: (view) => check.checkPaths(view),
    *culprit(frames): Task<string | undefined> {
      return (yield* firstDifference(frames, text))?.path;
    },
  };
}

export function differencesOfAll(before: FrameView, after: FrameView): Task<Pair[]> {
  return differenceTask(before, after, [[topOf(before.reader), topOf(after.reader)]]);
}

export function* firstDifference({ before, now }: FramePair, path: string): Task<Difference | undefined> {
  const [pair] = before ? yield* differenceTask(before, now, pairsAt(before, now, parsePath(path))) : [];
  return pair && describePair(before!, now, pair);
}

export function describePair(before: FrameView, after: FrameView, [old, now]: Pair): Difference {
  return {
    path: now ? pathOf(after.reader, now) : pathOf(before.reader, old!),
    before: old && describeValue(before.reader, old.value),
    after: now && describeValue(after.reader, now.value),
  };
}
