import { Subject } from 'rxjs';
import { A_NUMBER, AN_INTEGER, checkArgument } from '../base/check.js';
import { messageOf, TickbackError, warn } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import type { Task } from '../base/task.js';
import type { Capture } from '../capture/capture.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameView } from '../recording/frame-view.js';
import { frameOutside } from '../store/cursor.js';
import type { Branch } from './branch.js';
import { FrameRestorer, redoOpenFrame, runAfterRestore } from './frame-restorer.js';
import { type Counts, Guard } from './guard.js';
import { setEditsAside } from './pause-edits.js';
import { Recorder } from './recorder.js';
import { type LoopPhase, Roots } from './roots.js';
import type { Settings } from './settings.js';
import type { SideBranch } from './side-branches.js';
import { LIVE, type Move, shownIn, type State, stateAfter } from './state.js';

export interface FrameEvent {
  frame: number;
  cause: 'record' | 'restore';
}

/** The game's clock and random generator, which stop in a pause and are rewound with the game. */
export interface GameClock {
  stop(): void;
  run(): void;
  rewindTo(view: FrameView): void;
}

/** The game's own code that the rewind is running. Time cannot be moved from inside it. */
export type Activity = 'an update' | 'an afterUpdate hook' | 'a restore' | 'a replay';

export type RestoreCause = 'seek' | 'replay' | 'load';

/** Gives state to the frames that were stored without, by running them again. */
export interface Filler {
  /** Leaves the game as it was. Undefined if the game cannot be run now. */
  task(branch: Branch, frame: number): Task<void> | undefined;
  /** For a paused game that is about to show this frame. If it throws, the game shows what it did. */
  beforeShowing(frame: number): void;
}

/** Owns the state of time: where in its history the game stands. Every change of that state goes through `move`. */
export class Timeline {
  readonly events = new Subject<FrameEvent>();
  /** These run when the game is about to go on from a restored frame. */
  readonly beforeResume = new Hooks();
  readonly beforeResumeFromPresent = new Hooks();
  readonly beforeEdit = new Hooks();
  /** These run once a frame has been written into the live objects. */
  readonly restoreListeners: ((frame: ResolvedFrame, cause: RestoreCause) => void)[] = [];
  /** These run before a live game's newest frame is given its state, and may make one more frame. */
  readonly beforeStoringState = new Hooks();
  /** It needs the update, which a higher layer has. */
  filler!: Filler;
  readonly restorer = new FrameRestorer();
  readonly roots: Roots;
  readonly recorder: Recorder;
  private state: State = LIVE;
  private activity: Activity | undefined;
  private readonly counts: Counts = { moves: 0, edits: 0, pauses: 0 };
  private wasEditedInPause = false;
  /** What each edit of this pause was. A resume hands them to the next frame's notes. */
  private pauseEdits: string[] = [];
  /** A copy of the edits in the open frame, which only a resume from the last frame makes again. */
  private openFrameEdits: SideBranch | undefined;

  constructor(
    limits: Omit<Settings, 'roots' | 'names' | 'setup' | 'game'>,
    names: Map<unknown, string>,
    private readonly clock: GameClock,
  ) {
    this.roots = new Roots(() => this.loopPhase, names);
    const { table: roots, setup } = this.roots;
    const game: Settings['game'] = {
      storeState: () => this.storeState(),
      fill: (branch, frame) => this.filler.task(branch as Branch, frame),
    };
    this.recorder = new Recorder({ ...limits, roots, names, setup, game }, this.roots);
  }

  get mode(): State['name'] {
    return this.state.name;
  }

  /** True while the game must not update. */
  get paused(): boolean {
    const { name } = this.state;
    return name === 'paused' || name === 'playing';
  }

  /** Frames a tick while playing back, and otherwise 0. */
  get speed(): number {
    return this.state.name === 'playing' ? this.state.speed : 0;
  }

  get frame(): number {
    const shown = shownIn(this.state);
    return typeof shown === 'number' ? shown : this.shownBranch.ring.last;
  }

  /** The branch whose objects are live: a replay's while it runs or is shown, and otherwise the history's. */
  get shownBranch(): Branch {
    const shown = shownIn(this.state);
    return typeof shown === 'object' ? shown : this.recorder.branch;
  }

