import type { Internals } from '../../rewind/internals.js';
import { noteHeld } from '../input/held.js';
import { syncListeners } from '../input/listeners.js';
import { dispatchRecord } from '../input/records.js';
import { noteStarted } from '../page.js';
import type { PageState } from '../state.js';
import { call, callTimer, firstDue, isLoop, type Pending, takeTimer } from '../turns/callbacks.js';
import { runBatch, runBatchTurn } from './batches.js';
import type { AnimationBeat, Beat, Step, TimerBeat } from './steps.js';
import type { Turns } from './turns.js';

/** Runs the game's code that a step or a beat stands for, in the same way live and in a replay. */
export class StepRunner {
  constructor(
    readonly turns: Turns,
    private readonly internals: Internals,
    private readonly state: PageState,
  ) {}

  /** The count is in the state. So when a step's writes are stored as outside writes, a replay knows to skip the step. */
  count({ serial, event }: Step): void {
    this.state.steps = serial + 1;
    if (event) noteHeld(this.state.held, event);
  }

  runStep(step: Step): void {
    const { turn, event, beat } = step;
    const { state, turns } = this;
    this.count(step);
    this.internals.runEarly(turn, () => {
      const isFirstRelease = (turns.hasLoggedRandom = turn.draws === undefined);
      if (beat) return this.runBeat(beat, turn.time, turn.time);
      const dispatch = (): void => dispatchRecord(event!, turn.time);
      if (isFirstRelease) runBatchTurn(state, turns, turn.time, dispatch);
      else turns.run(turn.time, dispatch);
    });
    turns.hasLoggedRandom = false;
  }

  /** `earliest` is the time of the turn before. */
  runBeat(beat: Beat, earliest: number, now: number): void {
    if ('due' in beat) return this.runTimer(beat, now);
    if ('name' in beat) return this.runAnimationCallback(beat, now);
    runBatch(this.state, this.turns, beat, earliest, now);
  }

  /** Runs a recorded frame again, with any callbacks that changed code has requested and the recording lacks. */
  replayFrame(steps: Step[], beat: Beat | undefined, now: number, runStep = this.runStep.bind(this)): void {
    const { state } = this;
    syncListeners();
    const toRun = steps.filter(({ serial }) => serial >= state.steps);
    // Outside writes that take the place of steps may hold requests for the next animation frame.
    const requested = toRun.length === steps.length ? [...state.animationFrames] : [];
    for (const step of toRun) runStep(step);
    if (!beat) return;
    if ('name' in beat) this.runTimersBefore(beat.nextDue ?? now, now);
    this.runBeat(beat, steps.at(-1)?.turn.time ?? state.time, now);
    if (!('name' in beat)) return;
    for (const [id, pending] of requested) this.callAnimation(id, pending, beat.timestamp, now);
  }

  /** Runs a frame that a search has made up. Its turns never ran ahead of it, so they draw and ask as the update does. */
  runMadeUpFrame(steps: Step[], beat: Beat | undefined, now: number): void {
    const { state, turns } = this;
    // No log leads to this state.
    state.run = 0;
    state.stored ??= new Map();
    this.replayFrame(steps, beat, now, (step) => {
      const { turn, event } = step;
      this.count(step);
      if (step.beat) this.runBeat(step.beat, turn.time, turn.time);
      else turns.run(turn.time, () => dispatchRecord(event!, turn.time));
      this.runMicrotasks();
    });
    this.runMicrotasks();
  }

  /** Those of `queueMicrotask` are in the state. A promise's are not. */
  private runMicrotasks(): void {
    const { microtasks } = this.state;
    for (const microtask of microtasks ?? []) {
      microtasks!.delete(microtask);
      this.turns.run(undefined, microtask.callback);
    }
  }

  private runTimer({ due }: TimerBeat, now: number): void {
    this.runTimersBefore(due, now);
    const [id] = firstDue(this.state, due) ?? [];
    if (id !== undefined) this.callTimer(id, now);
  }

  /** Timers run in the order of their times, so there are none unless a replay has set timers that the recording lacks. */
  private runTimersBefore(time: number, now: number): void {
    const end = Math.min(time, now);
    for (let next; (next = firstDue(this.state, end)) && next[1].due < end;) this.callTimer(next[0], now);
  }

  private callTimer(id: number, now: number): void {
    const timer = this.state.timers.get(id)!;
    takeTimer(this.state, id, now);
    this.runTurn(timer, now, () => callTimer(timer));
  }

  private runAnimationCallback({ name, timestamp }: AnimationBeat, now: number): void {
    for (const [id, pending] of this.state.animationFrames)
      if (nameOf(pending) === name) return this.callAnimation(id, pending, timestamp, now);
  }

  private callAnimation(id: number, pending: Pending, timestamp: number, now: number): void {
    if (this.state.animationFrames.delete(id)) this.runTurn(pending, now, () => call(pending, [timestamp]));
  }

  private runTurn(pending: Pending, time: number, action: () => void): void {
    if (isLoop(pending)) noteStarted();
    this.turns.run(time, action);
  }
}

export function nameOf({ callback }: Pending): string {
  return typeof callback.name === 'string' ? callback.name : '';
}
