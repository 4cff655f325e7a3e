import { A_FUNCTION, checkArgument } from '../base/check.js';
import { Hooks } from '../base/hooks.js';
import { realNow } from '../base/host.js';
import type { Guard } from '../timeline/guard.js';
import type { Timeline } from '../timeline/timeline.js';
import { Breakpoints } from './breakpoints.js';
import {
  type FrameRunner,
  type InputSource,
  notSynchronous,
  type Thrown,
  type Update,
  UPDATE_CALLER,
} from './frame-runner.js';
import type { Sources } from './globals.js';

/** Makes frames from the ticks of the game's own loop. It is the source of their inputs. */
export class LiveLoop implements InputSource {
  args: unknown[] = [];
  readonly globals: Sources | undefined;
  readonly hooksAfter = new Hooks();
  readonly breakpoints = new Breakpoints();
  private readonly timeline: Timeline;
  /** Taken at the last scan for outside writes. After a move or an edit, the next tick must scan in any case. */
  private sinceScan: Guard;
  /** Whether `beginUpdate` has made that scan for the next tick. */
  private hasBegun = false;
  /** The first error of this tick's `afterUpdate` hooks. It is thrown once the frame is stored. */
  private thrownByHook: Thrown | undefined;
  /** Those of the last frame. */
  private readonly times = { time: -1, frameTime: -1 };

  constructor(private readonly runner: FrameRunner) {
    const timeline = (this.timeline = runner.timeline);
    this.globals = runner.globals;
    this.sinceScan = timeline.guard();
    timeline.beforeResume.add(() => {
      const view = timeline.view!;
      this.times.time = Number(view.note('time'));
      this.breakpoints.rewindTo(view);
    });
  }

  record(): void {
    const { timeline } = this;
    if (timeline.mode === 'disposed') return;
    timeline.checkIdle('record');
    if (timeline.paused) return timeline.tickPaused();
    this.runHooks();
    this.runner.storeWithoutUpdate(timeline.recorder, this.start(realNow()));
    this.endFrame(true);
    if (this.thrownByHook) throw this.thrownByHook.error;
  }

  loop<Args extends unknown[], Result>(update: (...args: Args) => Result): (...args: Args) => Result | undefined {
    checkArgument('The update', update, A_FUNCTION);
    if (/Async|Generator/.test(Object.prototype.toString.call(update))) throw notSynchronous();
    this.runner.update = update as Update;
    this.runner.inputs.endFrame(undefined);
    const tick = (self: unknown, args: unknown[]): unknown => this.tick(self, args);
    return function looped(this: unknown, ...args: Args): Result | undefined {
      return tick(this, args) as Result | undefined;
    };
  }

  /** Takes in the outside writes now, so that what follows counts as the next update's own. */
  beginUpdate(): void {
    const { timeline } = this;
    if (timeline.paused || timeline.isBusy || timeline.recorder.isEmpty) return;
    if (this.hasOutsideWrites) timeline.recorder.advance('outside');
    this.renewGuard();
    this.hasBegun = true;
  }

  get hasOutsideWrites(): boolean {
    return (this.runner.options.outsideWrites && !this.hasBegun) || this.sinceScan.isSpoiled;
  }

  start(realTime: number): { time: number; frameTime: number } {
    const { times } = this;
    const time = this.runner.clock.timeAt(realTime);
    times.frameTime = this.timeline.recorder.isEmpty ? -1 : Math.max(0, time - times.time);
    times.time = time;
    this.renewGuard();
    this.hasBegun = false;
    return times;
  }

  hasHooks(): boolean {
    return this.hooksAfter.all.length > 0;
  }

  /** All of them run, though one throws. */
  runHooks(): void {
    const hooks = this.hooksAfter.all;
    this.thrownByHook = undefined;
    for (let index = 0; index < hooks.length; index++) {
      try {
        this.timeline.during('an afterUpdate hook', hooks[index].run);
      } catch (error) {
        this.thrownByHook ??= { error };
      }
    }
  }

  private tick(self: unknown, args: unknown[]): unknown {
    const { timeline, runner } = this;
    const { recorder } = timeline;
    if (timeline.mode === 'disposed') return runner[UPDATE_CALLER](self, args);
    timeline.checkIdle('The looped function');
    if (timeline.paused) return timeline.tickPaused();
    if (recorder.isEmpty) this.storeFirstFrame();
    if (timeline.paused) return undefined;

    runner.self = self;
    this.args = args;
    this.thrownByHook = undefined;
    const outcome = runner.runFrame(this, recorder);
    try {
      if (!outcome.fault) this.endFrame(true);
    } catch (error) {
      outcome.fault = { error };
    }
    const failure = outcome.thrown ?? outcome.fault ?? this.thrownByHook;
    if (failure) throw failure.error;
    return outcome.result;
  }

  /** Frame 0 is the state before the first update. It has just been scanned, so that update needs no other scan. */
  private storeFirstFrame(): void {
    this.runner.storeWithoutUpdate(this.timeline.recorder, this.start(realNow()));
    this.endFrame(false);
    this.hasBegun = true;
  }

  private endFrame(endsTick: boolean): void {
    const { timeline } = this;
    const { isStopped, branch } = timeline.recorder;
    try {
      if (!isStopped && this.breakpoints.check(branch.tip)) timeline.pause();
    } finally {
      timeline.frameEnded(endsTick);
    }
  }

  private renewGuard(): void {
    if (this.sinceScan.isSpoiled) this.sinceScan = this.timeline.guard();
  }
}
