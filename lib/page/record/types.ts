// What the recorder offers its parts, and the two things that can be plugged into it. Neither is in a tester's build.
import type { Json, LoggedError, RequestId } from '../log/format.js';
import type { LogWriter } from '../log/writer.js';
import type { Pending, Timer } from '../turns/callbacks.js';
import type { Secrets } from './secrets.js';

/** `Recorder` describes each member. */
export interface TurnLog {
  readonly log: LogWriter;
  readonly secrets: Secrets;
  readonly turn: number;
  readonly time: number;
  readonly hasStarted: boolean;
  readonly isOpen: boolean;
  readonly debugger: Debugger | undefined;
  readonly player: Player | undefined;
  isForeign: boolean;
  clockReads: number;
  touch(): boolean;
  muted<T>(action: () => T): T;
  begin(kind: number, details: Json[], time?: number): void;
  beginUnseen(script: string | undefined): void;
  enter(): void;
  ignores(event: Event): boolean;
  isPaused(): boolean;
}

/** What answers for `Math.random`. */
export interface Generator {
  seed: number;
  draws: number;
  random(): number;
}

/** What `attach` adds: it makes frames out of the turns, and can pause and rewind them. */
export interface Debugger {
  /** Whether the game's answers wait for the end of a pause. */
  readonly holdsAnswers: boolean;
  /** Keeps the page's reads by their time, for a replay in place. */
  readonly reads: {
    add(source: string, time: number, value: unknown): void;
    find(source: string, time: number): { value: unknown } | undefined;
  };
  /** The page's time, which stops in a pause. */
  clock(): number;
  /** Answers for `Math.random` while nothing is logged. */
  random(): number;
  ask<T>(name: string, read: () => T): T;
  isPaused(): boolean;
  /** Whether the code that is running is a tool's, or repeats an earlier frame, or runs in a pause. */
  isSuspended(): boolean;
  isRepeating(): boolean;
  /** Whether a write to this item of storage must not be made. */
  holdsBack(item: string, value: string | null): boolean;
  /** Whether a callback of the game's is running, live or in a replay in place. */
  isRunningTurn(): boolean;
  /** Whether the game's listeners are kept from this event. */
  withholds(event: Event): boolean;
  /** Runs before a timer or an animation frame, and may give the page events. */
  beforeCallbacks(): void;
  /** `kind` and `details` are those of the turn's line in the log. */
  beforeTurn(time: number, kind: number, details: Json[]): void;
  runTimer(timer: Timer): void;
  runAnimationCallback(pending: Pending, timestamp: number, isLast: boolean): void;
  endRendering(): void;
}

/** Runs the page on a log. The recorder tells it what the page does, and logs the run anew. */
export interface Player {
  /** The logged answer to this turn's `nth` read of a source, if there is one. */
  read(source: string, nth: number): { value: unknown } | undefined;
  noticeRequest(request: Request): void;
  /** Code runs that no hook has called. `script` is its file. */
  noticeUnseen(script: string | undefined): void;
  /** The browser has sent a real event, which the game has not been given. */
  noticeEvent(event: Event): void;
  noticeAsset(name: string, measure: string, value: number): void;
  noticeBuild(build: string): void;
  noticeError(error: LoggedError): void;
  import(load: () => Promise<unknown>): Promise<unknown>;
}

export interface Outcome {
  readonly value: unknown;
  readonly isError?: boolean;
}

/** Something that the page waits for: a promise, an observer, or an object that has listeners. */
export interface Request {
  readonly id: RequestId;
  readonly isForeign: boolean;
  /** The object that has listeners, the elements that an observer watches, or the stream that is read. */
  readonly subject?: unknown;
  /** Gives the game the outcome. */
  readonly settle?: (outcome: Outcome) => void;
  /** In a replay: does the real work, if that has been left undone because the log has the answer. */
  start?: () => void;
  /** In a replay: the real outcome, and how it would be logged. */
  real?: readonly [outcome: Outcome, stored: unknown];
}
