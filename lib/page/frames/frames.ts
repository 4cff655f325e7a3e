import type { Rewind } from 'tickback';
import type { Internals } from '../../rewind/internals.js';
import { corrections } from '../input/held.js';
import { describeRecord, eventOf, recordOf, targetOf } from '../input/records.js';
import { MIN_FRAME_MS } from '../log/format.js';
import { type EventReceiver, hasStarted, noteStarted, page } from '../page.js';
import type { PageState } from '../state.js';
import { firstDue, hasLoop, isLoop, type Pending, type Timer } from '../turns/callbacks.js';
import type { Changes } from './changes.js';
import { OpenFrame } from './open-frame.js';
import { SetUpCheck } from './set-up-check.js';
import { nameOf, type StepRunner } from './step-runner.js';
import { type AnimationBeat, type Beat, describeBeat, type Step } from './steps.js';

/** The microtasks of loops and pointer moves are checked in one turn of so many. A prime, so each callback has its turn. */
const CHECK_EVERY = 31;

/** Any restore may be the start of a branch, so their count names it. */
let restores = 0;

export interface FrameHooks {
  /** Runs before the game's code does, outside any update, and in each animation frame of a pause. */
  prepare(): void;
  /** Must call `runFrame`, which runs a frame of a replay. */
  replay(runFrame: () => void, steps: readonly Step[]): void;
  /** `after` describes the turn whose microtasks have changed the game. */
  onMicrotaskWrite(after: string): void;
}

/** Makes the rewind's frames out of the page's turns. */
export class Frames implements EventReceiver {
  /** Whether input may have been kept from the game since its last turn. */
  wasPaused = false;
  private readonly tick: Frames['update'];
  private readonly open: OpenFrame;
  /** All the listeners of an event share a step. */
  private readonly eventSteps = new WeakMap<Event, Step>();
  private routineTurns = 0;

  constructor(
    private readonly rewind: Rewind,
    private readonly internals: Internals,
    private readonly state: PageState,
    private readonly runner: StepRunner,
    private readonly changes: Changes,
    private readonly hooks: FrameHooks,
  ) {
    this.open = new OpenFrame(internals, changes);
    this.tick = rewind.loop((...args: Parameters<Frames['update']>) => this.update(...args));
  }

  /** Call it after each restore, since a seek and a resume may both come between two turns. */
  restored(): void {
    restores++;
    this.wasPaused = true;
    if (!this.rewind.paused) return;
    // The pause has stored what the steps wrote as outside writes, or the restore has undone it.
    this.open.take();
    this.runner.turns.failure = undefined;
  }

  runTimer(timer: Timer): void {
    const { rewind, runner, state } = this;
    const beat = { due: timer.due };
    if (rewind.frame < 0 && !isLoop(timer)) {
      // It may be the game's start-up. Before frame 0, no resume can run it a second time.
      runner.runBeat(beat, state.time, page.recorder.time);
      runner.turns.failure = undefined;
      return;
    }
    const isMainLoop = isLoop(timer) && (document.hidden || !hasLoop(state.animationFrames));
    this.runCallback(timer, beat, isMainLoop && page.recorder.time - state.time >= MIN_FRAME_MS);
  }

  runAnimationCallback(pending: Pending, timestamp: number, isLast: boolean): void {
    const beat: AnimationBeat = { timestamp, name: nameOf(pending) };
    const endsFrame = isLast && isLoop(pending);
    if (endsFrame) beat.nextDue = firstDue(this.state, Infinity)?.[1].due;
    this.runCallback(pending, beat, endsFrame);
  }

  endRendering(): void {
    const { rewind, state } = this;
    this.changes.renewBudget();
    if (rewind.paused) {
      this.wasPaused = true;
      this.hooks.prepare();
      return this.tick([]);
    }
    if (rewind.frame >= 0 || !firstDue(state, page.recorder.clock())) this.begin();
    this.storeIfChanged();
  }

  /** Call it before a turn that is no step, such as a download's. */
  expectOutsideWrites(): void {
    this.internals.expectOutsideWrites();
  }

  expect(event: Event): void {
    this.eventSteps.delete(event);
  }

  deliver<T>(event: Event, listen: () => T): T | undefined {
    const { state, runner } = this;
    const isLoopless = !hasLoop(state.animationFrames);
    let step = this.eventSteps.get(event);
    if (step && step === this.open.steps.at(-1)) this.open.findOutsideWrites();
    if (!step) {
      // The log has begun this event's turn, which is no part of the frame before it.
      if (isLoopless && !hasLoop(state.timers)) this.storeIfChanged(page.recorder.turn - 1);
      step = this.addStep({ event: recordOf(event) }, isLoopless);
      if (!step) return undefined;
      this.eventSteps.set(event, step);
      Object.defineProperty(event, 'timeStamp', { value: step.turn.time, configurable: true });
      runner.count(step);
    }
    const setUp = new SetUpCheck(state);
    const result = this.internals.runEarly(step.turn, () => runner.turns.run(undefined, listen));
    if (setUp.addedCanvas) this.open.skipInReplay(true);
    const isRoutine = event.type.endsWith('move');
    this.open.endTurn(false, isLoopless, isRoutine);
    if (setUp.requestedCallback || (isLoopless && this.open.deservesFrame)) noteStarted();
    // After a script's dispatch, the rest of that script runs before the microtasks do.
    if (event.isTrusted && this.isCheckDue(isRoutine)) this.checkMicrotasks(`a ${event.type} listener`);
    return result;
  }

