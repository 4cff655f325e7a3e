import type { Rewind } from 'tickback';
import { realRandom } from '../../base/host.js';
import type { Recorder } from '../record/recorder.js';

/** Runs the game's callbacks for the rewind, live and in a replay, and logs their questions as the rewind's inputs. */
export class Turns {
  isRunning = false;
  /** The first error since the last frame. */
  failure: { error: unknown } | undefined;
  /** The first release logged each random number of a step. */
  hasLoggedRandom = false;
  /** Lets a search supply an answer, since its frames have none recorded. */
  beforeAsk: ((name: string, read: () => unknown) => void) | undefined;

  constructor(
    private readonly rewind: Rewind,
    private readonly recorder: Recorder,
  ) {}

  /** Runs a callback at `time`, or else as a part of the turn that is running. An error ends only that callback. */
  run<T>(time: number | undefined, callback: () => T): T | undefined {
    const { recorder, isRunning } = this;
    if (time !== undefined) recorder.time = time;
    recorder.clockReads = 0;
    this.isRunning = true;
    try {
      return recorder.muted(callback, false);
    } catch (error) {
      this.failure ??= { error };
      if (!this.rewind.replaying) recorder.muted(() => reportError(error), false);
      return undefined;
    } finally {
      this.isRunning = isRunning;
    }
  }

  /** For code that the recorder does not log. Only a replay may draw from the game's own sequence. */
  random(): number {
    const { rewind } = this;
    if (this.hasLoggedRandom) return this.ask('Math.random', rewind.random);
    return rewind.replaying ? rewind.random() : realRandom();
  }

  ask<T>(name: string, read: () => T): T {
    if (!this.isRunning) return read();
    this.beforeAsk?.(name, read);
    return this.rewind.input(name, read)();
  }
}
