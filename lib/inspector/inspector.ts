import type { Observable } from 'rxjs';
import type { PathCost } from '../recording/types.js';
import type { ConsoleAnswer, ConsoleControls, ConsoleStatus } from './live/console.js';
import type * as Data from './types.js';

type Nothing = Record<string, never>;
type Direction = 1 | -1;

/** With no `frame`, a query is about the frame that the viewer is shown. */
interface AtFrame {
  frame?: number;
}

/** Rows `from` up to but not including `to`. At most 500 come back. */
interface Rows {
  from: number;
  to: number;
}

/** They change nothing, so a read-only inspector answers them. */
export interface Queries {
  /** The roots, or else `tops`, with the children of every `open` path under it. */
  tree(args: AtFrame & Rows & { open: string[]; tops?: string[]; reveal?: string }): Data.Tree;
  /** The paths that `text` names, or whose own text or value contains it. */
  search(args: AtFrame & { text: string }): { paths: string[]; more: boolean };
  /** The shortest path from a root to what `path` names, and the paths above it. Null if the frame lacks it. */
  locate(args: AtFrame & { path: string }): { path: string; anchor: string; ancestors: string[] } | null;
  /** The collections that make good tables, nearest the roots first. */
  tables(args: AtFrame): { path: string; size: number }[];
  /** `filter` is text to look for, or a condition on the columns: `hp < 3`. */
  table(args: AtFrame & Rows & { path: string; filter?: string; sort?: string; descending?: boolean }): Data.Table;
  diff(args: Rows & { before: number; after: number }): { total: number; from: number; rows: Data.Difference[] };
  /** The nearest frame after or before `frame` where the condition becomes true. With no `frame`, the first or last. */
  find(args: { condition: string; direction: Direction; frame?: number }): Data.Found | null;
  /** The nearest frame after or before `frame` where anything at or under `path` changes. */
  findChange(args: AtFrame & { path: string; direction: Direction }): Data.Found | null;
  /** The last change up to `frame`. Its stack needs a re-run, so a file and a read-only inspector give none. */
  why(args: AtFrame & { path: string }): Data.Cause | null;
  graphs(args: AtFrame & Data.Span & { series: Data.SeriesKey[]; buckets: number; discarded?: boolean }): Data.Graphs;
  plotNames(args: Nothing): Data.Progress & { names: string[] };
  events(args: Rows & { kinds: Data.GameEvent['kind'][]; filter?: string }): Data.Events;
  /** Logs and crashes: at most one of each for each bucket. */
  marks(args: Data.Span & { buckets: number }): Data.Progress & { marks: Data.Mark[] };
  costs(args: Nothing): PathCost[];
  /** A piece of the recording as a file. Offset 0 takes a new snapshot, and `savedBytes` joins the pieces. */
  save(args: { offset: number }): { base64: string; size: number };
  /** Whole console lines that `line` may become. */
  completeLine(args: { line: string; panel?: object }): string[];
  /** As `runLine`, but it refuses a line that would change the game. */
  queryLine(args: { line: string; panel?: object }): ConsoleAnswer;
  /** The console's earlier lines, oldest first. */
  consoleHistory(args: Nothing): string[];
  consoleStatus(args: { panel?: object }): ConsoleStatus;
}

/** They move whatever `status.moves` says. A read-only inspector has a picture of its own, so it takes them too. */
export interface Moves {
  /** Stops at the ends of the history. */
  seek(args: { frame: number }): null;
  step(args: { frames: number }): null;
  play(args: { speed: number }): null;
  pause(args: Nothing): null;
  /** Keeps playback within a range, or with none lets it go. */
  loop(args: { span?: Data.Span }): null;
  /** Goes to the newest frame and on with the game. No history is lost. */
  live(args: Nothing): null;
}

