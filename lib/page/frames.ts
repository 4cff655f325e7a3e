import type { Rewind } from 'tickback';
import { host, realNow } from '../base/host.js';
import type { Internals } from '../rewind/internals.js';
import type { Changes } from './changes.js';
import { adoptTimers } from './hooks/timers.js';
import { corrections, noteHeld } from './input/held.js';
import { syncListeners } from './input/listeners.js';
import { describeRecord, dispatchRecord, type EventRecord, recordOf } from './input/records.js';
import { hasLoop, type HostTick, runHostTick, workAt } from './schedule.js';
import type { PageState } from './state.js';
import type { Answers, CallbackContext, Turns } from './turns.js';

const HIDDEN_BEAT_MS = 100;
/** Steps that change nothing wait for the next frame. This many make one anyway. */
const MAX_STEPS = 1000;

/** Any restore may be the start of a branch, so their count names it. */
let restores = 0;

/**
 * Game code that runs ahead of the update that stores it, and inside that update in a replay. An event cannot wait,
 * or `preventDefault` would come too late. A one-off callback runs ahead to see whether it deserves a frame.
 * The names of these fields are stored in recordings.
 */
interface PendingInput {
  /** For people who read the frame's inputs. */
  what: string;
  serial: number;
  turn: { time: number; answers: Answers };
  event?: EventRecord;
  beat?: HostTick;
}

/** Makes the rewind's frames out of the page's animation frames, timers and events. */
export class Frames {
  private readonly rewind: Rewind;
  private readonly tick: (steps: PendingInput[], beat?: HostTick) => void;
  private readonly eventTurns = new WeakMap<Event, CallbackContext>();
  private steps: PendingInput[] = [];
  private hasNewSteps = false;
  private wasPaused = false;
  private request: number;
  private readonly interval: number;

  /** `prepare` runs before the game's code does, outside any update. */
  constructor(
    private readonly internals: Internals,
    private readonly state: PageState,
    private readonly turns: Turns,
    private readonly changes: Changes,
    private readonly prepare: () => void,
  ) {
    this.rewind = turns.rewind;
    this.tick = this.rewind.loop((steps: PendingInput[], beat?: HostTick) => this.update(steps, beat));
    const onAnimationFrame = (time: number): void => {
      this.request = host.requestAnimationFrame(onAnimationFrame);
      this.onHostTick({ timestamp: Math.max(state.time, turns.clock - Math.max(0, realNow() - time)) });
    };
    this.request = host.requestAnimationFrame(onAnimationFrame);
    this.interval = host.setInterval(() => document.hidden && this.onHostTick({}), HIDDEN_BEAT_MS);
  }

  stop(): void {
    host.cancelAnimationFrame(this.request);
    host.clearTimeout(this.interval);
  }

  /** Call it after each restore, since a seek and a resume may both come between two beats. */
  restored(): void {
    restores++;
    this.wasPaused = true;
    this.changes.forget();
    // The pause has taken what they wrote as outside writes, or the restore has undone it.
    if (this.rewind.paused) [this.steps, this.hasNewSteps] = [[], false];
  }

  /** Call it as an event sets out, since a script may dispatch one object many times. */
  expect(event: Event): void {
    this.eventTurns.delete(event);
  }

  /** Runs one listener of a live event. All the listeners of an event share a step. */
  deliver<T>(event: Event, listen: () => T): T | undefined {
    let turn = this.eventTurns.get(event);
    if (!turn) {
      this.begin();
      if (!hasLoop(this.state.animationFrames.values()) && !hasLoop(this.state.timers.values())) this.storeIfChanged();
      this.storeOutsideWrites();
      if (this.rewind.paused) return undefined;
      const step = this.addStep({ event: recordOf(event) });
      this.eventTurns.set(event, (turn = { ...step.turn, reads: 0 }));
      Object.defineProperty(event, 'timeStamp', { value: turn.time, configurable: true });
      this.count(step);
    }
    return this.turns.run(turn, listen);
  }

  private onHostTick(beat: HostTick): void {
    const { rewind, state, turns } = this;
    if (rewind.paused) {
      this.wasPaused = true;
      this.prepare();
      return this.tick([]);
    }
    this.begin();
    if (rewind.paused) return;
    // Also after a pause that came and went between two beats.
    adoptTimers(turns.clock);
    const events = corrections(state.held, this.wasPaused);
    this.wasPaused = false;
    if (events.length > 0 || workAt(state, beat, turns.clock) !== 'none') this.storeOutsideWrites();
    if (rewind.paused) return;
    for (const event of events) this.runStep(this.addStep({ event }));

    const work = workAt(state, beat, turns.clock);
    if (work === 'loop') return this.store(beat);
    if (work === 'once') this.runStep(this.addStep({ beat }));
    this.storeIfChanged();
  }

  /** Frame 0 waits for the first beat or event, so that it has the roots that were added just after `attach`. */
  private begin(): void {
    if (!this.hasNewSteps) this.prepare();
    if (this.rewind.frame < 0) this.rewind.record();
  }

  private addStep(cause: Pick<PendingInput, 'event' | 'beat'>): PendingInput {
    const { state } = this;
    this.rewind.beginUpdate();
    if (!hasLoop(state.animationFrames.values())) this.changes.watch();
    const what = cause.event ? describeRecord(cause.event) : 'callbacks';
    const step = { what, serial: state.steps, turn: { time: this.turns.clock, answers: {} }, ...cause };
    this.steps.push(step);
    this.hasNewSteps = true;
    return step;
  }

  /**
   * Steps that changed nothing can wait long for a frame. What a download writes meanwhile must not count as their
   * work, which a replay would have to repeat.
   */
  private storeOutsideWrites(): void {
    if (this.steps.length === 0 || this.hasNewSteps || !this.changes.any()) return;
    this.internals.storeOutsideWrites();
    this.store(undefined);
  }

  private count({ serial, event }: PendingInput): void {
    this.state.steps = serial + 1;
    if (event) noteHeld(this.state.held, event);
  }

  private runStep(step: PendingInput): void {
    const { turn, event, beat } = step;
    this.count(step);
    this.turns.run({ ...turn, reads: 0 }, () => {
      if (event) dispatchRecord(event, turn.time);
      if (beat) runHostTick(this.state, this.turns, beat, turn.time, turn.time);
    });
  }

  private storeIfChanged(): void {
    if (!this.hasNewSteps) return;
    this.hasNewSteps = false;
    if (this.turns.failure || this.steps.length >= MAX_STEPS || this.changes.any()) this.store(undefined);
  }

  private store(beat: HostTick | undefined): void {
    const { steps } = this;
    this.steps = [];
    this.hasNewSteps = false;
    if (beat) this.changes.forget();
    try {
      this.tick(steps, beat);
    } catch (error) {
      // The game's own errors were reported as they happened.
      if (error !== this.turns.failure?.error) throw error;
    } finally {
      this.turns.failure = undefined;
    }
  }

  private update(steps: PendingInput[], beat: HostTick | undefined): void {
    const { state, turns } = this;
    const now = turns.clock;
    if (this.rewind.replaying) {
      turns.failure = undefined;
      syncListeners();
      // A pause stores the writes so far as outside writes. The count is among them, so those steps do not run twice.
      for (const step of steps) if (step.serial >= state.steps) this.runStep(step);
    }
    if (beat) runHostTick(state, turns, beat, steps.at(-1)?.turn.time ?? state.time, now);
    state.time = now;
    if (!this.rewind.replaying) state.branch = restores;
    const { failure } = turns;
    if (this.rewind.replaying) turns.failure = undefined;
    if (failure) throw failure.error;
  }
}
