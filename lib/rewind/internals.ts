// What tickback's own tools may ask of a rewind, beyond the public API. It is no part of that API.
import { TickbackError } from '../base/errors.js';
import { SHARING_VERSION } from '../base/shared.js';
import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import type { Cause, Finding } from '../blind-spots/causes.js';
import type { Root } from '../capture/root.js';
import type { Breakpoints, Label, ListedBreakpoint, Trigger } from '../loop/breakpoints.js';
import type { Clock } from '../loop/clock.js';
import type { EarlyLog } from '../loop/early-run.js';
import type { RecordingCost } from '../loop/spacing.js';
import type { FrameView, Source } from '../recording/frame-view.js';
import type { Focus, TickWrites, Trace } from '../recording/query/writes/tick.js';
import type { History } from '../recording/recording.js';
import type { FrameRange, Recording } from '../recording/types.js';
import type { LostStretch } from '../replay/filler.js';
import type { ReplayOptions, ReplayResult } from '../replay/result.js';
import type { Given, Simulator, Snapshot } from '../replay/simulator.js';
import type { Guard } from '../timeline/guard.js';
import type { LiveNodes } from '../timeline/live-nodes.js';
import type { Probe } from '../timeline/probe.js';
import type { SideBranch, SideBranches } from '../timeline/side-branches.js';
import type { LastWrite } from '../why/trace.js';
import type { FoundChange } from '../why/watch-target.js';
import type { Write } from '../why/why.js';
import type { Rewind } from './api.js';
import type { Projections } from './projections.js';
import type { RunFrames } from './revisit.js';

export type {
  Cause,
  EarlyLog,
  Finding,
  FoundChange,
  Guard,
  ListedBreakpoint,
  LiveNodes,
  Probe,
  RecordingCost,
  RunFrames,
  SideBranch,
  Trace,
  Trigger,
};
export type { Given, Simulator, Snapshot };
export { UPDATE_CALLER } from '../loop/frame-runner.js';

export interface RewindStatus {
  readonly mode: 'live' | 'paused' | 'playing' | 'disposed';
  readonly frame: number;
  /** Frames a tick while playing back, and otherwise 0. */
  readonly speed: number;
  /** The live objects are at the end of a replay, and not at a frame of the history. */
  readonly showsReplay: boolean;
  /** A paused game holds edits that no frame has yet. */
  readonly hasUnrecordedEdits: boolean;
  /** The state has outgrown a limit, so no frames are being stored. */
  readonly isStopped: boolean;
  /** Code has run for the next update already. Asking for the newest state would end that frame early. */
  readonly isAhead: boolean;
  readonly hasLoop: boolean;
  readonly maxBytes: number;
}

export interface Internals {
  readonly version: number;
  readonly history: History;
  readonly nodes: LiveNodes;
  /** The origins are `Date.now` and `performance.now` when the rewind's clock was 0. A load brings those of its file. */
  readonly clock: Pick<Clock, 'dateOrigin' | 'performanceOrigin' | 'seed' | 'draws' | 'random' | 'jumpTo' | 'stop'>;
  readonly breakpoints: Pick<Breakpoints, 'add' | 'list' | 'remove' | 'onHit'>;
  readonly blindSpots: Readonly<Pick<BlindSpots, 'list' | 'findInNewest' | 'addFinder' | 'resumedFrom'>>;
  /** The runs beside the history: futures that were set aside, and those that tools add. */
  readonly branches: Readonly<
    Pick<SideBranches, 'all' | 'discarded' | 'get' | 'lastShared' | 'add' | 'keep' | 'remove'>
  >;
  readonly projections: Projections;

  status(): RewindStatus;
  recordingCost(): RecordingCost;
  /** The present spacing of stored states. Quicker than `recordingCost`. */
  stateEvery(): number;
  /** Counts milliseconds that a tool has spent on recording, outside a tick's own scans, toward that cost. */
  noteOverhead(ms: number): void;
  /** The stretches of the history that could not be filled in, because they took another course. */
  lostStretches(): readonly LostStretch[];
  /** Calls the listener when a frame is not shown, because it lies in such a stretch. */
  onRefusedFrame(listener: (frame: number) => void): void;
  /** Makes an automatic spacing 1 for good, as a lost stretch does. */
  stopSkippingState(): void;
  /** Frames that `action` reads are not filled in, so that it runs none of the game's code. */
  withoutRunning<T>(action: () => T): T;
  guard(): Guard;
  roots(): ReadonlyMap<string, Root>;
  /** The frame that the live objects show, and the history's newest. Undefined before the first frame. */
  shownView(): FrameView | undefined;
  newestView(): FrameView | undefined;
  /** The frames that the live objects belong to: a replay's while one is shown. */
  shownSource(): Source;
  /** Stands for the run that made one of those frames. Two branches give the same object only for frames that they share. */
  runOf(frame: number): object;

