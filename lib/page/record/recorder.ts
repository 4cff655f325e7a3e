// Stands between the browser and the page. Every call into the page becomes a turn of the log.
import { realDateNow, realNow, realRandom } from '../../base/host.js';
import { freshSeed, randomAt } from '../../base/random.js';
import { type Header, type Json, Line, TICKS_PER_MS } from '../log/format.js';
import { LogWriter } from '../log/writer.js';
import { call, callTimer, createCallbacks, firstDue, type Pending, takeTimer, type Timer } from '../turns/callbacks.js';
import { afterMicrotasks } from '../turns/microtasks.js';
import { Scheduler, type TurnRunner } from '../turns/scheduler.js';
import { callingScript } from './addresses.js';
import { Check } from './check.js';
import { Events } from './events.js';
import { Reads } from './reads.js';
import { Requests } from './requests.js';
import { Secrets } from './secrets.js';
import type { Debugger, Generator, Player, TurnLog } from './types.js';

/** Time stands still in a turn, but moves on at every so many reads, so that a loop which waits for it ends. */
const STILL_READS = 256;

export class Recorder implements TurnLog, TurnRunner {
  readonly log = new LogWriter();
  readonly callbacks = createCallbacks();
  readonly scheduler: Scheduler = new Scheduler(this.callbacks, this);
  readonly check = new Check();
  readonly secrets = new Secrets();
  readonly reads: Reads = new Reads(this);
  readonly requests: Requests = new Requests(this);
  readonly events: Events = new Events(this, this.requests);
  /** `attach` puts its rewind's generator in this one's place. */
  generator: Generator = {
    seed: freshSeed(realRandom),
    draws: 0,
    random(): number {
      return randomAt(this.seed, this.draws++);
    },
  };
  /** What `performance.now` says. */
  time = rounded(realNow());
  /** `Date.now` less `performance.now`. */
  dateOffset = Math.round(realDateNow() - this.time);
  /** Counts the turns that have been logged. Turn 0 is the page's scripts, up to DOMContentLoaded. */
  turn = 0;
  /** A replay cannot hold the parser's scripts back, so no other turn runs until they all have. */
  hasStarted = false;
  /** The turn, or its microtasks, are running. */
  isOpen = false;
  /** The turn is not the game's, but a console's or an extension's. A replay will not have it. */
  isForeign = false;
  /** How often the callback that is running has read the clock. */
  clockReads = 0;
  /** Counts the unseen turns that were the game's. */
  unseenScripts = 0;
  /** Each is called with what was thrown. */
  crashListeners: ((error: unknown) => void)[] = [];
  /** What has been added to the real clock, to go on from a replay. */
  clockOffset = 0;
  debugger: Debugger | undefined;
  /** Set while the page runs on a log, in place of the browser's input. */
  player: Player | undefined;
  /** The page began on a tester's log, so its storage is in memory for good. */
  isGuest = false;
  private isMuted = false;
  private isClockStale = false;
  private timestamp = 0;
  private openings = 0;
  /** Those of the last line that began a turn. The next one stores its difference from them. */
  private logged = { time: this.time, draws: 0 };

  startFrom(header: Header): void {
    this.generator.seed = header.seed;
    this.dateOffset = header.dateOffset;
    this.setTime((this.logged.time = header.time / TICKS_PER_MS));
    this.log.write(header);
  }

  /** Every hook calls this first. False means that the code which is running is not to be logged. */
  touch(): boolean {
    if (this.isMuted || this.debugger?.isSuspended()) return false;
    if (this.isOpen) return true;
    if (this.hasStarted) this.beginUnseen(callingScript());
    else this.isClockStale = true;
    this.open();
    return true;
  }

  /** Whether a turn's own code is running. Unlike `touch`, it starts no turn. */
  isLogging(): boolean {
    return this.isOpen && !this.isMuted && !this.debugger?.isSuspended();
  }

  /** Runs `action` with nothing logged or, inside such an action, with logging on again. */
  muted<T>(action: () => T, isMuted = true): T {
    const outer = this.isMuted;
    this.isMuted = isMuted;
    try {
      return action();
    } finally {
      this.isMuted = outer;
    }
  }

  /** The real time, less the pauses. It is not logged, so the game must not see it. */
  clock(): number {
    return this.player ? this.time : rounded(this.debugger?.clock() ?? realNow() + this.clockOffset);
  }

  /** The time that a new timer counts from. */
  turnTime(): number {
    const isLogged = this.touch();
    if (!isLogged && !this.debugger?.isRunningTurn()) return this.clock();
    if (isLogged && this.isClockStale) this.time = this.readClock();
    return this.time;
  }

  now(): number {
    const time = this.turnTime();
    if (time !== this.time || ++this.clockReads % STILL_READS !== 0) return time;
    return (this.time = this.ask('performance.now', () => this.readClock()));
  }

