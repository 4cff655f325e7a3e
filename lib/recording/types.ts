import type { Bookmark } from './bookmarks.js';

/** Both ends are included. */
export interface FrameRange {
  from?: number;
  to?: number;
}

export interface Change {
  frame: number;
  path: string;
  before: unknown;
  after: unknown;
}

export interface LogEntry {
  frame: number;
  message: string;
  data: unknown;
}

/** What one frame's update was given, and how it ended. */
export interface FrameInputs {
  /** The arguments of the looped function. Empty for a frame that no update made. */
  args: unknown[];
  /** For each `input`, its answers in order. */
  answers: Record<string, unknown[]>;
  /** What `now()` said. */
  now: number;
  /** What the update threw. */
  error?: { name: string; message: string; stack?: string };
}

export interface PathCost {
  /** With `*` for the members of a collection. */
  path: string;
  bytes: number;
}

export interface RootCoverage {
  root: string;
  /** How many objects this root was the first to reach, and what they take in a keyframe. */
  objects: number;
  bytes: number;
  /** What was reached but cannot be seen into, so that changes inside it are not recorded. */
  notEntered: { path: string; reason: 'function' | 'host' | 'opaque' | 'getter' | 'private'; name: string }[];
}

/** The error that a recording ends in. */
export interface Crash {
  /** The last frame that had been stored. If the update threw, it is that update's frame. */
  frame: number;
  name: string;
  message: string;
  stack?: string;
}

/** Something that a cut or damaged file lacks. Where that is frames, it has their range. */
export interface Loss extends FrameRange {
  message: string;
}

export interface ReadOptions {
  /** The most that the file may inflate to. Default 512 MiB. */
  maxBytes?: number;
}

/** Reads history without touching the game. The same for a live history and for a file. */
export interface Recording {
  readonly first: number;
  readonly last: number;
  readonly bytes: number;
  /** Frames a second, for showing time. */
  readonly tickRate: number;
  /** From the game's `label` option. */
  readonly label: string | undefined;
  /** The uncaught error that a flight recorder saw, or else what the last frame's update threw. */
  readonly crash: Crash | undefined;
  /** Empty unless it comes from a cut or damaged file. */
  readonly lost: readonly Loss[];
  /** In the order of their frames. */
  readonly bookmarks: readonly Bookmark[];
  /** With `stateEvery`: the frames that have only their inputs, plots and logs. Reading their state is an error, until `fill` has run them again. */
  withoutState(range?: FrameRange): Required<FrameRange>[];
  /** A detached copy. Default frame: the last. A path that the frame lacks is an error; in a series it is undefined. */
  get(path: string, frame?: number): unknown;
  series(path: string, range?: FrameRange): unknown[];
  /** Each change at or under `path`. */
  changes(path: string, range?: FrameRange): Change[];
  diff(from: number, to: number): Change[];
  /** The first frame where a condition holds: `player.hp <= 0`, `npcs.*.pos.x is NaN`. */
  find(condition: string, range?: FrameRange): number | undefined;

  /** The names that were plotted, after `frameTime` and `updateTime`, which always are. */
  plotNames(range?: FrameRange): string[];
  /** A plot's value in each frame; undefined where it was not plotted. */
  plot(name: string, range?: FrameRange): unknown[];
  logs(range?: FrameRange): LogEntry[];
  inputs(frame?: number): FrameInputs;

  /** Where the bytes go, the costliest path first. Estimated from a sample of the frames. */
  costs(): PathCost[];
  /** What each root reached in a frame, and what it could not enter. */
  coverage(frame?: number): RootCoverage[];
}
