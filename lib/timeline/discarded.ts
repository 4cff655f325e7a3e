import type { Source } from '../recording/frame-view.js';
import type { Origin } from '../recording/origin.js';
import { History } from '../recording/recording.js';
import type { Dictionary } from '../store/dictionary.js';
import type { Ring } from '../store/ring.js';
import type { Branch } from './branch.js';

/** The history from before a resume. It shares its early chunks with the live one, and counts only the rest. */
export class Discarded implements Source {
  readonly history: History = new History(() => this);
  bytes = 0;
  /** The live branch's oldest chunk when the bytes were counted. */
  private countedAt: unknown;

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

  liveValue(dictionary: Dictionary, handle: number, frame: number): unknown {
    return this.branch.liveValue(dictionary, handle, frame);
  }

  /** Drops its oldest chunks until it fits beside the live branch. Returns false if none can stay. */
  makeRoomFor(live: Branch, maxBytes: number): boolean {
    if (this.countedAt !== live.ring.chunks[0]) this.count(live);
    while (this.bytes + live.bytes > maxBytes) {
      const next = this.ring.chunks.at(1);
      if (!next) return false;
      this.branch.evictBefore(next.first);
      this.count(live);
    }
    return true;
  }

  private count(live: Branch): void {
    this.countedAt = live.ring.chunks[0];
    this.bytes = this.ring.bytesApartFrom(live.ring) + this.branch.objects.bytesApartFrom(live.objects);
  }
}
