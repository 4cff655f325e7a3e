import { realNow } from '../../base/host.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { nearestFrame } from '../playhead.js';
import type { Views } from './views.js';

/** How long one call reads before it answers with what it has. */
const READ_MS = 120;

/** Something gathered from every frame, once. */
export interface HistoryIndex {
  /** The first frame that it has not read. */
  next: number;
  read(view: FrameView): void;
  /** Forgets the frames that are no longer in the history, or that a resume has replaced: all outside `first` to `next`. */
  trim(first: number): void;
}

/** The first frame that two histories may not share. */
export function partingFrame(old: Source, source: Source): number {
  return source.ring.chunks.find((chunk) => !old.ring.chunks.includes(chunk))?.first ?? source.ring.last + 1;
}

/** Reads on for a short while, and returns the share of the history that all the digests have read. */
export function* readOn(views: Views, source: Source, indexes: readonly HistoryIndex[]): Task<number> {
  const { ring } = source;
  const { last } = ring;
  const end = realNow() + READ_MS;
  const nextOf = ({ next }: HistoryIndex): number => (next > ring.last ? next : nearestFrame(source, next));
  const unfinished = (): HistoryIndex[] => indexes.filter((index) => (index.next = nextOf(index)) <= last);

  // Those nearest the end go first, so that a new graph does not hold up the live edge of the others.
  for (let waiting; (waiting = unfinished()).length > 0 && realNow() < end;) {
    yield* views.using(source, Math.max(...waiting.map(({ next }) => next)), function* (view): Task<void> {
      let frame = view.frame;
      do {
        view.at(frame);
        // Another call may be reading for the same digest.
        for (const index of indexes) {
          if (index.next !== frame) continue;
          index.read(view);
          index.next++;
        }
        yield;
      } while (++frame <= last && ring.chunkAt(frame) && realNow() < end);
    });
  }
  for (const index of indexes) index.trim(ring.first);
  const unread = Math.max(0, ...unfinished().map(({ next }) => last + 1 - next));
  return unread === 0 ? 1 : 1 - unread / (last + 1 - ring.first);
}
