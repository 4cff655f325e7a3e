import { A_FUNCTION, checkArgument } from '../base/check.js';
import { TickbackError, warn } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { realNow } from '../base/host.js';
import { hasShape } from '../store/format.js';
import type { Node } from '../store/node-reader.js';
import type { Guard } from '../timeline/guard.js';
import { pathOfNode } from '../timeline/node-path.js';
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
import type { RecordingCost, Spacing } from './spacing.js';

/** After one stored state in this many, a scan looks for outside writes, which the frames without state would lose. */
const CHECK_EVERY = 8;

/** Makes frames from the ticks of the game's own loop. It is the source of their inputs. */
export class LiveLoop implements InputSource {
  args: unknown[] = [];
  readonly globals: Sources | undefined;
  readonly hooksAfter = new Hooks();
  /** For tickback's own checks, whose time counts as recording. */
  readonly beforeTick = new Hooks();
  readonly breakpoints = new Breakpoints();
  private readonly timeline: Timeline;
  /** Taken at the last scan for outside writes. After a move or an edit, the next tick must scan in any case. */
  private sinceScan: Guard;
  /** Whether `beginUpdate` has made that scan for the next tick. */
  private hasBegun = false;
  /** Makes a frame of what has run since `beginUpdate`. */
  private endUpdate: (() => void) | undefined;
  /** The state is known to have changed since the last frame, other than by an update. */
  private mustScan = false;
  private hasWarnedOfWrites = false;
  /** What recording has taken since the last frame, in milliseconds. */
  private cost = 0;
  /** The first error of this tick's `afterUpdate` hooks. It is thrown once the frame is stored. */
  private thrownByHook: Thrown | undefined;
  /** Those of the last frame. */
  private readonly times = { time: -1, frameTime: -1 };

  constructor(
    private readonly runner: FrameRunner,
    readonly spacing: Spacing,
  ) {
    const timeline = (this.timeline = runner.timeline);
    this.globals = runner.globals;
    this.sinceScan = timeline.guard();
    timeline.beforeResume.add(() => {
      const view = timeline.view!;
      this.times.time = Number(view.note('time'));
      this.breakpoints.rewindTo(view);
    });
    timeline.beforeStoringState.add(() => this.endEarlyUpdate());
    timeline.roots.beforeChange.add(() => {
      if (!spacing.maySkip || timeline.mode !== 'live' || timeline.isReplaying) return;
      timeline.recorder.needsState = true;
      if (timeline.isBusy || runner.inputs.isEarly) return;
      timeline.storeState();
      this.mustScan = true;
    });
  }

  get recordingCost(): RecordingCost {
    const { cost, maySkip } = this.spacing;
    const cause = this.hasHooks() ? 'hooks' : this.breakpoints.readState ? 'breakpoint' : undefined;
    return maySkip && cause ? { ...cost, stateEvery: 1, cause } : cost;
  }

  /** Whether code has run for the next update already, so that the live objects are past the newest frame. */
  get isAhead(): boolean {
    return this.endUpdate !== undefined;
  }

  record(): void {
    const { timeline } = this;
    if (timeline.mode === 'disposed') return;
    timeline.checkIdle('record');
    if (timeline.paused) return timeline.tickPaused();
    if (!this.spacing.isAutomatic && this.spacing.every > 1 && !this.runner.update && !timeline.recorder.isEmpty) {
      const message =
        'With stateEvery, the frames between two stored states are made by running the update again. Wrap the update in rewind.loop(), in place of calling record().';
      throw new TickbackError('NO_LOOP', message);
    }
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

  /**
   * Takes in the outside writes now, so that what follows counts as the next update's own. The newest frame's state is
   * lost from here on, so it is stored now, unless `endUpdate` can make a frame of what follows when state is needed.
   */
  beginUpdate(endUpdate?: () => void): void {
    const { timeline } = this;
    if (timeline.paused || timeline.isBusy || timeline.recorder.isEmpty) return;
    const start = realNow();
    if (!endUpdate) timeline.storeState();
    this.scanOutside();
    this.hasBegun = true;
    this.endUpdate = endUpdate;
    this.cost += realNow() - start;
  }

  /** Stores the writes since the last frame as outside writes, also those made after `beginUpdate`. */
  storeOutsideWrites(): void {
    const { recorder } = this.timeline;
    const start = realNow();
    this.spacing.distrust('outside writes');
    if (recorder.branch.owesState) this.storeWithoutUpdate();
    else recorder.advance('outside');
    recorder.needsState = true;
    this.cost += realNow() - start;
  }

