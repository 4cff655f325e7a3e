import { TickbackError } from '../../base/errors.js';
import { realNow } from '../../base/host.js';
import type { Task } from '../../base/task.js';
import type { Source } from '../../recording/frame-view.js';
import { reach } from '../../recording/move-to.js';
import { READ_MS } from './history-index.js';
import type { Series } from './series.js';
import type { Views } from './views.js';

/**
 * Reads, for a short while, the frames that the series have passed over and that have state now. Those up to `fillsTo` are
 * filled in first. A series keeps its samples after the fill has gone. Returns the share of the history that is done.
 */
export function* readGaps(views: Views, source: Source, all: readonly Series[], fillsTo = -1): Task<number> {
  const { ring } = source;
  const end = realNow() + READ_MS;
  const starts = new Set(all.flatMap(({ gaps }) => gaps.map(({ from }) => from)));
  for (const from of [...starts].sort((a, b) => a - b)) {
    if (realNow() > end) return Math.max(0, from - ring.first) / (ring.last + 1 - ring.first);
    if (!ring.hasState(from) && !(from <= fillsTo && (yield* tryToReach(source, from)))) continue;
    const { to } = ring.stretchAt(from);
    const waiting = all.filter(({ gaps }) => gaps.some((gap) => gap.from === from));
    yield* views.using(source, from, function* (view): Task<void> {
      for (let frame = from; frame <= to; frame++, yield) {
        if (!ring.hasState(frame)) return;
        for (const series of waiting) series.read(view.at(frame));
      }
      for (const series of waiting) series.gaps = series.gaps.filter((gap) => gap.from !== from);
    });
  }
  return 1;
}

export function countUnread(all: readonly Series[]): number | undefined {
  const counts = all.map(({ gaps }) => gaps.reduce((count, { from, to }) => count + to - from + 1, 0));
  return Math.max(0, ...counts) || undefined;
}

/** A stretch that takes another course stays a gap. The timeline has a mark for it. */
function* tryToReach(source: Source, frame: number): Task<boolean> {
  try {
    return yield* reach(source, frame);
  } catch (error) {
    if (error instanceof TickbackError && error.code === 'DIVERGED') return false;
    throw error;
  }
}