  get showsReplay(): boolean {
    return this.shownBranch !== this.recorder.branch;
  }

  /** Whether the live objects hold a restored frame of the history, and no edit. */
  get showsRestoredFrame(): boolean {
    return typeof shownIn(this.state) === 'number' && !this.wasEditedInPause;
  }

  /** The frame that the live objects show. Undefined before the first frame. */
  get view(): FrameView | undefined {
    this.storeState();
    const shown = shownIn(this.state);
    if (typeof shown === 'number') return this.recorder.branch.playhead.at(shown);
    return this.recorder.isEmpty ? undefined : this.shownBranch.tip;
  }

  /** Whether a paused game holds edits that no frame has yet. */
  get hasUnrecordedEdits(): boolean {
    return this.wasEditedInPause && this.paused;
  }

  /** Whether the game's own code is running, called by the rewind. */
  get isBusy(): boolean {
    return this.activity !== undefined;
  }

  get isReplaying(): boolean {
    return this.activity === 'a replay';
  }

  /** The frame that a resume would start a new branch from. Undefined if it would need none. */
  get forkPoint(): number | undefined {
    const shown = shownIn(this.state);
    const { branch, isStopped } = this.recorder;
    return typeof shown === 'number' && (shown !== branch.ring.last || isStopped || !this.recorder.hasLastState)
      ? shown
      : undefined;
  }

  guard(): Guard {
    return new Guard(this.counts);
  }

  /** Gives the newest frame its state, if it was stored without and the live objects still hold it. */
  storeState(): void {
    if (!this.recorder.branch.owesState || this.isBusy || this.recorder.isScanning) return;
    this.beforeStoringState.run();
    this.recorder.storeState();
  }

  pause(): void {
    if (this.isReplaying) return;
    this.counts.pauses++;
    if (this.mode === 'playing') this.move({ name: 'pause' });
    else if (this.mode === 'live' && (this.isBusy || this.recorder.isScanning))
      this.move({ name: 'pause after frame' });
    else this.leaveLive();
  }

  /** Pauses, and spoils every guard, so that work which is under way gives way to the caller's. */
  interrupt(): void {
    this.leaveLive();
    this.move({ name: 'pause' });
  }

  seek(frame: number): void {
    this.checkIdle('seek');
    this.checkFrame(frame);
    this.pause();
    // Where the budget is tight, the state that the pause has stored may have evicted the frame.
    this.checkFrame(frame);
    if (!this.recorder.branch.ring.hasState(frame)) this.filler.beforeShowing(frame);
    this.announceRestore(this.restore(frame));
  }

  step(frames = 1): void {
    this.checkIdle('step');
    checkArgument('The number of frames to step', frames, AN_INTEGER);
    if (frames > 0 && (this.showsReplay || this.frame === this.recorder.branch.ring.last)) {
      this.resume();
      this.move({ name: 'pause after frame' });
    } else {
      const wanted = this.frame + frames;
      if (this.recorder.branch.owesState) this.pause();
      this.seek(this.nearestFrame(wanted, frames));
    }
  }

  play(speed = 1): void {
    this.checkIdle('play');
    checkArgument('The speed', speed, A_NUMBER);
    this.pause();
    if (speed !== 0) this.move({ name: 'play', speed });
  }

  /** `fork` is the branch from `forkPoint`, if the caller has made it in slices. */
  resume(fork?: Branch): void {
    this.checkIdle('resume');
    if (!this.paused) return this.move({ name: 'resume' });
    const { recorder, forkPoint } = this;
    const shown = shownIn(this.state);
    (shown === 'present' ? this.beforeResumeFromPresent : this.beforeResume).run();
    let failure: TickbackError | undefined;
    if (typeof shown === 'object') recorder.switchTo(shown, true);
    else if (forkPoint !== undefined) {
      recorder.switchTo(fork ?? recorder.branch.fork(forkPoint), forkPoint < recorder.branch.ring.last);
    } else if (shown !== 'present') {
      failure = this.during('a restore', () => redoOpenFrame(recorder.branch));
      if (this.openFrameEdits) recorder.sides.remove(this.openFrameEdits);
    }
    this.openFrameEdits = undefined;
    this.noteEdits(this.pauseEdits.splice(0));
    this.roots.resume();
    this.restorer.reset();
    this.move({ name: 'resume' });
    if (failure) throw failure;
  }