  /** Stores the state as it is, so that the next scan can tell what is written from here on. */
  expectOutsideWrites(): void {
    const { timeline, spacing } = this;
    if (spacing.every === 1 || timeline.mode !== 'live' || timeline.isBusy || timeline.recorder.isEmpty) return;
    this.endEarlyUpdate();
    const start = realNow();
    timeline.storeState();
    this.mustScan = true;
    spacing.noteOverhead(realNow() - start);
  }

  /** `tick` makes that scan itself. */
  readonly hasOutsideWrites = false;

  skipsState(): boolean {
    const { recorder, roots } = this.timeline;
    const { every } = this.spacing;
    if (every === 1 || (recorder.branch.ring.last + 1) % every === 0) return false;
    return !recorder.needsState && !this.breakpoints.readState && !roots.code?.hasNews;
  }

  start(realTime: number): { time: number; frameTime: number } {
    const { times } = this;
    const time = this.runner.clock.timeAt(realTime);
    times.frameTime = this.timeline.recorder.isEmpty ? -1 : Math.max(0, time - times.time);
    times.time = time;
    this.renewGuard();
    this.hasBegun = false;
    this.endUpdate = undefined;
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
    // Frame 0 is the state before the first update.
    if (recorder.isEmpty) this.storeWithoutUpdate();
    if (timeline.paused) return undefined;

    const start = realNow();
    this.beforeTick.run();
    this.scanOutside();
    runner.self = self;
    runner.hasTicked = true;
    this.args = args;
    this.thrownByHook = undefined;
    const outcome = runner.runFrame(this, recorder);
    this.noteCost(realNow() - start);
    try {
      if (!outcome.fault) this.endFrame(true);
    } catch (error) {
      outcome.fault = { error };
    }
    const failure = outcome.thrown ?? outcome.fault ?? this.thrownByHook;
    if (failure) throw failure.error;
    return outcome.result;
  }

  private scanOutside(): void {
    const { timeline, spacing } = this;
    const { recorder } = timeline;
    const isExpected = this.mustScan || this.sinceScan.isSpoiled;
    const isRoutine = !this.hasBegun && this.runner.options.outsideWrites && spacing.every === 1;
    this.mustScan = false;
    this.renewGuard();
    if (!spacing.maySkip) return isExpected || isRoutine ? recorder.advance('outside') : undefined;
    if (isExpected || (!this.hasBegun && timeline.roots.code?.hasNews)) return void recorder.findOutsideWrites();
    const isCheck = !this.hasBegun && this.isCheckDue;
    const written = isRoutine || isCheck ? recorder.findOutsideWrites() : 0;
    if (written !== 0) this.noteOutsideWrite(written);
  }

  private get isCheckDue(): boolean {
    const { every } = this.spacing;
    const { last } = this.timeline.recorder.branch.ring;
    return every > 1 && !this.hasWarnedOfWrites && last % (every * CHECK_EVERY) === every;
  }

  private noteOutsideWrite(handle: number): void {
    const { spacing } = this;
    if (spacing.isAutomatic) return spacing.distrust('outside writes');
    this.hasWarnedOfWrites = true;
    const { reader } = this.timeline.recorder.branch.tip;
    const what = hasShape(reader.dictionary.kind(handle)) && pathOfNode(reader, reader.value(handle) as Node);
    warn(
      `${what || 'The state'} was written between two updates. With stateEvery such a write is not recorded, and the frames around it cannot be shown. Queue it and pass it to the update as an argument or an input, or ignore that field, or set stateEvery to 1.`,
    );
  }

  /** Call it when the newest frame is about to get its state. */
  private endEarlyUpdate(): void {
    const { endUpdate, timeline } = this;
    if (!endUpdate) return;
    this.endUpdate = undefined;
    timeline.recorder.needsState = true;
    if (!this.runner.inputs.isEarly) return endUpdate();
    // The code that asks is a part of that update, so the frame cannot end here.
    this.storeWithoutUpdate();
    this.mustScan = true;
  }

  /** The state has just been scanned, so the next update needs no other scan. */
  private storeWithoutUpdate(): void {
    this.runner.storeWithoutUpdate(this.timeline.recorder, this.start(realNow()));
    this.mustScan = false;
    this.endFrame(false);
    this.hasBegun = true;
  }

  private noteCost(tickTime: number): void {
    const { notes, branch } = this.timeline.recorder;
    const cost = Math.max(0, this.cost + tickTime - notes.updateTime / 1000);
    this.spacing.noteFrame(cost, notes.frameTime / 1000, !branch.owesState);
    this.cost = 0;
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
