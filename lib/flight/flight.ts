// What the flight recorders of Node and of browsers have in common: all but the storage and the events.
import { A_FUNCTION, type Rule } from '../base/check.js';
import { errorNote, messageOf, TickbackError, warn } from '../base/errors.js';
import { host, realNow } from '../base/host.js';
import type { Info } from '../recording/file/encoder.js';
import type { Source } from '../recording/frame-view.js';
import type { Crash } from '../recording/types.js';
import type { Internals } from '../rewind/internals.js';
import { type Batch, Journal, mergeBatches } from './journal.js';

/** After a failure, the timer waits at least this long before it tries again. */
const RETRY_MS = 1000;

export interface FlightOptions {
  /** How often new frames are stored. Default 500. */
  everyMs?: number;
  /** Hears of the first failure to store, and of the first loss of what was stored. The default prints a warning. */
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
  private journal = new Journal();
  private source: Source;
  private timer: number | undefined;
  /** Encoded, and not yet known to be stored. Keeping it makes a retry cheap, however long the history is. */
  private unstored: Batch | undefined;
  private retryAt = 0;
  /** The newest frame at the timer's last turn. If it is the same at the next, the game is at rest. */
  private lastSeen = -1;
  private readonly reported = new Set<'loss' | 'failure'>();

  constructor(
    private readonly internals: Internals,
    private readonly options: FlightOptions,
  ) {
    this.source = internals.history.source;
  }

  get info(): Info {
    const { ring, tickRate, bookmarks, owesState } = this.follow();
    const { label } = this.internals.history;
    // A frame that may still be given its state has to wait, since a record is never rewritten.
    return {
      first: ring.first,
      last: owesState ? ring.last - 1 : ring.last,
      tickRate,
      label,
      crash: this.crash,
      bookmarks,
    };
  }

  get isSparse(): boolean {
    return this.follow().ring.isSparse;
  }

  /** Calls `flush` from time to time, and `stop` once the rewind is disposed. It keeps no process alive. */
  start(flush: () => void, stop: () => void): void {
    this.timer = host.setInterval(() => {
      if (this.isDisposed) return stop();
      const { last } = this.follow().ring;
      if (last === this.lastSeen) this.storeState();
      this.lastSeen = last;
      if (realNow() >= this.retryAt) flush();
    }, this.options.everyMs ?? 500);
    (this.timer as { unref?(): void }).unref?.();
  }

  stop(): void {
    host.clearTimeout(this.timer);
  }

  /** Gives the newest frame its state, so that the frames before it can be checked. Call it before a flush that may be the last. */
  storeState(): void {
    try {
      this.follow().storeState?.();
    } catch (error) {
      // The game may be broken, and that is when its frames must be saved.
      warn(`The flight recorder could not store the last frame's state. ${messageOf(error)}`);
    }
  }

  /** All that is not stored yet, if anything. Call `succeeded` once it is. */
  next(): Batch | undefined {
    const { unstored } = this;
    const batch = this.journal.next(this.follow(), this.info);
    if (batch) this.unstored = unstored ? mergeBatches(unstored, batch) : batch;
    return this.unstored;
  }

  /** Returns false if the error repeats the last: a game that throws in every tick crashed at the first of them. */
  noteCrash(error: unknown): boolean {
    this.storeState();
    const frame = this.follow().ring.last;
    const note = errorNote(error);
    if (note.name === this.crash?.name && note.message === this.crash.message) return false;
    this.crash = { frame, ...note };
    return true;
  }

  /** Makes the next batch a whole recording, because the stored copy is lost or cannot be trusted. */
  startOver(): void {
    // A whole recording that is still waiting will do, and need not be encoded again.
    if (this.unstored?.isWhole) return;
    this.journal = new Journal();
    this.unstored = undefined;
  }

  succeeded(batch: Batch): void {
    if (batch === this.unstored) this.unstored = undefined;
    this.retryAt = 0;
  }

  failed(storage: string, cause: unknown, remedy: string): void {
    this.retryAt = realNow() + RETRY_MS;
    const problem = `The flight recorder cannot write to ${storage} (${messageOf(cause)}).`;
    this.report('failure', `${problem} The game goes on, and the recorder keeps trying. ${remedy}`, cause);
  }

  /** Call it once a stored copy that something else removed or damaged has been written again. */
  recovered(loss: string, remedy: string): void {
    this.report('loss', `${loss} The flight recorder has written the history again. ${remedy}`);
  }

  /** Reports each kind once. They are kept apart so that a loss, which is mended, cannot silence a later failure. */
  private report(kind: 'loss' | 'failure', message: string, cause?: unknown): void {
    if (this.reported.has(kind)) return;
    this.reported.add(kind);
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
