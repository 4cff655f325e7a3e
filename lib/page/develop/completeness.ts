import type { Rewind } from 'tickback';
import { rewrittenCode } from '../../base/rewritten.js';
import type { Internals } from '../../rewind/internals.js';
import type { LogPosition } from '../log/position.js';
import { page } from '../page.js';

/** Knows how far back a restore is complete. Before that, the game has done something that no scan can see. */
export class Completeness {
  private progress = rewrittenCode()?.progress();
  /** The last turn that did so, and what it was. */
  changedIn = 0;
  cause = '';
  /** A search has run the game in this pause, and may have ended a wait that the present frame had. */
  wasSearched = false;

  constructor(
    private readonly rewind: Rewind,
    private readonly internals: Internals,
    private readonly position: LogPosition,
  ) {
    rewind.frame$.subscribe(({ cause }) => cause === 'record' && this.sample());
  }

  /** Call it when the game is about to go on. Returns what the restored frame lacks, if anything. */
  lack(): string | undefined {
    const { position, internals, rewind } = this;
    const { requests, events } = page.recorder;
    // A seek runs frames again for their pictures, and that may have moved a generator on.
    if (this.sample()) return this.cause;
    if (!position.isRewound) return undefined;
    if (position.turn < this.changedIn) return this.cause;
    if (position.turn < requests.lastSettledIn) return 'a promise that has settled since';
    if (position.turn < events.lastAnsweredIn) return 'a download or a message that has come since';
    return internals.blindSpots.resumedFrom === rewind.frame
      ? "the state that the panel's blind spots list"
      : undefined;
  }

  /** Returns whether anything has changed since the last time. */
  private sample(): boolean {
    this.wasSearched = false;
    const code = rewrittenCode();
    const progress = code?.progress();
    if (progress === this.progress) return false;
    this.progress = progress;
    this.changedIn = page.recorder.turn;
    this.cause = code!.progressCause;
    return true;
  }
}
