import { realDateNow, realNow } from '../base/host.js';
import { randomAt } from '../base/random.js';
import type { FrameView } from '../recording/frame-view.js';
import type { Notes } from '../timeline/notes.js';
import type { GameClock } from '../timeline/timeline.js';

/** Time stands still within an update. After this many reads it creeps, so that a loop which waits for it ends. */
const STILL_READS = 10_000;

/** The clock of `now()` and the generator of `random()`. Times are whole microseconds. */
export class Clock implements GameClock {
  dateOrigin: number = realDateNow();
  performanceOrigin: number = realNow();
  draws = 0;
  /** Set while an input's source is being read. A replay does not read the source, so its random draws must not count. */
  isReadingInput = false;
  private inputDraws = 0;
  /** The time when the clock last started or stopped, and the real time of that start. */
  private base = 0;
  private runningSince: number | undefined = this.performanceOrigin;
  /** The time of the update that is running. */
  private held: number | undefined;
  private reads = 0;

  constructor(public seed: number) {}

  random(): number {
    return randomAt(this.seed, this.isReadingInput ? --this.inputDraws : this.draws++);
  }

  now(): number {
    if (this.held === undefined || this.isReadingInput) return this.timeAt(realNow()) / 1000;
    return (this.held + Math.max(0, ++this.reads - STILL_READS)) / 1000;
  }

  timeAt(real: number): number {
    return this.runningSince === undefined ? this.base : this.base + Math.round((real - this.runningSince) * 1000);
  }

  hold(time: number): void {
    this.held = time;
    this.reads = 0;
  }

  release(): void {
    if (this.reads > STILL_READS)
      this.base += Math.max(0, this.held! + this.reads - STILL_READS - this.timeAt(realNow()));
    this.held = undefined;
  }

  /** Holds the clock at `time` for the length of `action`, which may itself be inside an update. */
  holding<T>(time: number, action: () => T): T {
    const { held, reads } = this;
    this.hold(time);
    try {
      return action();
    } finally {
      if (held === undefined && this.held !== undefined) this.release();
      this.held = held;
      this.reads = reads;
    }
  }

  stamp(notes: Notes): void {
    notes.seed = this.seed;
    notes.draws = this.draws;
    notes.dateOrigin = this.dateOrigin;
    notes.performanceOrigin = this.performanceOrigin;
  }

  jumpTo(time: number): void {
    this.base = time;
    this.runningSince &&= realNow();
  }

  stop(): void {
    this.base = this.timeAt(realNow());
    this.runningSince = undefined;
  }

  run(): void {
    this.runningSince ??= realNow();
  }

  rewindTo(view: FrameView): void {
    this.base = Number(view.note('time'));
    this.seed = Number(view.note('seed'));
    this.draws = Number(view.note('draws'));
    this.dateOrigin = Number(view.note('dateOrigin'));
    this.performanceOrigin = Number(view.note('performanceOrigin'));
  }
}
