import type { Task } from '../base/task.js';
import { frameOutside } from '../store/cursor.js';
import type { Ring } from '../store/ring.js';
import type { MovingView, Source } from './frame-view.js';

/** Gives a frame its state, if it was stored without and the game is at hand. Returns whether it has state now. */
export function* reach(source: Source, frame: number): Task<boolean> {
  const { ring } = source;
  if (frame === ring.last) source.storeState?.();
  if (ring.chunkAt(frame) && !ring.hasState(frame)) yield* source.fill?.(frame) ?? [];
  return ring.hasState(frame);
}

/** Moves a view, to a frame with its state if that can be had. It stops short if the game evicts the frame meanwhile. */
export function* moveTo(view: MovingView, frame: number): Task<MovingView> {
  const { ring } = view.source;
  if (!ring.isSparse || view.cursor.isRaw || !ring.chunkAt(frame)) return yield* moveToNotes(view, frame);
  // Another task's fill may push this one out while the view is on its way.
  while (yield* reach(view.source, frame)) {
    yield* moveToNotes(view, frame);
    if (ring.hasState(view.frame)) return view;
  }
  return yield* moveToNotes(view, Math.max(frame, ring.first));
}

/** Moves to the frame before this one, so that `cursor.advance` goes through this frame with its state. Returns that line. */
export function* moveBefore(view: MovingView, frame: number): Task<Ring> {
  const { source } = view;
  const { ring } = source;
  const inStretch = ring.storesState(frame) ? frame - 1 : frame;
  yield* moveTo(view, frame - 1);
  yield* reach(source, inStretch);
  const line = ring.lineAt(inStretch);
  if (view.frame === frame - 1 && ring.chunkAt(frame - 1)) view.at(frame - 1, line);
  return line;
}

/** As `moveTo`, for a reader of inputs, plots and logs, which never needs the game to run. It yields after each frame. */
export function* moveToNotes(view: MovingView, frame: number): Task<MovingView> {
  const { ring } = view.source;
  const line = view.cursor.lineAt(frame);
  const chunk = Number.isInteger(frame) ? line.chunkAt(frame) : undefined;
  if (!chunk) throw frameOutside(ring, frame);
  let at = view.frame >= chunk.first && view.frame <= frame ? view.frame : chunk.first;
  for (; at < frame && ring.first < frame; at++) {
    view.at((at = Math.max(at, line.first)), line);
    yield;
  }
  return view.at(Math.max(frame, ring.first));
}