/** They change the game, for every viewer. A file and a read-only inspector refuse them. */
export interface Commands {
  pauseGame(args: Nothing): null;
  /** Pauses the game and writes that frame into it. */
  restoreGame(args: { frame: number }): null;
  /** Lets the game go on from its own frame. Later frames are discarded. A move or a pause meanwhile cancels it. */
  resumeGame(args: Nothing): null;
  /** Brings back the discarded history, paused. */
  undoResume(args: Nothing): null;
  /** Replaces the history with that of a file. The game waits in a pause, and a move meanwhile cancels it. */
  load(args: { base64: string }): null;
  /** `text` is coerced to the field's type. Edits reach the game at once, and are recorded as inputs. */
  set(args: { path: string; text: string }): null;
  /** Adds a row to the table at `path`: the value in `text`, or else a copy of its last row. */
  insertRow(args: { path: string; key?: string; text?: string }): null;
  /** Removes the member at `path`; or with an `index`, that row from each column of the store at `path`. */
  remove(args: { path: string; index?: number }): null;
  /** Pauses the game when a condition becomes true, or when the value at `path` changes. */
  addBreakpoint(args: { condition: string } | { path: string; label?: string }): null;
  removeBreakpoint(args: { id: number }): null;
  /** Runs a range again, and leaves the game paused where it ends, diverges or is cancelled. A move or an edit cancels it. */
  replay(args: Data.Span): Data.Replayed;
  /** `panel` is the viewer's settings, which the line can reach as the root of that name. */
  runLine(args: { line: string; panel?: object; controls?: ConsoleControls }): ConsoleAnswer;
  /** The pointer and the keys that the console's pins read. */
  setControls(args: ConsoleControls): null;
}

export type Methods = Queries & Moves & Commands;
export type MethodName = keyof Methods;
export type ArgsOf<Name extends MethodName> = Parameters<Methods[Name]>[0];
export type ResultOf<Name extends MethodName> = ReturnType<Methods[Name]>;

/**
 * One viewer's way to a live game, a remote game or a file. Each method takes one object, and both that and its
 * result survive JSON. Long work runs in slices, and stops with the code `CANCELLED` once `signal` aborts.
 */
export type Inspector = {
  readonly [Name in MethodName]: (args: ArgsOf<Name>, signal?: AbortSignal) => Promise<ResultOf<Name>>;
} & {
  /** Emits at once and then on each change. While nobody listens, the inspector does no work and keeps no cache. */
  readonly status$: Observable<Data.Status>;
  /** Cancels what is running, ends the stream, and removes the breakpoints that this viewer added. */
  dispose(): void;
};

export const METHODS: Readonly<Record<MethodName, 'query' | 'move' | 'command'>> = {
  tree: 'query',
  search: 'query',
  locate: 'query',
  tables: 'query',
  table: 'query',
  diff: 'query',
  find: 'query',
  findChange: 'query',
  why: 'query',
  graphs: 'query',
  plotNames: 'query',
  events: 'query',
  marks: 'query',
  costs: 'query',
  save: 'query',
  completeLine: 'query',
  queryLine: 'query',
  consoleHistory: 'query',
  consoleStatus: 'query',
  seek: 'move',
  step: 'move',
  play: 'move',
  pause: 'move',
  loop: 'move',
  live: 'move',
  pauseGame: 'command',
  restoreGame: 'command',
  resumeGame: 'command',
  undoResume: 'command',
  load: 'command',
  set: 'command',
  insertRow: 'command',
  remove: 'command',
  addBreakpoint: 'command',
  removeBreakpoint: 'command',
  replay: 'command',
  runLine: 'command',
  setControls: 'command',
};

/** Builds an inspector from one function that carries every call, to local code or down a socket. */
export function inspectorOver(
  call: (name: MethodName, args: object, signal?: AbortSignal) => Promise<unknown>,
  rest: Pick<Inspector, 'status$' | 'dispose'>,
): Inspector {
  const methods = (Object.keys(METHODS) as MethodName[]).map((name) => [
    name,
    (args: object, signal?: AbortSignal) => call(name, args, signal),
  ]);
  return { ...Object.fromEntries(methods), ...rest } as Inspector;
}
