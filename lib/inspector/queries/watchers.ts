import { parsePath, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import type { FrameView } from '../../recording/frame-view.js';
import { parseCondition } from '../../recording/query/condition.js';
import { differenceTask, type Pair, pairsAt } from '../../recording/query/diff.js';
import { whereChanges } from '../../recording/query/search.js';
import { pathOf, topOf } from '../../recording/query/value-ref.js';
import { nansUnder } from '../../recording/query/writes/nans.js';
import type { Difference, Found } from '../types.js';
import { describeValue } from './describe.js';
import { subjectOf } from './members.js';
import type { FramePair } from './views.js';

/** Looks at frames in order, for a search or a breakpoint. */
export interface Watcher {
  /** Starts again, from the frame before the next one that it will see. */
  start(before: FrameView | undefined): void;
  /** Whether this frame is the one that it waits for. */
  sees(view: FrameView): Task<boolean>;
  /** The paths that it reads. */
  readonly paths: readonly Path[];
  /** The value to show for a frame that it has picked. */
  culprit(frames: FramePair): Task<Omit<Found, 'frame'>>;
}

/** Waits for a condition to become true. */
export function watchCondition(text: string): Watcher {
  const condition = parseCondition(text);
  let held = false;
  return {
    start: (before) => void (held = before !== undefined && condition.holds(before)),
    *sees(view): Task<boolean> {
      yield;
      const wasHeld = held && !condition.remembers;
      held = condition.holds(view);
      return held && !wasHeld;
    },
    paths: condition.paths,
    *culprit({ now, before }): Task<Omit<Found, 'frame'>> {
      if (!condition.remembers) return subjectOf(now, condition, text);
      const { reader } = now;
      const changed = before ? (yield* differencesOfAll(before, now)).flatMap(([, ref]) => ref ?? []) : [topOf(reader)];
      for (const ref of changed)
        for (const nan of nansUnder(reader, ref, before?.reader.dictionary.nextId))
          return { path: pathOf(reader, nan), isNaN: true, isAnyNaN: true };
      return {};
    },
  };
}

/** Waits for a change at or under a path. */
export function watchChange(text: string): Watcher {
  const path = parsePath(text);
  return {
    ...whereChanges(path),
    start: () => undefined,
    paths: [path],
    *culprit(frames): Task<Omit<Found, 'frame'>> {
      return { path: (yield* firstDifference(frames, text))?.path };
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
