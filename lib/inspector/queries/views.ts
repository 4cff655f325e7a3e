import type { Task } from '../../base/task.js';
import { type FrameView, MovingView, type Source } from '../../recording/frame-view.js';
import { moveTo } from '../../recording/move-to.js';

/** Each holds a whole decoded frame. */
const MAX_IDLE_VIEWS = 5;

/** A frame, and the one before it if the history has its state. */
export interface FramePair {
  readonly now: FrameView;
  readonly before: FrameView | undefined;
}

/** A pool of decoded frames. Tasks interleave, so each borrows a view of its own, which a later task can reuse. */
export class Views {
  private idle: MovingView[] = [];

  /** Pass `moveToNotes` as `move` if the work can do without the frame's state. */
  *using<T>(source: Source, frame: number, work: (view: MovingView) => Task<T>, move = moveTo): Task<T> {
    const view = this.take(source, frame);
    try {
      return yield* work(yield* move(view, frame));
    } finally {
      this.idle = [view, ...this.idle].slice(0, MAX_IDLE_VIEWS);
    }
  }

  /** Takes a view out of the pool for good. */
  toKeep(source: Source, frame: number): Task<MovingView> {
    return moveTo(this.take(source, frame), frame);
  }

  *pairAt<T>(source: Source, frame: number, work: (frames: FramePair) => Task<T>): Task<T> {
    const withBefore = (now: FrameView): Task<T> =>
      source.ring.hasState(frame - 1)
        ? this.using(source, frame - 1, (before) => work({ now, before }))
        : work({ now, before: undefined });
    return yield* this.using(source, frame, withBefore);
  }

  /** Drops every idle view that is not of one of these sources. */
  keepOnly(...sources: (Source | undefined)[]): void {
    this.idle = this.idle.filter((view) => sources.includes(view.source));
  }

  private take(source: Source, frame: number): MovingView {
    const start = source.ring.lineAt(frame).chunkAt(frame)?.first ?? frame;
    const own = this.idle.filter((view) => view.source === source);
    const [nearest] = own
      .filter((view) => view.frame >= start && view.frame <= frame)
      .sort((a, b) => b.frame - a.frame);
    const view = nearest ?? (this.idle.length === MAX_IDLE_VIEWS ? own.at(-1) : undefined) ?? new MovingView(source);
    this.idle = this.idle.filter((other) => other !== view);
    return view;
  }
}
