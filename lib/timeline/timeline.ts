import { Subject } from 'rxjs';
import { A_NUMBER, AN_INTEGER, checkArgument } from '../base/check.js';
import { TickbackError } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { Patch } from '../capture/restore/patch.js';
import { isSmall } from '../capture/restore/restore.js';
import type { FrameView } from '../recording/frame-view.js';
import { frameOutside } from '../store/cursor.js';
import { CONSTANTS, FIRST_NODE } from '../store/format.js';
import type { Branch } from './branch.js';
import { FrameRestorer, runAfterRestore } from './frame-restorer.js';
import type { Recorder } from './recorder.js';
import type { LoopPhase, Roots } from './roots.js';

export interface FrameEvent {
  frame: number;
  cause: 'record' | 'restore';
}

/** What stops in a pause and is rewound with the game: the clock and the generator. */
export interface GameClock {
  stop(): void;
  run(): void;
  rewindTo(view: FrameView): void;
}

/** The game's own code that is running, called by the rewind. Time cannot be moved from inside it. */
export type Activity = 'an update' | 'an afterUpdate hook' | 'a restore' | 'a replay';

/** Where in its history the game stands, and the moves from there. */
export class Timeline {
  readonly events = new Subject<FrameEvent>();
  /** These run when the game is about to go on from a restored frame. */
  readonly beforeResume = new Hooks();
  readonly restorer = new FrameRestorer();
  activity: Activity | undefined;
  paused = false;
  /** Frames a tick while playing back, and otherwise 0. */
  speed = 0;
  /** The next update must look for outside writes, even where that is switched off. */
  hasEdits = false;
  isDisposed = false;
  /** How often a pause or a seek has been asked for. One that changes nothing still outranks an earlier resume in steps. */
  halts = 0;
  /** A tool's work that the game waits for: it misses its ticks, but stays live. Any move or edit ends the wait. */
  waitsFor: object | undefined;
  /** A replay's result, which the live objects show until a seek drops it or a resume keeps it. */
  private rerun: Branch | undefined;
  /** The frame that was restored, if any has been since the game left live. */
  private restored: number | undefined;
  private pausesAfterFrame = false;
  private fraction = 0;

  constructor(
    readonly recorder: Recorder,
    readonly roots: Roots,
    private readonly ambient: GameClock,
  ) {}

  get frame(): number {
    return this.rerun?.ring.last ?? this.restored ?? this.recorder.branch.ring.last;
  }

  /** Whether the game must not update. */
  get isStill(): boolean {
    return this.paused || this.waitsFor !== undefined;
  }

  get loopPhase(): LoopPhase {
    if (this.activity === 'an update') return 'update';
    return this.activity === 'a replay' ? 'replay' : this.paused ? 'pause' : 'between';
  }

  /** The branch whose objects are live: a replay's while it runs or is shown. */
  get shownBranch(): Branch {
    return this.rerun ?? this.recorder.branch;
  }

  /** The frame that the live objects show, without moving any cursor. Undefined before the first frame. */
  get view(): FrameView | undefined {
    this.recorder.finishParts();
    const { branch, isEmpty } = this.recorder;
    if (this.rerun || this.restored === undefined) return isEmpty ? undefined : (this.rerun ?? branch).tip;
    return branch.playhead.at(this.restored);
  }

  pause(): void {
    if (this.activity === 'a replay') return;
    this.speed = 0;
    this.halts++;
    if (this.paused || this.isDisposed) return;
    if (this.activity || this.recorder.isScanning) this.pausesAfterFrame = true;
    else this.leaveLive();
  }

  seek(frame: number): void {
    this.checkIdle('seek');
    const { ring } = this.recorder.branch;
    if (!Number.isInteger(frame) || !ring.chunkAt(frame)) throw frameOutside(ring, frame);
    this.speed = 0;
    this.halts++;
    this.show(frame);
  }

  step(frames = 1): void {
    this.checkIdle('step');
    checkArgument('The number of frames to step', frames, AN_INTEGER);
    if (frames > 0 && (this.rerun || this.frame === this.recorder.branch.ring.last)) {
      this.resume();
      this.pausesAfterFrame = true;
    } else this.seek(this.nearest(this.frame + frames, frames));
  }

  play(speed = 1): void {
    this.checkIdle('play');
    checkArgument('The speed', speed, A_NUMBER);
    this.pause();
    this.speed = speed;
    this.fraction = 0;
  }

  /** The frame that a resume would start a new branch from, if it would. */
  get forkPoint(): number | undefined {
    const { recorder, restored } = this;
    return !this.rerun && (restored !== recorder.branch.ring.last || recorder.isStopped) ? restored : undefined;
  }

  /** `fork` is that branch, from a caller that has made it in steps. */
  resume(fork?: Branch): void {
    this.checkIdle('resume');
    this.waitsFor = undefined;
    this.pausesAfterFrame = false;
    if (!this.paused) return;
    const { recorder, restored, rerun, forkPoint } = this;
    if (rerun || restored !== undefined) this.beforeResume.run();
    let failure: TickbackError | undefined;
    if (rerun) recorder.switchTo(rerun, true);
    else if (forkPoint !== undefined) {
      recorder.switchTo(fork ?? recorder.branch.fork(forkPoint), forkPoint < recorder.branch.ring.last);
    } else if (restored !== undefined) failure = this.during('a restore', () => this.redoPendingWrites());
    this.roots.resume();
    this.restorer.reset();
    this.rerun = this.restored = undefined;
    this.paused = false;
    this.speed = 0;
    this.hasEdits = true;
    this.ambient.run();
    if (failure) throw failure;
  }