  random(): number {
    if (this.touch()) return this.generator.random();
    return this.debugger?.random() ?? realRandom();
  }

  /** For an answer that a replay in place needs too. */
  ask<T>(name: string, read: () => T): T {
    return this.debugger ? this.debugger.ask(name, read) : read();
  }

  /** Logs a turn. Call `enter` for each of its callbacks. */
  begin(kind: number, details: Json[], time = Math.max(this.time, this.clock())): void {
    this.debugger?.beforeTurn(time, kind, details);
    this.time = time;
    this.log.write([kind, ...this.sinceLastTurn(), ...details]);
    this.logged = { time, draws: this.generator.draws };
    this.check.reset();
    this.turn++;
    this.isForeign = this.isClockStale = false;
    this.clockReads = 0;
  }

  /** Call it just before a callback or a listener of the turn runs. */
  enter(): void {
    this.clockReads = 0;
    this.open();
  }

  /** `script` is the file whose code runs. There is none for code that is not the game's. */
  beginUnseen(script: string | undefined): void {
    if (this.player) this.player.noticeUnseen(script);
    else this.begin(Line.Unseen, script ? [script] : []);
    this.isForeign = !script;
    if (script) this.unseenScripts++;
  }

  /** Tells the log that the next turn follows an earlier one. */
  rewindTo(turn: number): void {
    this.log.write([Line.Rewind, turn]);
    this.reads.forget();
  }

  /** The whole log, with the line that closes it. `lastTurn` is where the run ends, if that is not the newest turn. */
  text(lastTurn = this.turn): string {
    const end = this.log.stoppedBecause ? [Line.End] : [Line.End, ...this.sinceLastTurn(), lastTurn];
    return `${this.log.allPieces().join('')}${JSON.stringify(end)}\n`;
  }

  isReady(): boolean {
    return this.hasStarted && !this.player && !this.isPaused();
  }

  /** Whether an event that comes now is no part of the game's run. */
  ignores(event: Event): boolean {
    return this.isMuted || (this.debugger?.withholds(event) ?? false);
  }

  isPaused(): boolean {
    return this.debugger?.isPaused() ?? false;
  }

  isHidden(): boolean {
    return this.muted(() => document.hidden);
  }

  runTimer(id: number, timer: Timer, time?: number): void {
    this.muted(() => this.debugger?.beforeCallbacks());
    time ??= Math.max(this.time, this.clock());
    this.begin(Line.Timer, [ticks(time - timer.due)], time);
    this.enter();
    if (this.debugger) return this.muted(() => this.debugger!.runTimer(timer));
    takeTimer(this.callbacks, id, time);
    callTimer(timer);
  }

  startRendering(realTime: number): void {
    this.muted(() => this.debugger?.beforeCallbacks());
    if (this.callbacks.animationFrames.size === 0) return;
    const time = Math.max(this.time, this.clock());
    this.beginFrame(time, Math.max(this.timestamp, time - Math.max(0, realNow() - realTime)));
  }

  beginFrame(time: number, timestamp: number): void {
    // A replay of changed code runs the timers that it has gained, but must leave those that were late here too.
    const late = firstDue(this.callbacks, time);
    this.timestamp = rounded(Math.min(time, timestamp));
    this.begin(Line.Frame, [ticks(time - this.timestamp), ...(late ? [ticks(time - late[1].due)] : [])], time);
  }

  runAnimationCallback(id: number, pending: Pending, isLast: boolean): void {
    this.enter();
    if (this.debugger) return this.muted(() => this.debugger!.runAnimationCallback(pending, this.timestamp, isLast));
    this.callbacks.animationFrames.delete(id);
    call(pending, [this.timestamp]);
  }

  endRendering(): void {
    if (this.hasStarted && (!this.player || this.isPaused())) this.endFrame();
  }

  endFrame(): void {
    if (this.debugger) this.muted(() => this.debugger!.endRendering());
    this.requests.release();
  }

  /** Sets the clock, as after a restore. */
  setTime(time: number): void {
    this.time = this.timestamp = rounded(time);
  }

  /** The time of the last animation frame, which `document.timeline` shows. */
  frameTime(): number {
    return this.timestamp;
  }

  private readClock(): number {
    this.isClockStale = false;
    return Math.max(this.time, this.reads.read('time', () => ticks(this.clock())) / TICKS_PER_MS);
  }

  private sinceLastTurn(): number[] {
    const { logged } = this;
    return [ticks(this.time - logged.time), this.generator.draws - logged.draws, this.check.value()];
  }

  private open(): void {
    const opening = ++this.openings;
    this.isOpen = true;
    afterMicrotasks(() => (this.isOpen &&= opening !== this.openings));
  }
}

export function ticks(ms: number): number {
  return Math.round(ms * TICKS_PER_MS);
}

function rounded(ms: number): number {
  return ticks(ms) / TICKS_PER_MS;
}
