import { page } from '../page.js';
import { inEachRound } from '../turns/microtasks.js';
import type { Changes } from './changes.js';

/**
 * A replay is synchronous, so the microtasks that its callbacks queue run only after it, in the live game. Their writes
 * were in the recording, and are undone. Dropping the microtasks would not do: a library may wait for one for ever.
 */
export class ReplayMicrotasks {
  /** How many times they have changed the game. */
  undone = 0;
  /** Counts the frames that have been replayed since microtasks last ran. */
  private replay: { frames: number } | undefined;

  constructor(
    private readonly changes: Changes,
    private readonly onUndo: () => void,
  ) {}

  /** Runs a frame of a replay. */
  around(runFrame: () => void): void {
    const replay = (this.replay ??= this.start());
    try {
      runFrame();
    } finally {
      const frames = ++replay.frames;
      inEachRound(() => frames === replay.frames && this.endRound());
    }
  }

  private start(): { frames: number } {
    const replay = { frames: 0 };
    const { attachment } = page;
    inEachRound(() => {
      if (this.replay === replay) this.replay = undefined;
      if (page.attachment !== attachment) return;
      this.changes.mark(true);
      page.isAfterReplay = true;
    });
    return replay;
  }

  private endRound(): void {
    page.isAfterReplay = false;
    if (!this.changes.undo()) return;
    this.undone++;
    this.onUndo();
  }
}
