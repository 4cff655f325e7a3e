import type { Rewind } from 'tickback';
import { realRandom } from '../../base/host.js';
import type { Internals } from '../../rewind/internals.js';
import type { Outside } from '../turns/turns.js';

/** Gives turns the rewind's clock and generator, and logs their other questions as the rewind's inputs. */
export class RewindOutside implements Outside {
  /** The first error since the last frame. */
  failure: { error: unknown } | undefined;
  /** The first release logged each random number of a step. */
  hasLoggedRandom = false;

  constructor(
    private readonly rewind: Rewind,
    private readonly origins: Internals['clock'],
  ) {}

  clock(): number {
    return this.origins.performanceOrigin + this.rewind.now();
  }

  dateOffset(): number {
    return this.origins.dateOrigin - this.origins.performanceOrigin;
  }

  random(): number {
    const { rewind } = this;
    if (this.hasLoggedRandom) return this.ask('Math.random', rewind.random);
    // A draw in a pause would change what the game gets when it resumes.
    return rewind.paused ? realRandom() : rewind.random();
  }

  ask<T>(name: string, read: () => T): T {
    return this.rewind.input(name, read)();
  }

  onError(error: unknown): void {
    this.failure ??= { error };
    if (!this.rewind.replaying) reportError(error);
  }
}