  /** Runs code that may write to the state. Its writes are recorded with the next frame and, in a pause, drawn. `text` names it as an event. */
  edit<T>(action: () => T, text?: string): T;
  /** Calls the hook before each such edit. */
  onEdit(hook: () => void): void;
  /** Calls the hook when the game is about to go on from a restored frame. */
  onResume(hook: () => void): void;
  /** Calls the hook when the game is about to go on from where it was paused. */
  onResumeFromPresent(hook: () => void): void;
  /** With no note, it removes the frame's bookmark. */
  setBookmark(frame: number, note: string | undefined): void;
  /** As the public `breakWhen`, for a breakpoint that tools list. */
  breakWhen(condition: string, label: Label): void;

  /** Before the first frame: numbers the history from `frame`, for a game that has run that far unrecorded. */
  startAt(frame: number): void;
  /** Lists the replay that is shown as a side branch, and seeks to a frame of the history. */
  setReplayAside(name: string, frame: number): SideBranch;

  /** A way to tell whether the roots change between two points in time. Of a root in `parts`, only that part counts. Dispose of it. */
  createProbe(parts: ReadonlyMap<string, object>): Probe;
  /** A way to run a paused game on made-up inputs. Dispose of it. */
  createSimulator(branch?: Simulator['branch']): Simulator;
  /** As the public one. If the newest frame's state is needed before the update comes, `endUpdate` must tick at once. */
  beginUpdate(endUpdate: () => void): void;
  /** Stores a live game's writes since the last frame as outside writes, also those made after `beginUpdate`. */
  storeOutsideWrites(): void;
  /** Call it before code runs that is no part of an update, and may write. Frames without state would lose such writes. */
  expectOutsideWrites(): void;
  /** Runs game code ahead of the update that will store it, and again inside that update in a replay. */
  runEarly<T>(log: EarlyLog, action: () => T): T;

  /** Runs frames again for what they draw. Nothing is recorded, and the game ends up as it was. */
  revisit<T>(action: (run: RunFrames) => T): T;
  /** Calls the hook before each scan of the state. */
  beforeScan(hook: () => void): void;

  // Long work, in slices. The game may run between them, and a task that it overtakes throws `CANCELLED`.

  resume(): Task<void>;
  /** Brings back the discarded run. */
  undoResume(): Task<void>;
  /** Makes a side branch the history, and sets the present one aside. */
  switchTo(branch: SideBranch): Task<void>;
  load(file: Recording, onFrame: (frame: number) => void): Task<void>;
  replay(options: ReplayOptions, onProgress: (share: number) => void): Task<ReplayResult>;
  /** As the public `fill`, with a budget of its own. */
  fill(range: FrameRange, maxBytes: number): Task<void>;
  why(path: string, frame?: number): Task<Write | undefined>;
  /** The second half of `why`: finds the line that made a change which is already known. */
  trace(source: Source, change: FoundChange): Task<LastWrite>;
  /** Undefined if the history lacks the frame before. */
  writes(source: Source, frame: number, focus: Focus): Task<TickWrites | undefined>;
  /** The live objects of a paused game, read as a frame. */
  present(): Task<FrameView>;
}

/** Registered, so that a tool from one copy of tickback finds the internals of a rewind from another. */
export const INTERNALS: unique symbol = Symbol.for('tickback.parts');

/** Undefined for a rewind that is not enabled. */
export function internalsOf(rewind: Rewind, caller: string): Internals | undefined {
  if (typeof (rewind as Partial<Rewind> | undefined)?.loop !== 'function') {
    throw new TickbackError('BAD_ARGUMENT', `${caller}() needs a rewind. Pass what createRewind() returned.`);
  }
  const internals = (rewind as { [INTERNALS]?: Internals })[INTERNALS];
  if (!internals || internals.version === SHARING_VERSION) return internals;
  const message = `${caller}() was given a rewind from another version of tickback. Make the program load one version: npm ls tickback shows which it has.`;
  throw new TickbackError('BAD_ARGUMENT', message);
}
