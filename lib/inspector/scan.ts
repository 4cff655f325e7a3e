import { MovingView, type Source } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import type { Job } from './slices.js';
import type { Watcher } from './watchers.js';

/** The nearest frame beyond `origin` that a watcher picks. Frames decode only forwards, so backwards it takes a chunk at a time. */
export function* scan(source: Source, watcher: Watcher, origin: number, direction: 1 | -1): Job<number | undefined> {
  const { ring } = source;
  const view = new MovingView(source);
  const spans = ring.chunks.map(({ first, last }) =>
    direction > 0 ? [Math.max(first, origin + 1), last] : [first, Math.min(last, origin - 1)],
  );
  for (const [from, to] of direction > 0 ? spans : spans.reverse()) {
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
