// A browser runs microtasks only when the script's stack is empty. So each of the page's callbacks needs a call of its
// own from the browser: a real timer for each timer, and a real animation callback for each animation callback.
import { host } from '../../base/host.js';
import { type Callbacks, firstDue, type Pending, type Timer } from './callbacks.js';

/** A hidden page gets no animation frames, so `endRendering` is called this often instead. */
const HIDDEN_INTERVAL_MS = 100;
/** Keeps a rounding error from adding a millisecond to a delay. */
const ROUNDING_MS = 1e-6;

/** Runs the turns that the scheduler picks. It must take each callback out of the table as it runs it. */
export interface TurnRunner {
  /** The page's time. */
  clock(): number;
  /** Called before a timer or an animation frame. False withholds it, as in a pause. */
  isReady(): boolean;
  isHidden(): boolean;
  runTimer(id: number, timer: Timer): void;
  /** `realTime` is the browser's timestamp of the animation frame. */
  startRendering(realTime: number): void;
  runAnimationCallback(id: number, pending: Pending, isLast: boolean): void;
  /** Called once for each animation frame, after all its callbacks and their microtasks, also if they were withheld. */
  endRendering(): void;
}

/** Decides when each pending callback runs. */
export class Scheduler {
  /** By the timer's id, the real timer that fires when it is due. */
  private readonly realTimers = new Map<number, number>();
  /** The real animation callbacks that are requested for the next animation frame, and those left in this one. */
  private requested: number[] = [];
  private left: number[] = [];
  /** The ids of this animation frame's callbacks that have yet to run, the next one last. */
  private batch: number[] = [];

  constructor(
    private readonly callbacks: Callbacks,
    private readonly runner: TurnRunner,
  ) {
    this.requestAnimationCallbacks();
    host.setInterval(() => runner.isHidden() && this.onHiddenInterval(), HIDDEN_INTERVAL_MS);
  }

  /** Call it when a callback has been put into the table, or cancelled. */
  callbackChanged(id: number): void {
    this.scheduleTimer(id);
    this.requestAnimationCallbacks();
  }

  /** Call it when the table has been replaced, as by a restore. Its timers are scheduled from the next animation frame. */
  reset(): void {
    for (const handle of this.realTimers.values()) host.clearTimeout(handle);
    this.realTimers.clear();
    this.batch = [];
    this.requestAnimationCallbacks();
  }

  /** Schedules whatever in the table has no real timer or request yet. */
  scheduleAll(): void {
    for (const id of this.callbacks.timers.keys()) if (!this.realTimers.has(id)) this.scheduleTimer(id);
    this.requestAnimationCallbacks();
  }

  private scheduleTimer(id: number): void {
    host.clearTimeout(this.realTimers.get(id));
    this.realTimers.delete(id);
    const timer = this.callbacks.timers.get(id);
    if (!timer) return;
    const delay = Math.ceil(timer.due - this.runner.clock() - ROUNDING_MS);
    this.realTimers.set(
      id,
      host.setTimeout(() => this.onTimer(id), Math.max(0, delay)),
    );
  }

  /** One for each of the page's callbacks, and one to end the animation frame. */
  private requestAnimationCallbacks(): void {
    while (this.requested.length <= this.callbacks.animationFrames.size)
      this.requested.push(host.requestAnimationFrame(this.onAnimationCallback));
  }

  /** Runs the timer that is due first, which after a pause need not be the one whose real timer this is. */
  private onTimer(id: number): void {
    const { callbacks, runner } = this;
    this.realTimers.delete(id);
    if (!runner.isReady()) return;
    const due = firstDue(callbacks, runner.clock());
    try {
      if (due) runner.runTimer(...due);
    } finally {
      if (due) this.scheduleTimer(due[0]);
      if (due?.[0] !== id) this.scheduleTimer(id);
    }
  }

  private readonly onAnimationCallback = (realTime: number): void => {
    const { runner } = this;
    const isFirst = this.left.length === 0;
    if (isFirst) [this.left, this.requested] = [this.requested.reverse(), []];
    this.left.pop();
    this.requestAnimationCallbacks();
    if (isFirst && runner.isReady()) this.startRendering(realTime);
    if (this.left.length === 0) return runner.endRendering();
    if (!this.hasNext()) return;
    const id = this.batch.pop()!;
    runner.runAnimationCallback(id, this.callbacks.animationFrames.get(id)!, !this.hasNext());
  };

  /** A callback that is requested from now on belongs to the next animation frame. */
  private startRendering(realTime: number): void {
    this.runner.startRendering(realTime);
    this.scheduleAll();
    this.batch = [...this.callbacks.animationFrames.keys()].slice(0, this.left.length).reverse();
  }

  /** Drops the callbacks that have been cancelled since the animation frame began. */
  private hasNext(): boolean {
    const { batch, callbacks } = this;
    while (batch.length > 0 && !callbacks.animationFrames.has(batch.at(-1)!)) batch.pop();
    return batch.length > 0;
  }

  private onHiddenInterval(): void {
    if (this.runner.isReady()) this.scheduleAll();
    this.runner.endRendering();
  }
}
