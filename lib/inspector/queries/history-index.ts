import { realNow } from '../../base/host.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { moveToNotes } from '../../recording/move-to.js';
import { nearestFrame } from '../playhead.js';
import type { Views } from './views.js';

/** How long one call reads before it answers with what it has. */
export const READ_MS = 120;

/** Data that is gathered from every frame, reading each frame once: a graph's samples, or the list of events. */
export interface HistoryIndex {
  /** The first frame that it has not read. */
  next: number;
  read(view: FrameView): void;
  /** Forgets the frames before `first`, which have left the history, and those from `next` on, which a resume has replaced. */
  trim(first: number): void;
}

/** The first frame that two histories may not share. */
export function firstUnsharedFrame(old: Source, source: Source): number {
  return source.ring.chunks.find((chunk) => !old.ring.chunks.includes(chunk))?.first ?? source.ring.last + 1;
}

/** Reads more frames for a short while, and returns the share of the history that all the indexes have read. */
export function* readMore(views: Views, source: Source, indexes: readonly HistoryIndex[]): Task<number> {
  const { ring } = source;
  // The newest frame may yet be given its state.
  const last = source.owesState ? ring.last - 1 : ring.last;
  const end = realNow() + READ_MS;
  const nextOf = ({ next }: HistoryIndex): number => (next > ring.last ? next : nearestFrame(source, next));
  const unfinished = (): HistoryIndex[] => indexes.filter((index) => (index.next = nextOf(index)) <= last);

  // The indexes nearest the end go first, so that a new graph does not delay the newest frames of the others.
  for (let waiting; (waiting = unfinished()).length > 0 && realNow() < end;) {
    yield* views.using(
      source,
      Math.max(...waiting.map(({ next }) => next)),
      function* (view): Task<void> {
        let frame = view.frame;
        do {
          view.at(frame);
          // Another call may have read this frame into the same index meanwhile.
          for (const index of indexes) {
            if (index.next !== frame) continue;
            index.read(view);
            index.next++;
          }
          yield;
        } while (++frame <= last && ring.chunkAt(frame) && realNow() < end);
      },
      moveToNotes,
    );
  }
  for (const index of indexes) index.trim(ring.first);
  const unread = Math.max(0, ...unfinished().map(({ next }) => last + 1 - next));
  return unread === 0 ? 1 : 1 - unread / (last + 1 - ring.first);
}
