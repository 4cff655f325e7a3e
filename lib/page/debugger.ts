import type { Rewind } from 'tickback';
import { realDateNow, realNow } from '../base/host.js';
import type { Internals } from '../rewind/internals.js';
import type { Frames } from './frames/frames.js';
import { ReadHistory } from './frames/read-history.js';
import type { Turns } from './frames/turns.js';
import { adoptTimers } from './hooks/timers.js';
import { INPUT_TYPES, isInput } from './input/records.js';
import { type Json, Line } from './log/format.js';
import type { LogPosition } from './log/position.js';
import { isRepeating, isToolRunning, page } from './page.js';
import type { Debugger } from './record/types.js';
import type { Pending, Timer } from './turns/callbacks.js';

/** Puts the recorder on a rewind's clock and generator, and has it run its turns as that rewind's frames. */
export class RewindDebugger implements Debugger {
  holdsAnswers = false;
  readonly reads = new ReadHistory();
  readonly isRepeating = isRepeating;
  private readonly recorder = page.recorder;

  constructor(
    private readonly rewind: Rewind,
    private readonly rewindClock: Internals['clock'],
    private readonly turns: Turns,
    private readonly frames: Frames,
    private readonly position: LogPosition,
  ) {}

  /** Without a seed of its own, the rewind goes on with the page's random numbers. */
  plugIn(hasSeed: boolean): void {
    const { recorder, rewindClock } = this;
    const time = recorder.clock();
    // Whole numbers, so that their difference is exactly the recorder's.
    rewindClock.performanceOrigin = Math.floor(time);
    rewindClock.dateOrigin = Math.floor(time) + recorder.dateOffset;
    this.jumpTo(time);
    if (!hasSeed) ({ seed: rewindClock.seed, draws: rewindClock.draws } = recorder.generator);
    recorder.generator = rewindClock;
    recorder.debugger = this;
  }

  /** The page's time goes on from where it is, or else is the real time again. Timers keep the time that they had left. */
  unplug(keepsTime: boolean): void {
    const { recorder } = this;
    const time = recorder.clock();
    adoptTimers();
    recorder.debugger = undefined;
    recorder.clockOffset = time - realNow();
    if (!keepsTime && !recorder.player) {
      recorder.log.stop('tickback was detached');
      for (const timer of recorder.callbacks.timers.values()) timer.due -= recorder.clockOffset;
      recorder.clockOffset = 0;
      recorder.setTime(realNow());
      recorder.dateOffset = Math.round(realDateNow() - recorder.time);
    }
    recorder.scheduler.reset();
  }

  restored(): void {
    const { recorder, rewindClock } = this;
    recorder.dateOffset = rewindClock.dateOrigin - rewindClock.performanceOrigin;
    recorder.setTime(page.state.time);
    recorder.isOpen = false;
    recorder.scheduler.reset();
    this.reads.restart();
    this.position.restored();
    this.frames.restored();
  }

  clock(): number {
    return this.rewindClock.performanceOrigin + this.rewind.now();
  }

  random(): number {
    return this.turns.random();
  }

  ask<T>(name: string, read: () => T): T {
    return this.turns.ask(name, read);
  }

  holdsBack(item: string, value: string | null): boolean {
    if (!isRepeating()) return false;
    page.state.stored?.set(item, value);
    return true;
  }

  isPaused(): boolean {
    return this.rewind.paused;
  }

  /** What still happens in a pause, such as a resize, is a turn like any other. */
  isSuspended(): boolean {
    return isRepeating() || isToolRunning() || (this.rewind.paused && !this.recorder.isOpen);
  }

  isRunningTurn(): boolean {
    return this.turns.isRunning;
  }

  withholds(event: Event): boolean {
    if (isRepeating()) return true;
    const isWithheld = this.rewind.paused && INPUT_TYPES.has(event.type) && isInput(event);
    this.frames.wasPaused ||= isWithheld;
    return isWithheld;
  }

  beforeCallbacks(): void {
    if (this.recorder.player) return;
    adoptTimers();
    if (this.rewind.frame >= 0) this.frames.correctHeldKeys();
  }

  beforeTurn(time: number, kind: number, [type]: Json[]): void {
    const isOutsideFrames = kind === Line.Answer || (kind === Line.Event && !INPUT_TYPES.has(type as string));
    if (isOutsideFrames) this.recorder.muted(() => this.frames.expectOutsideWrites());
    this.position.beforeTurn(this.rewind.paused);
    if (this.recorder.player) this.jumpTo(time);
  }

  runTimer(timer: Timer): void {
    this.frames.runTimer(timer);
  }

  runAnimationCallback(pending: Pending, timestamp: number, isLast: boolean): void {
    this.frames.runAnimationCallback(pending, timestamp, isLast);
  }

  endRendering(): void {
    if (!this.rewind.paused) adoptTimers();
    this.frames.endRendering();
  }

  /** On a log, the clock moves only from turn to turn. */
  private jumpTo(time: number): void {
    const { rewindClock } = this;
    if (this.recorder.player) rewindClock.stop();
    rewindClock.jumpTo(Math.round((time - rewindClock.performanceOrigin) * 1000));
  }
}