  /** Runs a tool's code that may write to the state. Its writes are recorded with the next frame and, in a pause, drawn. */
  edit<T>(action: () => T, texts: readonly string[] = []): T {
    if (this.isBusy) return action();
    // Playback's next frame would drop the edit.
    if (this.mode === 'playing') this.move({ name: 'pause' });
    this.storeState();
    this.counts.edits++;
    this.beforeEdit.run();
    this.wasEditedInPause ||= this.paused;
    if (this.paused) this.pauseEdits.push(...texts);
    else this.noteEdits(texts);
    const result = action();
    const redraws = this.paused && this.view && [...this.roots.table.values()].some((root) => root.afterRestore);
    const failure = redraws && runAfterRestore(this.shownBranch.resolveFrame(this.frame));
    if (failure) throw failure;
    return result;
  }

  /** Call it for each tick of the game's loop that runs no update. While playing back, it moves the playhead. */
  tickPaused(): void {
    const { state } = this;
    if (state.name !== 'playing' || this.recorder.isEmpty) return;
    const frames = Math.trunc((state.fraction += state.speed) * (1 + Number.EPSILON * 4));
    state.fraction -= frames;
    const { first, last } = this.recorder.branch.ring;
    const target = this.nearestFrame(this.frame + frames, state.speed);
    if (target === (state.speed > 0 ? last : first)) this.move({ name: 'pause' });
    if (target === this.frame) return;
    try {
      if (!this.recorder.branch.ring.hasState(target)) this.filler.beforeShowing(target);
    } catch (error) {
      // This is a tick of the game's own loop, which an error would end.
      this.move({ name: 'pause' });
      return warn(`Playback has stopped. ${messageOf(error)}`);
    }
    this.announceRestore(this.restore(target));
  }

  /** Call it once a live frame is over. `endsTick` is false for the frame that the first tick stores before its update. */
  frameEnded(endsTick: boolean): void {
    const { state } = this;
    const isStored = !this.recorder.isStopped;
    this.wasEditedInPause = false;
    if (endsTick && state.name === 'live' && state.pausesAfterFrame) this.leaveLive();
    if (isStored && this.events.observed) this.events.next({ frame: this.frame, cause: 'record' });
  }

  /** Writes a frame into the live objects without telling subscribers. Returns the first failure of the game's own hooks. */
  restore(frame: number, cause: RestoreCause = 'seek'): TickbackError | undefined {
    this.rescueEdits();
    const { branch } = this.recorder;
    const resolved = branch.resolveFrame(frame);
    // After a replay the objects may have keys that the history's capture has never seen.
    const capture = this.showsReplay ? undefined : branch.capture;
    this.move({ name: 'show', shown: frame });
    return this.write(resolved, capture, cause);
  }

  /** From now on the live objects are at the end of this branch, which a replay records into. */
  showReplay(branch: Branch): void {
    this.move({ name: 'show', shown: branch });
  }

  /** Brings back the original objects of the frame that a replay has reached with no difference. */
  endMatchingReplay(): void {
    const frame = this.recorder.branch.ring.storedState(this.frame, -1)!;
    this.checkIdle('replay');
    this.move({ name: 'show', shown: frame });
    this.announceRestore(this.restore(frame, 'replay'));
  }

  /** Lets the game and the subscribers react to the state that a replay has left. */
  announceReplay(): void {
    this.announceRestore(this.during('a restore', () => runAfterRestore(this.shownBranch.capture.resolved)));
  }

  /** Replaces the history, and pauses at its last frame that has state. */
  adopt(branch: Branch): void {
    const { ring } = branch;
    let frame = ring.last;
    while (!ring.hasState(frame) && frame > ring.first) frame--;
    const resolved = branch.resolveFrame(frame);
    this.storeState();
    this.rescueEdits();
    this.openFrameEdits = undefined;
    this.move({ name: 'pause' });
    this.move({ name: 'show', shown: frame });
    this.recorder.switchTo(branch, !this.recorder.isEmpty);
    this.announceRestore(this.write(resolved, undefined, 'load'));
  }

