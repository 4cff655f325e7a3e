import type { Task } from '../../base/task.js';
import type { Source } from '../../recording/frame-view.js';
import { reach } from '../../recording/move-to.js';
import type { Views } from './views.js';
import { differencesOfAll } from './watchers.js';

/** The first frame, from `start` on, that two runs both have and whose state differs between them. */
export function* firstDifferentFrame(views: Views, one: Source, other: Source, start: number): Task<number | null> {
  const last = Math.min(one.ring.last, other.ring.last);
  for (let frame = Math.max(start, one.ring.first, other.ring.first); frame <= last; frame++) {
    if (!(yield* reach(one, frame)) || !(yield* reach(other, frame))) continue;
    const differences = yield* views.using(one, frame, (before) =>
      views.using(other, frame, (after) => differencesOfAll(before, after)),
    );
    if (differences.length > 0) return frame;
  }
  return null;
}
