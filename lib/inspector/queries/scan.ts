import type { Task } from '../../base/task.js';
import { MovingView, type Source } from '../../recording/frame-view.js';
import { moveTo, stretchesBack } from '../../recording/move-to.js';
import type { Watcher } from './watchers.js';

/** The nearest frame beyond `origin` that a watcher picks. */
export function* scan(source: Source, watcher: Watcher, origin: number, direction: 1 | -1): Task<number | undefined> {
  const { ring } = source;
  const view = new MovingView(source);
  const spans =
    direction > 0
      ? ring.chunks.map(({ first, last }) => [Math.max(first, origin + 1), last])
      : stretchesBack(ring, origin - 1);
  for (const [from, to] of spans) {
    let found: number | undefined;
    for (let frame = from; (frame = Math.max(frame, ring.first)) <= to; frame++) {
      if (view.frame !== frame - 1 || frame === 0)
        watcher.start(ring.chunkAt(frame - 1) ? yield* moveTo(view, frame - 1) : undefined);
      if (yield* watcher.sees(view.at((frame = Math.max(frame, ring.first))))) found = frame;
      if (found !== undefined && direction > 0) break;
      yield;
    }
    if (found !== undefined) return found;
  }
  return undefined;
}
