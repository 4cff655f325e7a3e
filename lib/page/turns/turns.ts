// A turn is one call from the browser into the page: a timer, an animation callback or a listener.

/** Time stands still in a turn, but moves on at every so many reads, so that a loop which waits for it ends. */
const STILL_READS = 256;

/** All that a turn learns from outside. Whoever records the page logs the answers, and gives them again in a replay. */
export interface Outside {
  /** The page's `performance.now`. */
  clock(): number;
  /** `Date.now` less `performance.now`. */
  dateOffset(): number;
  random(): number;
  ask<T>(name: string, read: () => T): T;
  /** As in a browser, an error ends one callback, and the others still run. */
  onError(error: unknown): void;
}

export interface Turn {
  /** What `performance.now` says. */
  time: number;
  reads: number;
}

/** Runs the page's code a turn at a time, and answers its questions about time and chance. */
export class Turns {
  private turn: Turn | undefined;

  constructor(private readonly outside: Outside) {}

  get isRunning(): boolean {
    return this.turn !== undefined;
  }

  /** The time that a new timer counts from. */
  get time(): number {
    return this.turn?.time ?? this.outside.clock();
  }

  now(): number {
    const { turn, outside } = this;
    if (turn && ++turn.reads % STILL_READS === 0) turn.time = outside.ask('performance.now', () => outside.clock());
    return this.time;
  }

  dateNow(): number {
    return Math.floor(this.outside.dateOffset() + this.now());
  }

  random(): number {
    return this.outside.random();
  }

  ask<T>(name: string, read: () => T): T {
    return this.turn ? this.outside.ask(name, read) : read();
  }

  /** Makes the next read of the clock a fresh one. */
  letTimePass(): void {
    if (this.turn) this.turn.reads = STILL_READS - 1;
  }

  /** Runs a callback as a part of `turn`, or else of the turn that is running. */
  run<T>(turn: Turn | undefined, callback: () => T): T | undefined {
    const outer = this.turn;
    this.turn = turn ?? outer;
    try {
      return callback();
    } catch (error) {
      this.outside.onError(error);
      return undefined;
    } finally {
      this.turn = outer;
    }
  }
}
