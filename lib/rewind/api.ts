import type { Observable } from 'rxjs';
import type { DebugShape } from '../base/shapes.js';
import type { BindOptions, TrackOptions } from '../capture/classify/policy.js';
import type { FrameRange, Recording } from '../recording/types.js';
import type { ReplayOptions, ReplayResult } from '../replay/result.js';
import type { Write } from '../why/why.js';
import type { Projection, ProjectionOptions } from './projections.js';

export interface RewindOptions {
  /** Frames kept. Default 36,000. */
  maxFrames?: number;
  /** Memory for history, the despawned objects that it keeps alive included. Default 64 MiB. */
  maxBytes?: number;
  /** Frames a second, for showing time. Default 60. */
  tickRate?: number;
  /**
   * Stores state for one frame in this many, and for the others only their inputs, plots and logs. Those are run again
   * when they are needed, so it needs `loop`. With `'auto'`, recording takes about a tenth of a frame. Default 1.
   */
  stateEvery?: number | 'auto';
  /** Seed of `random()`. Default: a fresh one, stored in the recording. */
  seed?: number;
  /** Inside an update, Math.random, Date and performance.now answer from this rewind. Default false. */
  patchGlobals?: boolean;
  /** Record writes made between two updates (by a key handler, say) as inputs. Default true; false saves one scan a tick. A `stateEvery` above 1 records none. */
  outsideWrites?: boolean;
  /** Stable names for the classes, functions, symbols and assets that a file refers to: `{ Orc, idle, chase }`. They survive minifying. */
  names?: Readonly<Record<string, object | symbol>>;
  /** The game's own words on a saved recording, such as its build and level. A function is asked at each save. */
  label?: string | (() => string);
  /** Paths and variables whose hidden state does no harm, and so gets no warning: `['game.audio', 'frameCount']`. */
  harmless?: readonly string[];
  /** Prints a notice when a plot is first used, to catch those left in the code by mistake. Default false. */
  noticePlots?: boolean;
  /** False records nothing and leaves the game working, for a `--debug-log` kind of flag. Default true. */
  enabled?: boolean;
}

export interface Rewind {
  // What is recorded. A root's name is the first part of every path under it.

  /** Records all that `root` reaches, in place, and returns the same object. */
  track<T extends object>(name: string, root: T, options?: TrackOptions): T;
  /** Returns a deep proxy. Only objects written through it are compared. */
  proxy<T extends object>(name: string, root: T, options?: TrackOptions): T;
  /**
   * For what no object exposes: a closure variable, a #private field, a WASM snapshot.
   * An object from `get` is tracked like a root, and `set` receives that same object, restored.
   * With `copy`, it is stored by value, as changes, and `set` receives a fresh one.
   */
  bind<T>(name: string, get: () => T, set: (value: T) => void, options?: BindOptions): void;
  untrack(name: string): void;

  // Making frames: call `record` after each update, or wrap the update in `loop`, which also allows replay.

  /** Call it every tick, paused or not. Live, it stores a frame (the first is frame 0); while playing, it moves the playhead. */
  record(): void;
  /**
   * One call of the result is one frame; the first also stores the state before it, as frame 0. The arguments are recorded as inputs.
   * It forwards `this`, and returns the update's result, or undefined when none ran. A second `loop` replaces the update.
   */
  loop<Args extends unknown[], Result>(update: (...args: Args) => Result): (...args: Args) => Result | undefined;
  /**
   * For an adapter whose event handlers must run at once, yet be run again by the next update in a replay: what is
   * written from now on counts as that update's own work. After a pause in between, it counts as outside writes.
   */
  beginUpdate(): void;
  /** Runs at the start of each looped update, as a part of it, and so in a replay too. Returns a function that removes it. */
  beforeUpdate(hook: () => void): () => void;
  /** Runs after each live update, before the frame is stored. Its writes are recorded as inputs. Returns a function that removes it. */
  afterUpdate(hook: () => void): () => void;

  // Moving in time.

  pause(): void;
  /** Pauses and writes that frame into the live objects. A frame outside the history is an error. */
  seek(frame: number): void;
  /** Seeks by that many frames, stopping at the ends. One step past the last frame lets one update run. */
  step(frames?: number): void;
  /** Plays `speed` recorded frames for each tick of the game's loop; negative is backwards. Stops at the ends. */
  play(speed?: number): void;
  /** Goes live from the frame shown. Later frames move to `discarded`. */
  resume(): void;

  /** The frame that the live objects show; -1 before the first. */
  readonly frame: number;
  /** True while the game must not update: paused or playing back. */
  readonly paused: boolean;
  /** True inside a re-run update: hold back sound, storage and network. */
  readonly replaying: boolean;
  readonly history: Recording;
  /** The newest future that was set aside: the history as it was before a `resume` from the past. `load` brings it back. */
  readonly discarded: Recording | undefined;
  readonly frame$: Observable<{ frame: number; cause: 'record' | 'restore' }>;
  /** Emits when the value at `path` changes, by play or by restore. */
  observe(path: string): Observable<unknown>;

  // Reproducing.

  /** Wraps a source of outside values. Live, it is called and logged; in a replay, the log answers. */
  input<T>(name: string, read: () => T): () => T;
  /** Seeded, and rewound with the game. */
  random(): number;
  /** Milliseconds on a clock that stops in a pause and is rewound with the game. */
  now(): number;
  /** Restores `from` and re-runs the update on the logged inputs up to `to`. The history stays as it is; the game is left paused. */
  replay(options?: ReplayOptions): ReplayResult;
  /** With `stateEvery`: runs a range again, so that `history` and `save` have state for each of its frames. The game is left as it was. */
  fill(range?: FrameRange): void;
  /** The last write that changed `path`, up to `frame`, with the stack of the line that made it. */
  why(path: string, frame?: number): Write | undefined;
  /** The writes of the tick that made `frame`, in order, each with its stack. With `path`, only those that reach it. */
  writes(frame?: number, path?: string): Write[];
  /** Pauses on the first frame where the condition holds. Returns a function that removes it. */
  breakWhen(condition: string | (() => boolean)): () => void;

  // Notes on the current frame. They are stored with it and never restored.

  plot(name: string, value: number | boolean | string | object): void;
  /** Switches the plots whose names start with `prefix` on or off. All are on at first. */
  enablePlots(prefix: string, enabled: boolean): void;
  log(message: string, data?: unknown): void;
  /** Marks a frame of the history, by default the one shown, with a note that is saved in the file. It replaces that frame's last note. */
  bookmark(note: string, frame?: number): void;
  /** Adds debug shapes to a layer of this frame. A function is called only if its shapes will be stored. */
  draw(layer: string, shapes: DebugShape | readonly DebugShape[] | (() => DebugShape | readonly DebugShape[])): void;
  /** Switches the layers whose names start with `prefix` on or off. All are on at first. */
  enableLayers(prefix: string, enabled: boolean): void;
  /**
   * Tells the panel where the world is on the game's canvas, so that it can draw shapes and trails there. The newest
   * call holds. Returns a function that takes the projection back.
   */
  setProjection(toScreen: Projection, options?: ProjectionOptions): () => void;

  /** The history as the bytes of a `.tickback` file. */
  save(): ReturnType<Uint8Array['slice']>; // Uint8Array<ArrayBuffer>, which TypeScript before 5.7 cannot read.
  /** Replaces the history and pauses at its last frame. A failure leaves game and history untouched. */
  load(source: Uint8Array | ArrayBuffer | Recording): void;
  dispose(): void;
}
