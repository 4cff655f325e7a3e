// The one search of history. The API, the console, the inspector, the CLI and `why` differ only in the test that they
// give it, and in what they say of a path that no frame has.
import type { Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { noState } from '../../store/cursor.js';
import type { Ring } from '../../store/ring.js';
import { type FrameView, MovingView, type Source } from '../frame-view.js';
import { moveTo, moveToNotes, reach } from '../move-to.js';
import type { FrameRange } from '../types.js';
import { type Condition, needsState } from './condition.js';
import { pairsAt } from './diff.js';
import { differs } from './differs.js';

const STRETCH_GROWTH = 8;

/** Is shown frames in rising order, and picks some. */
export interface FrameTest {
  /** False if it reads only inputs, plots and logs. Default true. */
  readonly readsState?: boolean;
  /** Called before each run of frames, with the frame before that run if the history has it. */
  start?(before: FrameView | undefined): void;
  sees(view: FrameView): boolean | Task<boolean>;
}

export interface SearchOptions extends FrameRange {
  /** 1 finds the first frame of the range that passes, and -1 the last. Default 1. */
  direction?: 1 | -1;
  /** Is shown each frame before it is tested. */
  onFrame?: (view: FrameView) => void;
  /** False leaves the frames without state as they are, though the game could run them again. */
  fills?: boolean;
  /** Hears of a frame without state that may have been the answer. Without it, such a frame is an error. */
  onUnsure?: (frame: number) => void;
}

/** Yields after each frame. Frames that the game evicts meanwhile are skipped, as are those that a file has lost. */
export function* searchFrames(source: Source, test: FrameTest, options: SearchOptions = {}): Task<number | undefined> {
  const { ring } = source;
  const { from = 0, to = Infinity, direction = 1, onFrame, fills = true, onUnsure } = options;
  const view = new MovingView(source);
  const isUnreadable = (frame: number): boolean =>
    ring.isSparse && test.readsState !== false && !ring.hasState(frame) && ring.chunkAt(frame) !== undefined;
  const stretches =
    direction > 0 ? ring.chunks.map(({ first, last }) => [first, Math.min(last, to)]) : stretchesBack(ring, to);
  let found: number | undefined;
  /** Of the frames that could not be read, the one that the search came to first. */
  let unread: number | undefined;
  for (const [first, last] of stretches) {
    for (let frame = Math.max(first, from); (frame = Math.max(frame, ring.first)) <= last; frame++) {
      if (view.frame !== frame - 1 || frame === 0) {
        if (fills && isUnreadable(frame - 1)) yield* reach(source, frame - 1);
        const isThere = ring.chunkAt(frame - 1) && !isUnreadable(frame - 1);
        test.start?.(isThere ? yield* moveToNotes(view, frame - 1) : undefined);
      }
      if (fills && isUnreadable(frame)) yield* reach(source, frame);
      if (isUnreadable(frame)) unread = direction > 0 ? (unread ?? frame) : Math.max(unread ?? frame, frame);
      if (!ring.chunkAt(frame) || isUnreadable(frame)) continue;
      view.at(frame);
      onFrame?.(view);
      const answer = test.sees(view);
      if (typeof answer === 'boolean' ? answer : yield* answer) found = frame;
      if (found !== undefined && direction > 0) break;
      yield;
    }
    if (found !== undefined) break;
  }
  if (unread === undefined || (found !== undefined && (found - unread) * direction < 0)) return found;
  const known = `Of the frames that have state, ${found === undefined ? 'none matches' : `frame ${found} is the nearest to match`}.`;
  if (!onUnsure) throw noState(ring, unread, known);
  onUnsure(unread);
  return found;
}

/** Picks each frame where a condition holds. */
export function whereHolds(condition: Condition): FrameTest {
  // What is NaN in the oldest frame did not become so there.
  let needsBaseline = condition.remembers;
  function setBaseline(view: FrameView | undefined): void {
    if (!needsBaseline || !view) return;
    condition.holds(view);
    needsBaseline = false;
  }
  return {
    readsState: needsState(condition),
    start: setBaseline,
    sees(view): boolean {
      setBaseline(view);
      return condition.holds(view);
    },
  };
}

/** Picks each frame that changed something at or under a path. */
export function whereChanges(path: Path): { sees(view: FrameView): Task<boolean> } {
  let before: MovingView | undefined;
  return {
    *sees(view): Task<boolean> {
      if (!view.source.ring.chunkAt(view.frame - 1)) return false;
      if (before?.source !== view.source) before = new MovingView(view.source);
      yield* moveTo(before, view.frame - 1);
      return before.frame === view.frame - 1 && (yield* differs(before, view, pairsAt(before, view, path)));
    },
  };
}

/**
 * The stretches to search for the last frame of some kind up to `end`, latest first. Frames decode only forwards, so
 * each stretch is read whole. The first ones are short, since what is sought is often near.
 */
function stretchesBack(ring: Ring, end: number): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  let size = 1;
  for (const { first, last } of [...ring.chunks].reverse()) {
    for (let to = Math.min(last, end); to >= first; to -= size, size *= STRETCH_GROWTH)
      stretches.push([Math.max(first, to - size + 1), to]);
  }
  return stretches;
}
