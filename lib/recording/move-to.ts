import type { Task } from '../base/task.js';
import { frameOutside } from '../store/cursor.js';
import type { Ring } from '../store/ring.js';
import type { MovingView } from './frame-view.js';

const STRETCH_GROWTH = 8;

/** Moves a view one frame a step. It stops short if the game evicts the frame meanwhile. */
export function* moveTo(view: MovingView, frame: number): Task<MovingView> {
  const { ring } = view.source;
  const chunk = Number.isInteger(frame) ? ring.chunkAt(frame) : undefined;
  if (!chunk) throw frameOutside(ring, frame);
  let at = view.frame >= chunk.first && view.frame <= frame ? view.frame : chunk.first;
  for (; at < frame; at++) {
    view.at((at = Math.max(at, ring.first)));
    yield;
  }
  return view.at(Math.max(frame, ring.first));
}

/**
 * The stretches to search for the last frame of some kind up to `end`, latest first. Frames decode only forwards, so
 * each is read whole. They start short, since what is sought is often near.
 */
export function stretchesBack(ring: Ring, end: number): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  let size = 1;
  for (const { first, last } of [...ring.chunks].reverse()) {
    for (let to = Math.min(last, end); to >= first; to -= size, size *= STRETCH_GROWTH)
      stretches.push([Math.max(first, to - size + 1), to]);
  }
  return stretches;
}
