import type { Rewind } from 'tickback';
import { realNow } from '../../base/host.js';
import type { Internals } from '../../rewind/internals.js';
import { adoptTimers } from '../hooks/timers.js';
import { corrections } from '../input/held.js';
import { describeRecord, recordOf } from '../input/records.js';
import { type EventReceiver, hasStarted, noteStarted, page } from '../page.js';
import type { PageState } from '../state.js';
import { firstDue, hasLoop, isLoop, type Pending, type Timer } from '../turns/callbacks.js';
import type { TurnRunner } from '../turns/scheduler.js';
import type { Turn } from '../turns/turns.js';
import type { Changes } from './changes.js';
import { OpenFrame } from './open-frame.js';
import { SetUpCheck } from './set-up-check.js';
import { nameOf, type StepRunner } from './step-runner.js';
import { type AnimationBeat, type Beat, describeBeat, type Step } from './steps.js';

/** A loop of timers gets a frame for each turn, but no more often than this. */
const MIN_FRAME_MS = 8;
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
export class Frames implements TurnRunner, EventReceiver {
  private readonly tick: (steps: Step[], beat?: Beat) => void;
  private readonly open: OpenFrame;
  /** All the listeners of an event share a step. */
  private readonly eventSteps = new WeakMap<Event, { step: Step; turn: Turn }>();
  private wasPaused = false;
  private timestamp = 0;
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
    this.tick = rewind.loop((steps: Step[], beat?: Beat) => this.update(steps, beat));
  }

  /** Call it after each restore, since a seek and a resume may both come between two turns. */
  restored(): void {
    restores++;
    this.wasPaused = true;
    if (!this.rewind.paused) return;
    // The pause has stored what the steps wrote as outside writes, or the restore has undone it.
    this.open.take();
    this.runner.outside.failure = undefined;
  }

  clock(): number {
    return this.runner.turns.time;
  }

  isReady(): boolean {
    if (this.rewind.paused) this.wasPaused = true;
    else adoptTimers(this.clock());
    return !this.rewind.paused;
  }

  runTimer(timer: Timer): void {
    const { rewind, runner, state } = this;
    const beat = { due: timer.due };
    if (rewind.frame < 0 && !isLoop(timer)) {
      // It may be the game's start-up. Before frame 0, no resume can run it a second time.
      runner.runBeat(beat, state.time, this.clock());
      runner.outside.failure = undefined;
      return;
    }
    this.correctHeldKeys();
    const isMainLoop = isLoop(timer) && (document.hidden || !hasLoop(state.animationFrames));
    this.runCallback(timer, beat, isMainLoop && this.clock() - state.time >= MIN_FRAME_MS);
  }

  startRendering(realTime: number): void {
    this.timestamp = Math.max(this.state.time, this.clock() - Math.max(0, realNow() - realTime));
    this.correctHeldKeys();
  }

  runAnimationCallback(pending: Pending, isLast: boolean): void {
    const beat: AnimationBeat = { timestamp: this.timestamp, name: nameOf(pending) };
    const endsFrame = isLast && isLoop(pending);
    if (endsFrame) beat.nextDue = firstDue(this.state, Infinity)?.[1].due;
    this.runCallback(pending, beat, endsFrame);
  }

  endRendering(): void {
    const { rewind, state } = this;
    this.changes.renewBudget();
    if (rewind.paused) {
      this.hooks.prepare();
      return this.tick([]);
    }
    if (rewind.frame >= 0 || !firstDue(state, this.clock())) this.begin();
    this.storeIfChanged();
  }

  expect(event: Event): void {
    this.eventSteps.delete(event);
  }

  deliver<T>(event: Event, listen: () => T): T | undefined {
    const { state, runner } = this;
    const isLoopless = !hasLoop(state.animationFrames);
    let current = this.eventSteps.get(event);
    if (current && current.step === this.open.steps.at(-1)) this.open.findOutsideWrites();
    if (!current) {
      if (isLoopless && !hasLoop(state.timers)) this.storeIfChanged();
      const step = this.addStep({ event: recordOf(event) }, isLoopless);
      if (!step) return undefined;
      this.eventSteps.set(event, (current = { step, turn: { time: step.turn.time, reads: 0 } }));
      Object.defineProperty(event, 'timeStamp', { value: step.turn.time, configurable: true });
      runner.count(step);
    }
    const { step, turn } = current;
    const setUp = new SetUpCheck(state);
    const result = this.internals.runEarly(step.turn, () => runner.turns.run(turn, () => runner.runListener(listen)));
    if (setUp.addedCanvas) this.open.skipInReplay(true);
    this.open.endTurn(false, isLoopless);
    if (setUp.requestedCallback || (isLoopless && this.open.deservesFrame)) noteStarted();
    // After a script's dispatch, the rest of that script runs before the microtasks do.
    if (event.isTrusted && this.isCheckDue(event.type.endsWith('move')))
      this.checkMicrotasks(`a ${event.type} listener`);
    return result;
  }

  deliverInTurn<T>(listen: () => T): T | undefined {
    return this.runner.runListener(listen);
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
    if (setUp?.isStartUp) open.skipInReplay(wasStarted || this.runner.outside.failure !== undefined);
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
  private correctHeldKeys(): void {
    const events = corrections(this.state.held, this.wasPaused);
    this.wasPaused = false;
    for (const event of events) {
      const isLoopless = !hasLoop(this.state.animationFrames);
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
    rewind.beginUpdate();
    if (mustScan && open.steps.length === 0) this.changes.mark(true);
    const what = cause.event ? describeRecord(cause.event) : describeBeat(cause.beat!);
    const step = { what, serial: this.state.steps, turn: { time: this.clock(), answers: {} }, ...cause };
    open.add(step);
    return step;
  }

  private storeIfChanged(): void {
    const { open } = this;
    if (!open.hasNewSteps || this.rewind.paused) return;
    open.storeOutsideWrites();
    open.hasNewSteps = false;
    if (open.deservesFrame || this.runner.outside.failure) this.store(undefined);
  }

  private store(beat: Beat | undefined): void {
    const { outside } = this.runner;
    try {
      this.tick(this.open.take(), beat);
    } catch (error) {
      // The game's own errors were reported as they happened.
      if (error !== outside.failure?.error) throw error;
    } finally {
      outside.failure = undefined;
    }
  }

  private update(steps: Step[], beat: Beat | undefined): void {
    const { state, runner } = this;
    const { outside } = runner;
    const now = outside.clock();
    if (this.rewind.replaying) {
      outside.failure = undefined;
      this.hooks.replay(() => runner.replayFrame(steps, beat, now), steps);
    } else {
      if (beat) runner.runBeat(beat, now, now);
      state.branch = restores;
    }
    state.time = now;
    const { failure } = outside;
    if (this.rewind.replaying) outside.failure = undefined;
    if (failure) throw failure.error;
  }
}
