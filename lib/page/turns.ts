import type { Rewind } from 'tickback';
import { realDateNow, realNow, realRandom } from '../base/host.js';

/** Time stands still in a callback, but moves on at every so many reads, so that a loop which waits for it ends. */
const STILL_READS = 256;

/** What a turn was told by the outside, by name and in order. */
export type Answers = Record<string, unknown[]>;

export interface CallbackContext {
  /** What `performance.now` says. */
  time: number;
  reads: number;
  /** Where a turn that runs ahead of its update logs, since the rewind logs only inside one. */
  answers?: Answers;
}

/** Runs the game's code, a turn at a time, and answers what it asks of the outside in a way that a replay can repeat. */
export class Turns {
  /** The first error since the last frame. */
  failure: { error: unknown } | undefined;
  /** The game's `draw` is running for a restored frame. */
  isRedrawing = false;
  private turn: CallbackContext | undefined;
  private readonly origin: number;
  private readonly dateOffset = realDateNow() - realNow();

  constructor(readonly rewind: Rewind) {
    this.origin = realNow() - rewind.now();
  }

  get isRunning(): boolean {
    return this.turn !== undefined;
  }

  /** Whether the game's code is repeating itself, so that it must make no sound and save nothing. */
  get isRepeating(): boolean {
    return this.rewind.replaying || this.isRedrawing;
  }

  /** The page's time, whichever turn is running. */
  get clock(): number {
    return this.origin + this.rewind.now();
  }

  /** The time that a new timer counts from. */
  get start(): number {
    return this.turn?.time ?? this.clock;
  }

  now(): number {
    const { turn } = this;
    if (!turn) return this.clock;
    if (++turn.reads % STILL_READS === 0) turn.time = this.ask('performance.now', () => this.clock);
    return turn.time;
  }

  dateNow(): number {
    return Math.floor(this.dateOffset + this.now());
  }

  random(): number {
    const { rewind } = this;
    if (this.turn?.answers) return this.ask('Math.random', rewind.random);
    // A draw in a pause would change what the game gets when it resumes.
    return rewind.paused ? realRandom() : rewind.random();
  }

  ask<T>(name: string, read: () => T): T {
    if (!this.turn) return read();
    if (!this.turn.answers) return this.rewind.input(name, read)();
    const answers = (this.turn.answers[name] ??= []) as T[];
    if (this.rewind.replaying) return answers.length > 0 ? answers.shift()! : read();
    const answer = read();
    answers.push(answer);
    return answer;
  }

  /** Gives `action` the time of `turn`. As in a browser, an error ends one callback and the others still run. */
  run<T>(turn: CallbackContext, action: () => T): T | undefined {
    const outer = this.turn;
    this.turn = turn;
    try {
      return action();
    } catch (error) {
      this.failure ??= { error };
      if (!this.rewind.replaying) reportError(error);
      return undefined;
    } finally {
      this.turn = outer;
    }
  }

  /** Runs a callback as a part of the turn that is running, or else of one that starts now. */
  runAt<T>(time: number | undefined, action: () => T): T | undefined {
    const { turn } = this;
    return this.run(
      time === undefined && turn ? turn : { time: time ?? this.clock, reads: 0, answers: turn?.answers },
      action,
    );
  }
}
