import { A_FUNCTION, checkArgument } from '../base/check.js';
import { messageOf, TickbackError } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { realNow } from '../base/host.js';
import type { Branch } from '../timeline/branch.js';
import type { Notes } from '../timeline/notes.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Annotations } from './annotations.js';
import type { Breakpoints } from './breakpoints.js';
import type { Clock } from './clock.js';
import { type Sources, sourcesOf, withGlobals } from './globals.js';
import type { Inputs } from './inputs.js';

/** The name of the method that calls the update, where a stack stops being the game's. A string survives minifying. */
export const UPDATE_CALLER = 'tickbackCallsUpdate';

export type Update = (this: unknown, ...args: unknown[]) => unknown;

export interface DriverParts {
  readonly timeline: Timeline;
  readonly clock: Clock;
  readonly inputs: Inputs;
  readonly annotations: Annotations;
  readonly breakpoints: Breakpoints;
  readonly patchGlobals: boolean;
  readonly outsideWrites: boolean;
}

/** Makes frames from the ticks of the game's loop. */
export class Driver {
  update: Update | undefined;
  /** The `this` of the last tick, for a replay to use. */
  self: unknown;
  /** Inside a re-run update, and the notes that it writes to, if it is being recorded. */
  replaying = false;
  replayNotes: Notes | undefined;
  readonly sources: Sources | undefined;
  readonly hooksBefore = new Hooks();
  readonly hooksAfter = new Hooks();
  private isRunning = false;
  private hasBegun = false;
  private lastTime = -1;

  constructor(readonly parts: DriverParts) {
    this.sources = parts.patchGlobals ? sourcesOf(parts.clock) : undefined;
    parts.timeline.beforeResume.add(() => {
      const view = parts.timeline.view!;
      this.lastTime = Number(view.note('time'));
      parts.breakpoints.rewindTo(view);
    });
  }

  /** The notes of the frame being made. A paused game makes none. */
  get notes(): Notes | undefined {
    const { isStill, recorder, isDisposed } = this.parts.timeline;
    if (this.replaying) return this.replayNotes;
    return isStill || isDisposed || recorder.isStopped ? undefined : recorder.branch.notes;
  }

  /** With no loop there is no telling when the update runs, so every answer counts. */
  get inputNotes(): Notes | undefined {
    return this.isRunning || !this.update ? this.notes : undefined;
  }

  record(): void {
    const { timeline, clock, inputs } = this.parts;
    if (timeline.isDisposed) return;
    timeline.checkIdle('record');
    if (timeline.isStill) return timeline.idle();
    const failure = this.runHooks();
    const { notes } = this.open(clock.timeAt(realNow()));
    notes.args = notes.error = undefined;
    notes.updateTime = -1;
    inputs.endFrame(notes);
    this.close('update');
    if (failure) throw failure.error;
  }

  loop<Args extends unknown[], Result>(update: (...args: Args) => Result): (...args: Args) => Result | undefined {
    checkArgument('The update', update, A_FUNCTION);
    if (/Async|Generator/.test(Object.prototype.toString.call(update))) throw notSynchronous();
    this.update = update as Update;
    this.parts.inputs.endFrame(undefined);
    const tick = (self: unknown, args: unknown[]): unknown => this.tick(self, args);
    return function looped(this: unknown, ...args: Args): Result | undefined {
      return tick(this, args) as Result | undefined;
    };
  }

  /** Takes in the outside writes now, so that what follows counts as the next update's own. */
  beginUpdate(): void {
    const { timeline, outsideWrites } = this.parts;
    // The game's code is about to run, so it waits no longer.
    timeline.waitsFor = undefined;
    if (this.hasBegun || timeline.paused || timeline.activity || timeline.recorder.isEmpty) return;
    if (outsideWrites || timeline.hasEdits) timeline.recorder.advance('outside');
    timeline.hasEdits = false;
    this.hasBegun = true;
  }

  addHook(hooks: Hooks, hook: () => void): () => void {
    checkArgument('The hook', hook, A_FUNCTION);
    return hooks.add(hook);
  }