  /** One tick of the game's loop while it is paused. */
  idle(): void {
    const { speed } = this;
    if (speed === 0 || this.waitsFor || this.recorder.isEmpty) return;
    const frames = Math.trunc((this.fraction += speed) * (1 + Number.EPSILON * 4));
    this.fraction -= frames;
    const { first, last } = this.recorder.branch.ring;
    const target = this.nearest(this.frame + frames, speed);
    if (target === (speed > 0 ? last : first)) this.speed = 0;
    if (target !== this.frame) this.show(target);
  }

  /** Call it once a live frame is over. `stored` is false if recording has stopped. */
  ticked(stored: boolean, endsTick: boolean): void {
    if (this.pausesAfterFrame && endsTick) this.leaveLive();
    if (stored && this.events.observed) this.events.next({ frame: this.frame, cause: 'record' });
  }

  /** Restores a frame and tells nobody, for a replay or a `why` to start from. */
  rewindTo(frame: number): TickbackError | undefined {
    this.leaveLive();
    const { branch } = this.recorder;
    const resolved = branch.resolveFrame(frame);
    // After a replay the objects may have keys that the capture has never seen.
    const capture = this.rerun ? undefined : branch.capture;
    this.rerun?.dispose();
    this.rerun = undefined;
    this.restored = frame;
    this.ambient.rewindTo(branch.playhead);
    return this.during('a restore', () => this.restorer.show(resolved, capture));
  }

  /** The live objects are at the end of this branch, which is not the live one. */
  showRerun(branch: Branch): void {
    this.rerun = branch;
    this.speed = 0;
  }

  /** Brings back the original objects of a frame that a replay has reached with no difference. */
  endMatchingRerun(): void {
    const { frame } = this;
    this.checkIdle('replay');
    this.rerun?.dispose();
    this.rerun = undefined;
    this.show(frame);
  }

  /** Lets the game and the subscribers react to a replay's result. */
  announceRerun(): void {
    const failure = this.during('a restore', () => runAfterRestore(this.shownBranch.capture.resolved));
    this.announce();
    if (failure) throw failure;
  }

  private announce(): void {
    this.events.next({ frame: this.frame, cause: 'restore' });
  }

  /** Replaces the history, and pauses at its last frame. */
  adopt(branch: Branch): void {
    this.rerun?.dispose();
    this.rerun = undefined;
    this.recorder.switchTo(branch, !this.recorder.isEmpty);
    this.paused = true;
    this.pausesAfterFrame = false;
    this.speed = 0;
    this.restored = branch.ring.last;
    const resolved = branch.resolveFrame(this.restored);
    this.ambient.stop();
    this.ambient.rewindTo(branch.playhead);
    const failure = this.during('a restore', () => this.restorer.show(resolved, undefined));
    this.announce();
    if (failure) throw failure;
  }

  during<T>(activity: Activity, action: () => T): T {
    const outer = this.activity;
    this.activity = activity;
    this.waitsFor = undefined;
    try {
      return action();
    } finally {
      this.activity = outer;
    }
  }

  checkIdle(method: string): void {
    if (this.isDisposed)
      throw new TickbackError('DISPOSED', `${method}() was called after dispose(). Create a new rewind.`);
    if (!this.activity && !this.recorder.isScanning) return;
    const message = `${method}() was called from inside ${this.activity ?? 'a function given to track or bind'}. Call it between ticks: from a key handler, or after the looped function returns.`;
    throw new TickbackError('BUSY', message);
  }

  dispose(): void {
    this.rerun?.dispose();
    this.rerun = this.restored = this.waitsFor = undefined;
    this.paused = false;
    this.isDisposed = true;
    this.roots.clear();
    this.recorder.clear();
    this.ambient.run();
    this.events.complete();
  }

  private show(frame: number): void {
    const failure = this.rewindTo(frame);
    this.announce();
    if (failure) throw failure;
  }

  /** The frame of the history nearest to `frame`, skipping in that direction any that a damaged file lost. */
  private nearest(frame: number, direction: number): number {
    const { ring } = this.recorder.branch;
    const clamped = Math.max(ring.first, Math.min(ring.last, frame));
    if (ring.chunkAt(clamped) || ring.chunks.length === 0) return clamped;
    const next = ring.chunks.findIndex((chunk) => chunk.first > clamped);
    return direction > 0 ? ring.chunks[next].first : ring.chunks[next - 1].last;
  }

  /** Writes that no frame has yet are taken into the open frame, where a seek cannot lose them. */
  private leaveLive(): void {
    const { recorder } = this;
    this.pausesAfterFrame = false;
    if (this.paused) return;
    this.waitsFor = undefined;
    if (!recorder.isEmpty) {
      if (isSmall(recorder.branch.capture.dictionary)) recorder.branch.capture.markAllDirty(true);
      recorder.advance('outside');
    }
    this.paused = true;
    this.ambient.stop();
  }

  private redoPendingWrites(): TickbackError | undefined {
    const { branch } = this.recorder;
    const { out } = branch.capture.writer;
    if (out.length === 0) return undefined;
    const { last } = branch.ring;
    const { cursor } = branch.playhead.at(last);
    const { dictionary } = cursor;
    const valueOf = (handle: number): unknown =>
      handle < FIRST_NODE ? CONSTANTS[handle] : branch.objects.valueAt(dictionary, handle, last + 1);
    const resolved = new ResolvedFrame(dictionary, valueOf);
    const patch = new Patch(resolved, true);
    cursor.applyOpenFrame(out.bytes.subarray(0, out.length), patch);
    patch.apply();
    return patch.isEmpty ? undefined : runAfterRestore(resolved);
  }
}
