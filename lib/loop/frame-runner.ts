import { errorNote, TickbackError } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { realNow } from '../base/host.js';
import type { Branch } from '../timeline/branch.js';
import type { Notes } from '../timeline/notes.js';
import type { Phase } from '../timeline/recorder.js';
import type { Timeline } from '../timeline/timeline.js';
import { Annotations } from './annotations.js';
import type { Clock } from './clock.js';
import { type Sources, sourcesOf, withGlobals } from './globals.js';
import { type AnswerLog, Inputs } from './inputs.js';

/** The name of the method that calls the update, where a stack stops being the game's. Minifiers keep it. */
export const UPDATE_CALLER = 'tickbackCallsUpdate';

const ARROW_FUNCTION = /^(?:\(|[\w$]+\s*=>)/;

export type Update = (this: unknown, ...args: unknown[]) => unknown;

/** Anything can be thrown, undefined too, so it is wrapped. */
export interface Thrown {
  readonly error: unknown;
}

/** All that comes into a frame from outside: from the running game, or from a recorded frame. */
export interface InputSource {
  readonly args: unknown[];
  /** Whether the state may have been written to since the last frame. */
  readonly hasOutsideWrites: boolean;
  /** What answers for `Math.random`, `Date` and `performance.now`, if the real ones do not. */
  readonly globals: Sources | undefined;
  /** What answers for the game's inputs, if their real sources do not. */
  readonly answers?: AnswerLog;
  /** Sets the clock and the generator for the update, and gives the frame's times. */
  start(realTime: number): Pick<Notes, 'time' | 'frameTime'>;
  /** Whether the frame is stored without its state. It is asked once the update has returned. */
  skipsState?(): boolean;
  /** Whether the frame has writes of `afterUpdate` hooks. It is asked once the update has returned. */
  hasHooks(): boolean;
  /** Makes those writes. */
  runHooks(): void;
}

/** Where a frame is recorded. */
export interface FrameTarget {
  readonly notes: Notes;
  /** Left out where that is the branch shown. */
  readonly branch?: Branch;
  advance(phase: Phase): void;
}

export interface Outcome {
  result: unknown;
  /** What the update threw. */
  thrown: Thrown | undefined;
  /** Why the frame could not be stored. It is kept apart, so that it cannot hide the update's own error. */
  fault: Thrown | undefined;
}

export interface RunnerOptions {
  readonly patchGlobals: boolean;
  readonly outsideWrites: boolean;
  readonly noticePlots: boolean;
}

/** Runs the game's update and records the frame. Live play, a replay and `why` differ only in the source of inputs. */
export class FrameRunner {
  update: Update | undefined;
  /** The `this` of the last live tick. A replay uses it too. */
  self: unknown;
  hasTicked = false;
  readonly hooksBefore = new Hooks();
  readonly inputs: Inputs;
  readonly annotations: Annotations;
  /** Undefined without `patchGlobals`. */
  readonly globals: Sources | undefined;
  /** The source of the update that is running. */
  private source: InputSource | undefined;
  private rerunTarget: FrameTarget | undefined;

  constructor(
    readonly timeline: Timeline,
    readonly clock: Clock,
    readonly options: RunnerOptions,
  ) {
    const { names } = timeline.recorder.settings;
    const isNamed = (object: object): boolean => names.has(object);
    this.globals = options.patchGlobals ? sourcesOf(clock) : undefined;
    this.annotations = new Annotations(() => this.notes, isNamed, options.noticePlots);
    this.inputs = new Inputs(clock, {
      // With no loop there is no telling when the update runs, so every answer counts.
      notes: () => (this.source || !this.update ? this.notes : undefined),
      answers: () => this.source?.answers,
      capture: () => (this.rerunTarget?.branch ?? timeline.shownBranch).capture,
      isNamed,
    });
  }

  /** The frame that the live objects show, also while a re-run is taking them through others. */
  get frame(): number {
    return this.rerunTarget?.branch?.ring.last ?? this.timeline.frame;
  }

  /** With no target, it only runs the update. */
  runFrame(source: InputSource, target: FrameTarget | undefined): Outcome {
    const { clock, inputs } = this;
    if (target && source.hasOutsideWrites) target.advance('outside');
    if (target) inputs.logArguments(target.notes, source.args);
    const start = realNow();
    const { time, frameTime } = source.start(start);
    if (!target) return this.runUpdate(source, time);

    const { notes } = target;
    notes.time = time;
    notes.frameTime = frameTime;
    notes.drawsBefore = clock.draws;
    target.advance('start update');
    const outcome = this.runUpdate(source, time);
    notes.updateTime = Math.round((realNow() - start) * 1000);
    notes.error = outcome.thrown && errorNote(outcome.thrown.error);
    inputs.endFrame(notes);
    try {
      if (outcome.thrown) this.storeFrame(target, 'update');
      else if (source.hasHooks()) this.storeWithHooks(source, target);
      else this.storeFrame(target, source.skipsState?.() ? 'notes' : 'update');
    } catch (error) {
      outcome.fault = { error };
    }
    return outcome;
  }

  /** Stores the state as it is, as a frame that had no update. */
  storeWithoutUpdate(target: FrameTarget, { time, frameTime }: Pick<Notes, 'time' | 'frameTime'>): void {
    const { notes } = target;
    notes.time = time;
    notes.frameTime = frameTime;
    notes.updateTime = -1;
    notes.args = notes.error = undefined;
    this.inputs.endFrame(notes);
    this.storeFrame(target, 'update');
  }

  /** Runs `action` as a re-run: the game is told that it is replaying, and its plots and logs go to `target`. */
  asRerun<T>(target: FrameTarget | undefined, action: () => T): T {
    this.rerunTarget = target;
    try {
      return this.timeline.during('a replay', action);
    } finally {
      this.rerunTarget = undefined;
      this.inputs.endFrame(undefined);
    }
  }

  /** For an update that was broken off from outside, and so never came to its end. */
  abandonUpdate(): void {
    this.source = undefined;
    this.clock.release();
  }

  /** The remedy, if a re-run has probably thrown this because no live tick has given the update its `this`. */
  missingThis({ error }: Thrown): string | undefined {
    if (this.hasTicked) return undefined;
    const { name, message } = errorNote(error);
    const source = name === 'TypeError' && /undefined/.test(message) ? String(this.update) : '';
    if (!/\bthis\b/.test(source) || ARROW_FUNCTION.test(source)) return undefined;
    return 'The update uses `this`, which a re-run takes from the last live tick, and this game has had none. Bind it, as in rewind.loop(this.update.bind(this)).';
  }

  checkCanRerun(method: string): void {
    this.timeline.checkIdle(method);
    if (this.update) return;
    const message = `${method}() runs the update again, and has none. Wrap the update in rewind.loop(), in place of calling record().`;
    throw new TickbackError('NO_LOOP', message);
  }

  /** The name is written out, since Safari leaves a computed one out of a stack. */
  tickbackCallsUpdate(self: unknown, args: unknown[]): unknown {
    this.hooksBefore.run();
    const result = this.update!.apply(self, args);
    // The check also keeps this method on the stack in Safari, which would drop it for a tail call.
    if (isPromise(result) && this.timeline.mode !== 'disposed') throw notSynchronous();
    return result;
  }

  /** The notes of the frame being made. A paused game makes none. */
  private get notes(): Notes | undefined {
    const { isReplaying, mode, recorder } = this.timeline;
    if (isReplaying) return this.rerunTarget?.notes;
    return mode === 'live' && !recorder.isStopped ? recorder.notes : undefined;
  }

  private runUpdate(source: InputSource, time: number): Outcome {
    const outcome: Outcome = { result: undefined, thrown: undefined, fault: undefined };
    this.clock.hold(time);
    this.source = source;
    try {
      outcome.result = this.timeline.during('an update', this.callUpdate);
    } catch (error) {
      outcome.thrown = { error };
    } finally {
      this.source = undefined;
      this.clock.release();
    }
    return outcome;
  }

  /** A field, so that a tick makes no closure. */
  private readonly callUpdate = (): unknown => {
    const { globals, args } = this.source!;
    if (!globals) return this[UPDATE_CALLER](this.self, args);
    return withGlobals(globals, this[UPDATE_CALLER].bind(this, this.self, args));
  };

  /** The hooks' writes are scanned apart from the update's, since a replay makes them again without running the hooks. */
  private storeWithHooks(source: InputSource, target: FrameTarget): void {
    this.clock.stamp(target.notes);
    target.advance('update');
    target.advance('start hooks');
    source.runHooks();
    this.storeFrame(target, 'hooks');
  }

  private storeFrame(target: FrameTarget, lastScan: 'update' | 'notes' | 'hooks'): void {
    this.clock.stamp(target.notes);
    this.annotations.closeFrame(target.notes);
    target.advance(lastScan);
    target.advance('commit');
    this.annotations.nextFrame(target.notes);
  }
}

/** A `then` method alone is not enough: tweens and timelines have one, and their methods return them. */
function isPromise(value: unknown): boolean {
  const promise = value as Partial<Promise<unknown>> | undefined;
  return typeof promise?.then === 'function' && typeof promise.catch === 'function';
}

export function notSynchronous(): TickbackError {
  const message =
    'The update is asynchronous, so a frame would end before it does. Do the waiting outside, and pass its result in as an argument or an input.';
  return new TickbackError('ASYNC_UPDATE', message);
}