  /** Runs the update at a fixed time. Returns what it threw in `error`, since anything can be thrown. */
  run(
    self: unknown,
    args: unknown[],
    time: number,
    sources = this.sources,
  ): { result?: unknown; error?: unknown; threw: boolean } {
    const { clock } = this.parts;
    clock.hold(time);
    this.isRunning = true;
    try {
      const result = sources
        ? withGlobals(sources, this[UPDATE_CALLER].bind(this, self, args))
        : this[UPDATE_CALLER](self, args);
      if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') throw notSynchronous();
      return { result, threw: false };
    } catch (error) {
      return { error, threw: true };
    } finally {
      this.isRunning = false;
      clock.release();
    }
  }

  private [UPDATE_CALLER](self: unknown, args: unknown[]): unknown {
    this.hooksBefore.run();
    return this.update!.apply(self, args);
  }

  private tick(self: unknown, args: unknown[]): unknown {
    const { timeline, clock, inputs } = this.parts;
    const { recorder } = timeline;
    if (timeline.isDisposed) return this[UPDATE_CALLER](self, args);
    timeline.checkIdle('The looped function');
    if (timeline.isStill) return timeline.idle();
    this.self = self;
    if (recorder.isEmpty) {
      this.open(clock.timeAt(realNow()));
      this.close('update', false);
      if (timeline.paused) return undefined;
    } else if ((this.parts.outsideWrites && !this.hasBegun) || timeline.hasEdits) recorder.advance('outside');

    if (!recorder.isStopped) inputs.logArguments(recorder.branch.notes, args);
    const start = realNow();
    const { notes } = this.open(clock.timeAt(start));
    notes.drawsBefore = clock.draws;
    recorder.advance('start update');
    timeline.activity = 'an update';
    const outcome = this.run(self, args, notes.time);
    timeline.activity = undefined;
    notes.updateTime = Math.round((realNow() - start) * 1000);
    notes.error = outcome.threw ? errorNote(outcome.error) : undefined;
    inputs.endFrame(notes);

    const failure = this.finishTick(outcome.threw);
    if (outcome.threw) throw outcome.error;
    if (failure) throw failure.error;
    return outcome.result;
  }

  /** Returns what went wrong, so that it cannot take the place of the update's own error. */
  private finishTick(threw: boolean): { error: unknown } | undefined {
    const { recorder } = this.parts.timeline;
    try {
      if (threw || this.hooksAfter.all.length === 0) return void this.close('update');
      this.parts.clock.stamp(recorder.branch.notes);
      recorder.advance('update');
      recorder.advance('start hooks');
      const failure = this.runHooks();
      this.close('hooks');
      return failure;
    } catch (error) {
      return { error };
    }
  }

  private runHooks(): { error: unknown } | undefined {
    const { timeline } = this.parts;
    const hooks = this.hooksAfter.all;
    let failure: { error: unknown } | undefined;
    for (let index = 0; index < hooks.length; index++) {
      try {
        timeline.during('an afterUpdate hook', hooks[index].run);
      } catch (error) {
        failure ??= { error };
      }
    }
    return failure;
  }

  private open(time: number): Branch {
    const { timeline } = this.parts;
    const { branch, isEmpty } = timeline.recorder;
    branch.notes.time = time;
    branch.notes.frameTime = isEmpty ? -1 : Math.max(0, time - this.lastTime);
    this.lastTime = time;
    timeline.hasEdits = this.hasBegun = false;
    return branch;
  }

  /** `endsTick` is false for the frame that the first tick stores before its update. */
  private close(phase: 'update' | 'hooks', endsTick = true): void {
    const { timeline, clock, annotations, breakpoints } = this.parts;
    const { recorder } = timeline;
    const { notes } = recorder.branch;
    if (timeline.isDisposed) return;
    clock.stamp(notes);
    annotations.closeFrame(notes);
    recorder.advance(phase);
    recorder.advance('commit');
    annotations.nextFrame(notes);
    const stored = !recorder.isStopped;
    try {
      if (stored && breakpoints.check(recorder.branch.tip)) timeline.pause();
    } finally {
      timeline.ticked(stored, endsTick);
    }
  }
}

export function errorNote(error: unknown): Notes['error'] {
  const { name, stack } = Object(error) as Partial<Error>;
  return {
    name: typeof name === 'string' ? name : 'Error',
    message: messageOf(error),
    stack: typeof stack === 'string' ? stack : undefined,
  };
}

function notSynchronous(): TickbackError {
  const message =
    'The update is asynchronous, so a frame would end before it does. Do the waiting outside, and pass its result in as an argument or an input.';
  return new TickbackError('ASYNC_UPDATE', message);
}