  /** Runs the game's own code. All that a replay runs counts as that replay. */
  during<T>(activity: Activity, action: () => T): T {
    const outer = this.activity;
    if (outer !== 'a replay') this.activity = activity;
    try {
      return action();
    } finally {
      this.activity = outer;
    }
  }

  checkIdle(method: string): void {
    if (this.mode === 'disposed')
      throw new TickbackError('DISPOSED', `${method}() was called after dispose(). Create a new rewind.`);
    if (!this.isBusy && !this.recorder.isScanning) return;
    const message = `${method}() was called from inside ${this.activity ?? 'a function given to track or bind'}. Call it between ticks: from a key handler, or after the looped function returns.`;
    throw new TickbackError('BUSY', message);
  }

  dispose(): void {
    this.move({ name: 'dispose' });
    this.roots.clear();
    this.recorder.clear();
    this.events.complete();
  }

  private move(move: Move): void {
    const { shownBranch, mode } = this;
    this.state = stateAfter(this.state, move);
    if (mode === 'live' && this.mode === 'live') return;
    this.counts.moves++;
    if (move.name === 'show') this.wasEditedInPause = false;
    if (shownBranch !== this.shownBranch && shownBranch !== this.recorder.branch) shownBranch.dispose();
    if (this.paused) this.clock.stop();
    else this.clock.run();
  }

  private checkFrame(frame: number): void {
    const { ring } = this.recorder.branch;
    if (!Number.isInteger(frame) || !ring.chunkAt(frame)) throw frameOutside(ring, frame);
  }

  private noteEdits(texts: readonly string[]): void {
    if (texts.length > 0 && !this.recorder.isStopped) (this.recorder.notes.edits ??= []).push(...texts);
  }

  /** Call it before the live objects are overwritten. */
  private rescueEdits(): void {
    const waiting = (shownIn(this.state) === 'present' && this.recorder.notes.edits) || [];
    const edits = [...waiting, ...this.pauseEdits.splice(0)];
    if (this.hasUnrecordedEdits) setEditsAside(this, edits);
    else if (waiting.length > 0) this.openFrameEdits = setEditsAside(this, edits);
  }

  /** Writes that no frame has yet go into the open frame, where a seek cannot lose them. If that fails, the game stays live. */
  private leaveLive(): void {
    if (this.recorder.branch.owesState && !this.isBusy) this.beforeStoringState.run();
    if (this.mode !== 'live') return;
    this.move({ name: 'resume' });
    this.recorder.scanBeforePause();
    this.move({ name: 'pause' });
  }

  /** `resolved` is the frame at the history's playhead. */
  private write(resolved: ResolvedFrame, capture: Capture | undefined, cause: RestoreCause): TickbackError | undefined {
    this.clock.rewindTo(this.recorder.branch.playhead);
    return this.during('a restore', () => {
      const failure = this.restorer.show(resolved, capture);
      for (const listener of this.restoreListeners) listener(resolved, cause);
      return failure;
    });
  }

  private announceRestore(failure: TickbackError | undefined): void {
    this.events.next({ frame: this.frame, cause: 'restore' });
    if (failure) throw failure;
  }

  private get loopPhase(): LoopPhase {
    if (this.activity === 'an update') return 'update';
    return this.isReplaying ? 'replay' : this.paused ? 'pause' : 'between';
  }

  /** The frame of the history nearest to `frame`, skipping in that direction any that a damaged file lost. */
  private nearestFrame(frame: number, direction: number): number {
    const { ring } = this.recorder.branch;
    const clamped = Math.max(ring.first, Math.min(ring.last, frame));
    if (ring.chunkAt(clamped) || ring.chunks.length === 0) return clamped;
    const next = ring.chunks.findIndex((chunk) => chunk.first > clamped);
    return direction > 0 ? ring.chunks[next].first : ring.chunks[next - 1].last;
  }
}
