import type { Rewind } from 'tickback';
import { dropStorageWrites } from './web-storage.js';

/** For a store whose subscribers may write to it in a microtask after a restore. */
export interface LateWrites {
  /** Notes the state as it is just before those subscribers run. */
  remember(): void;
  /** Puts that state back. Returns whether there was anything to put back. */
  undo(): boolean;
}

/** Undoing wakes subscribers too. Those that still write after this many rounds are left alone. */
const MAX_ROUNDS = 8;

/**
 * A restore tells a store's subscribers, so that views follow. This keeps the subscribers that save the game from
 * writing that past over the player's storage, in the restore, in the microtask after it, and in a re-run update.
 *
 * Microtasks run in the order of their queueing. So one that is queued before the store is written, and one after,
 * enclose the subscribers that the store defers, and none of the game's other code.
 */
export class RestoreGuard {
  private isWriting = false;
  private isInMicrotasks = false;
  private isStartQueued = false;
  /** A live update's subscribers have yet to run. */
  private hasTicked = false;
  /** What the subscribers are about to hear of is a restore, and no live update. */
  private hasRestored = false;
  private lastEnd: object | undefined;
  private rounds = 0;
  private releaseStorage: (() => void) | undefined;

  constructor(
    private readonly rewind: Rewind,
    private readonly lateWrites?: LateWrites,
  ) {}

  get isHoldingStorage(): boolean {
    return this.isWriting || this.rewind.replaying || (this.isInMicrotasks && this.hasRestored);
  }

  /** Starts to follow the updates. Returns a function that calls `untrack`, and stops. */
  watch(untrack: () => void): () => void {
    const { rewind } = this;
    const removeHook = rewind.beforeUpdate(() => {
      if (rewind.replaying) return this.run(() => {});
      this.hasTicked = true;
      this.queueStart();
    });
    const frames = rewind.frame$.subscribe(({ cause }) => (this.hasRestored &&= cause !== 'record'));
    return (): void => {
      untrack();
      removeHook();
      frames.unsubscribe();
    };
  }

  /** Runs the write of a restore. */
  run(write: () => void): void {
    this.rounds = 0;
    // `why` restores a live game, whose last update may still have to be saved.
    this.hasRestored ||= this.rewind.paused || !this.hasTicked;
    this.enclose(write);
  }

  private enclose(write: () => void): void {
    const { isWriting } = this;
    this.releaseStorage ??= dropStorageWrites(() => this.isHoldingStorage);
    this.queueStart();
    this.isWriting = true;
    try {
      write();
    } finally {
      this.isWriting = isWriting;
      const end = (this.lastEnd = {});
      void Promise.resolve().then(() => end === this.lastEnd && this.end());
    }
  }

  private queueStart(): void {
    if (this.isStartQueued) return;
    this.isStartQueued = true;
    void Promise.resolve().then(() => {
      this.isStartQueued = this.hasTicked = false;
      this.isInMicrotasks = this.hasRestored;
      if (this.hasRestored) this.lateWrites?.remember();
    });
  }

  private end(): void {
    const { lateWrites } = this;
    this.isInMicrotasks = false;
    if (lateWrites && this.hasRestored && this.rounds++ < MAX_ROUNDS)
      return this.enclose(() => (this.hasRestored = lateWrites.undo()));
    this.hasRestored = false;
    this.releaseStorage?.();
    this.releaseStorage = undefined;
  }
}