  deliverInTurn<T>(listen: () => T): T | undefined {
    return this.runner.turns.run(undefined, listen);
  }

  private runCallback(pending: Pending, beat: Beat, endsFrame: boolean): void {
    if (endsFrame) return this.runLastTurn(beat);
    const { state, open } = this;
    const mustScan = !isLoop(pending) && !hasLoop(state.animationFrames);
    const step = this.addStep({ beat }, mustScan);
    if (!step) return;
    const wasStarted = hasStarted();
    const isInStartUp = !wasStarted || page.startUpCallbacks.has(pending.callback);
    const setUp = isLoop(pending) ? undefined : new SetUpCheck(state, isInStartUp);
    this.runner.runStep(step);
    if (setUp?.isStartUp) open.skipInReplay(wasStarted || this.runner.turns.failure !== undefined);
    else if (setUp?.addedCanvas) open.skipInReplay(true);
    open.endTurn(isLoop(pending), mustScan);
    if (this.isCheckDue(isLoop(pending))) this.checkMicrotasks(describeBeat(beat));
  }

  /** Its microtasks run after the frame is stored, so their writes are the next frame's outside writes. */
  private runLastTurn(beat: Beat): void {
    this.begin();
    if (this.rewind.paused) return;
    this.open.storeOutsideWrites();
    this.store(beat);
    if (!this.isCheckDue(true)) return;
    this.open.endTurn(true, false);
    this.checkMicrotasks(describeBeat(beat));
  }

  private checkMicrotasks(after: string): void {
    this.open.checkMicrotasks(() => this.hooks.onMicrotaskWrite(after));
  }

  private isCheckDue(isRoutine: boolean): boolean {
    return !isRoutine || this.routineTurns++ % CHECK_EVERY === 0;
  }

  /** Frame 0 waits for the first turn, so that it has the roots that were added just after `attach`. */
  private begin(): void {
    if (!this.open.hasNewSteps) this.hooks.prepare();
    if (this.rewind.frame < 0) this.rewind.record();
  }

  /** Tells the game of the keys and buttons that were pressed or released while it could not hear. */
  correctHeldKeys(): void {
    const { recorder } = page;
    const events = corrections(this.state.held, this.wasPaused);
    this.wasPaused = false;
    for (const event of events) {
      const isLoopless = !hasLoop(this.state.animationFrames);
      recorder.events.log(eventOf(event, 0), targetOf(event.target));
      recorder.enter();
      const step = this.addStep({ event }, isLoopless);
      if (!step) return;
      this.runner.runStep(step);
      this.open.endTurn(false, isLoopless);
    }
  }

  /** Returns undefined if the game is paused, as by a breakpoint on frame 0. */
  private addStep(cause: Pick<Step, 'event' | 'beat'>, mustScan: boolean): Step | undefined {
    const { rewind, open } = this;
    this.begin();
    if (rewind.paused) return undefined;
    open.storeOutsideWrites();
    this.internals.beginUpdate(() => open.steps.length > 0 && this.store(undefined));
    if (mustScan && open.steps.length === 0) this.changes.mark(true);
    const what = cause.event ? describeRecord(cause.event) : describeBeat(cause.beat!);
    const step = { what, serial: this.state.steps, turn: { time: page.recorder.time, answers: {} }, ...cause };
    open.add(step);
    return step;
  }

  private storeIfChanged(lastTurn?: number): void {
    const { open } = this;
    if (!open.hasNewSteps || this.rewind.paused) return;
    open.storeOutsideWrites();
    open.hasNewSteps = false;
    if (open.deservesFrame || this.runner.turns.failure) this.store(undefined, lastTurn);
  }

  private store(beat: Beat | undefined, lastTurn = page.recorder.turn): void {
    const { turns } = this.runner;
    try {
      this.tick(this.open.take(), beat, page.recorder.time, lastTurn);
    } catch (error) {
      // The game's own errors were reported as they happened.
      if (error !== turns.failure?.error) throw error;
    } finally {
      turns.failure = undefined;
    }
  }

  /** The first release passed no time and no turn. */
  private update(steps: Step[], beat?: Beat, time?: number, turn?: number, isMadeUp = false): void {
    const { state, runner } = this;
    const { turns } = runner;
    const now = time ?? this.internals.clock.performanceOrigin + this.rewind.now();
    if (this.rewind.replaying) {
      turns.failure = undefined;
      this.hooks.replay(() => runner[isMadeUp ? 'runMadeUpFrame' : 'replayFrame'](steps, beat, now), steps);
    } else {
      if (beat) runner.runBeat(beat, now, now);
      state.branch = restores;
      state.stored &&= undefined;
    }
    state.time = now;
    state.turn = turn ?? state.turn;
    const { failure } = turns;
    if (this.rewind.replaying) turns.failure = undefined;
    if (failure) throw failure.error;
  }
}
