import type { Task } from '../base/task.js';
import type { Bookmark } from '../recording/bookmarks.js';
import type { Source } from '../recording/frame-view.js';
import type { Origin } from '../recording/origin.js';
import type { Dictionary } from '../store/dictionary.js';
import type { Ring } from '../store/ring.js';
import type { Branch } from './branch.js';

/** The frames of a branch that no longer follows the game. It shares chunks with others, and `bytes` counts only the rest. */
export class Discarded implements Source {
  bytes = 0;

  constructor(readonly branch: Branch) {
    branch.dispose();
  }

  get ring(): Ring {
    return this.branch.ring;
  }

  get tickRate(): number {
    return this.branch.tickRate;
  }

  get origin(): Origin {
    return this.branch.origin;
  }

  get bookmarks(): readonly Bookmark[] {
    return this.branch.bookmarks;
  }

  fill(frame: number): Task<void> | undefined {
    return this.branch.fill(frame);
  }

  liveValue(dictionary: Dictionary, handle: number, frame: number): unknown {
    return this.branch.liveValue(dictionary, handle, frame);
  }
}
