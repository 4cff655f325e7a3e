import type { Task } from '../base/task.js';
import { frameOutside } from '../store/cursor.js';
import type { MovingView } from './frame-view.js';

/** Moves a view and yields after each frame. It stops short if the game evicts the frame meanwhile. */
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
