// What the flight recorders of Node and of browsers have in common: all but the storage and the events.
import { A_FUNCTION, type Rule } from '../base/check.js';
import { errorNote, messageOf, TickbackError, warn } from '../base/errors.js';
import { host } from '../base/host.js';
import type { Info } from '../recording/file/encoder.js';
import type { Source } from '../recording/frame-view.js';
import type { Crash } from '../recording/types.js';
import type { Internals } from '../rewind/internals.js';
import { type Batch, Journal } from './journal.js';

/** After a failure all is written anew, which is too much work to try at every turn. */
const MAX_SKIPPED_TURNS = 64;

export interface FlightOptions {
  /** How often new frames are stored. Default 500. */
  everyMs?: number;
  /** Called for the first failure to store. The default prints a warning. */
  onError?: (error: TickbackError) => void;
}

export const FLIGHT_RULES: Record<keyof FlightOptions, Rule> = {
  everyMs: [
    (value) => typeof value === 'number' && value >= 1 && value < 2 ** 31,
    'a number of milliseconds, 1 or more',
  ],
  onError: A_FUNCTION,
};

export class Flight {
  crash: Crash | undefined;
  private journal: Journal | undefined;
  private source: Source;
  private timer: number | undefined;
  private hasReported = false;
  private turnsToSkip = 0;
  private nextSkip = 1;

  constructor(
    private readonly internals: Internals,
    private readonly options: FlightOptions,
  ) {
    this.source = internals.history.source;
  }

  get info(): Info {
    const { ring, tickRate } = this.follow();
    const { label } = this.internals.history;
    return { first: ring.first, last: ring.last, tickRate, label, crash: this.crash };
  }

  /** Calls `flush` from time to time, and `stop` once the rewind is disposed. It keeps no process alive. */
  start(flush: () => void, stop: () => void): void {
    this.timer = host.setInterval(() => {
      if (this.isDisposed) stop();
      else if (this.turnsToSkip-- <= 0) flush();
    }, this.options.everyMs ?? 500);
    (this.timer as { unref?(): void }).unref?.();
  }

  stop(): void {
    host.clearTimeout(this.timer);
  }

  /** The records that are not stored yet. If `isWhole` is set, they replace everything stored so far. */
  next(): (Batch & { isWhole: boolean }) | undefined {
    const isWhole = !this.journal;
    const batch = (this.journal ??= new Journal()).next(this.follow().ring, this.info);
    return batch && { ...batch, isWhole };
  }

  /** Returns false if the error repeats the last: a game that throws in every tick crashed at the first of them. */
  noteCrash(error: unknown): boolean {
    const frame = this.follow().ring.last;
    const note = errorNote(error);
    if (note.name === this.crash?.name && note.message === this.crash.message) return false;
    this.crash = { frame, ...note };
    return true;
  }

  /** Makes the next batch a whole recording, because the stored copy is lost or cannot be trusted. */
  startOver(): void {
    this.journal = undefined;
  }

  succeeded(): void {
    this.nextSkip = 1;
  }

  failed(place: string, cause: unknown, remedy: string): void {
    this.startOver();
    this.turnsToSkip = this.nextSkip;
    this.nextSkip = Math.min(this.nextSkip * 2, MAX_SKIPPED_TURNS);
    if (this.hasReported) return;
    this.hasReported = true;
    const message = `The flight recorder cannot write to ${place} (${messageOf(cause)}). The game goes on. ${remedy}`;
    try {
      if (this.options.onError) this.options.onError(new TickbackError('CANNOT_WRITE', message, { cause }));
      else warn(message);
    } catch (error) {
      warn(`${message} Its onError threw: ${messageOf(error)}`);
    }
  }

  private get isDisposed(): boolean {
    return this.internals.status().mode === 'disposed';
  }

  /** A resume from the past and a load replace the live branch. `dispose` empties it, which must not empty the file. */
  private follow(): Source {
    const { source } = this.internals.history;
    if (!this.isDisposed && source !== this.source) {
      this.source = source;
      if (this.crash && this.crash.frame > this.source.ring.last) this.crash = undefined;
    }
    return this.source;
  }
}
