// Every method of an inspector, declared once. The types of `Inspector` and the server's checks come from these tables.
import type { PathCost } from '../recording/types.js';
import {
  BOOLEAN,
  BYTES,
  type Fields,
  INTEGER,
  listOf,
  NUMBER,
  OBJECT,
  type ObjectOf,
  objectWith,
  oneOf,
  optional,
  TEXT,
} from './schema.js';
import type * as Data from './types.js';
import type { Axes, Bodies, Trail } from './world/types.js';

export interface Method<Args = unknown, Result = unknown> {
  /**
   * - A query changes nothing, so every inspector answers it.
   * - A move changes the frame that this viewer sees. `status.moves` says whether the game moves with it.
   * - A command changes the game for every viewer. A file and a read-only inspector refuse it.
   */
  readonly kind: 'query' | 'move' | 'command';
  readonly fields: Fields;
  /** Never set. It exists for the compiler. */
  readonly types?: { args: Args; result: Result };
}

const returns = <Result>(): Result | undefined => undefined;
const declare =
  (kind: Method['kind']) =>
  <Shape extends Fields, Result = null>(fields: Shape, _result?: Result): Method<ObjectOf<Shape>, Result> => ({
    kind,
    fields,
  });
const [query, move, command] = [declare('query'), declare('move'), declare('command')];

/** With no `frame`, a query is about the frame that the viewer is shown. */
const AT = { frame: optional(INTEGER) };
/** Rows `from` up to but not including `to`. At most 500 come back. */
const ROWS = { from: NUMBER, to: NUMBER };
/** Frames `from` up to and including `to`. */
const SPAN = { from: NUMBER, to: NUMBER };
/** With a `branch`, a query reads that run in place of the history. */
const OF = { branch: optional(INTEGER) };
export const MAX_BRANCH_NAME = 80;
const SEARCH = { until: optional(TEXT), spread: optional(listOf(TEXT)) };
const DIRECTION = oneOf(1, -1);
/** The viewer's settings, which a console line can reach as the root `panel`. */
const SETTINGS = { panel: optional(OBJECT) };
const CONTROLS = {
  /** In the pixels of the canvas under the pointer. Absent until the pointer has been over the game. */
  pointer: optional(objectWith({ x: NUMBER, y: NUMBER, down: BOOLEAN })),
  /** The codes of the keys that are down. */
  keys: listOf(TEXT),
};

export const METHODS = {
  /** The roots, or else `tops`, with the children of every `open` path under them. */
  tree: query(
    { ...AT, ...ROWS, open: listOf(TEXT), tops: optional(listOf(TEXT)), reveal: optional(TEXT) },
    returns<Data.Tree>(),
  ),
  /** The paths that `text` names, or whose last key or value contains it; or for a condition, what it holds for. */
  search: query({ ...AT, text: TEXT }, returns<{ paths: string[]; more: boolean }>()),
  /** The shortest path from a root to what `path` names, and the paths above it. Null if the frame lacks it. */
  locate: query({ ...AT, path: TEXT }, returns<{ path: string; anchor: string; ancestors: string[] } | null>()),
  /** The collections that make good tables, nearest the roots first. */
  tables: query(AT, returns<{ path: string; size: number }[]>()),
  /** `filter` is text to look for, or a condition on the columns: `hp < 3`. `selected` is an anchor. */
  table: query(
    {
      ...AT,
      ...ROWS,
      path: TEXT,
      filter: optional(TEXT),
      sort: optional(TEXT),
      descending: optional(BOOLEAN),
      selected: optional(TEXT),
    },
    returns<Data.Table>(),
  ),
  /** All the components of the ECS entity that `path` leads into. Null for any other path. */
  entity: query({ ...AT, path: TEXT }, returns<Data.Entity | null>()),
  /** With a `branch`, it is `before` that is a frame of that run. */
  diff: query(
    { ...ROWS, ...OF, before: INTEGER, after: INTEGER },
    returns<{ total: number; from: number; rows: Data.Difference[] }>(),
  ),
  /** The first frame whose state differs between a branch and the history, among those that both have. */
  partsAt: query({ branch: INTEGER }, returns<number | null>()),
  /** The nearest frame after or before `frame` where the condition becomes true. With no `frame`, the first or last. */
  find: query({ ...AT, condition: TEXT, direction: DIRECTION }, returns<Data.Found | null>()),
  /** The nearest frame after or before `frame` where anything at or under `path` changes. */
  findChange: query({ ...AT, path: TEXT, direction: DIRECTION }, returns<Data.Found | null>()),
  /** The last change up to `frame`. Finding its stack takes a re-run, so a file and a read-only inspector give none. */
  why: query({ ...AT, path: TEXT }, returns<Data.Cause | null>()),
  /** The write before a Cause, given that one's `anchor`, `frame` and `later`. */
  writeBefore: query({ path: TEXT, frame: INTEGER, later: INTEGER }, returns<Data.Cause | null>()),
  /** The writes of the tick that made `frame`. With no re-run they are its changes, in no order. `thorough` watches more. */
  writes: query(
    {
      ...AT,
      ...ROWS,
      path: optional(TEXT),
      thorough: optional(BOOLEAN),
      sought: optional(objectWith({ path: TEXT, later: INTEGER })),
    },
    returns<Data.Writes>(),
  ),
  /** A typed path with its root supplied and its letter case corrected, as the console takes it. */
  spell: query({ ...AT, path: TEXT }, returns<string>()),
  graphs: query(
    {
      ...AT,
      ...SPAN,
      series: listOf(objectWith({ path: TEXT }, { plot: TEXT })),
      buckets: NUMBER,
      fillsTo: optional(NUMBER),
      ...OF,
    },
    returns<Data.Graphs>(),
  ),
  plotNames: query({}, returns<Data.Progress & { names: string[] }>()),
  events: query(
    { ...ROWS, kinds: listOf(oneOf('log', 'input', 'edit', 'crash')), filter: optional(TEXT) },
    returns<Data.Events>(),
  ),
  /** Logs, edits and crashes: at most one of each for each bucket. */
  marks: query({ ...SPAN, buckets: NUMBER }, returns<Data.Progress & { marks: Data.Mark[] }>()),
  costs: query({}, returns<PathCost[]>()),
  /** The recording as a file. */
  save: query(OF, returns<Uint8Array>()),
  /** Whole console lines that `line` may become. */
  completeLine: query({ line: TEXT, ...SETTINGS }, returns<string[]>()),
  /** Like `runLine`, but refuses a line that would change the game. */
  queryLine: query({ line: TEXT, ...SETTINGS }, returns<Data.ConsoleAnswer>()),
  /** The console's earlier lines, oldest first. */
  consoleHistory: query({}, returns<string[]>()),
  consoleStatus: query(SETTINGS, returns<Data.ConsoleStatus>()),

  /** Stops at the ends of the history. */
  seek: move({ frame: NUMBER }),
  step: move({ frames: NUMBER }),
  play: move({ speed: NUMBER }),
  pause: move({}),
  /** Keeps playback within `span`. With no span, ends the loop. */
  loop: move({ span: optional(objectWith(SPAN)) }),
  /** Goes to the newest frame, and follows the game from there. No history is lost. */
  live: move({}),

  pauseGame: command({}),
  /** Pauses the game and writes that frame into it. */
  restoreGame: command({ frame: INTEGER }),
  /** Lets the game go on from its own frame. Later frames are discarded. A move or a pause meanwhile cancels it. */
  resumeGame: command({}),
  /** Brings back the discarded history, paused. */
  undoResume: command({}),
  /** Makes a branch the history, paused at its end. For edits that were set aside, goes to their frame and makes them again. */
  switchBranch: command({ branch: INTEGER }),
  /** An empty name removes the name. */
  setBranch: command({ branch: INTEGER, name: optional(TEXT), isKept: optional(BOOLEAN) }),
  removeBranch: command({ branch: INTEGER }),
  /** With no note, it removes the frame's bookmark. */
  setBookmark: command({ frame: INTEGER, note: optional(TEXT) }),
  /** Replaces the history with that of a file. The game is paused meanwhile, and a move cancels the load. */
  load: command({ bytes: BYTES }),
  /** `text` is coerced to the field's type. Edits reach the game at once, and are recorded as inputs. */
  set: command({ path: TEXT, text: TEXT }),
  /** Adds a row to the table at `path`: the value in `text`, or else a copy of a row. That is the member at the path `like`, row `like` of a store of columns, or the last. */
  insertRow: command({ path: TEXT, key: optional(TEXT), text: optional(TEXT), like: optional(TEXT) }),
  /** Removes the member at `path`; or with an `index`, that row from each column of the store at `path`. */
  remove: command({ path: TEXT, index: optional(INTEGER) }),
  /** Pauses the game when a condition becomes true, or when the value at `path` changes. It may return a warning. */
  addBreakpoint: command({ condition: optional(TEXT), path: optional(TEXT), label: optional(TEXT) }) as Method<
    { condition: string } | { path: string; label?: string },
    string | null
  >,
  removeBreakpoint: command({ id: INTEGER }),
  /**
   * Runs a range again, by default from the oldest frame. It leaves the game paused where it ends, diverges or is
   * cancelled, but puts a server's match back. A move or an edit cancels it.
   */
  replay: command({ from: optional(INTEGER), to: INTEGER }, returns<Data.Replayed>()),
  /** Runs a range without comparing, adds that run as a branch, and leaves the game paused where it was. */
  tryFix: command({ from: optional(INTEGER), to: INTEGER, condition: optional(TEXT) }, returns<Data.TriedFix>()),
  /** Plays on from the game's frame by itself. `status.game.exploration` tells what it finds, and each failure becomes a branch. */
  explore: command(SEARCH),
  /** Shrinks the failure of the history, or of a branch, into a new branch. */
  shrink: command({ ...SEARCH, ...OF }),
  runLine: command(
    { line: TEXT, ...SETTINGS, controls: optional(objectWith(CONTROLS)) },
    returns<Data.ConsoleAnswer>(),
  ),
  /** The pointer and the keys that the console's pins read. */
  setControls: command(CONTROLS),
};

/** The queries of the world view, which only the page of a server or of a file has. */
export const WORLD_METHODS = {
  /** The layers that never change. */
  scenery: query({}, returns<{ axes?: Axes; layers: Bodies[] }>()),
  bodies: query({ frame: INTEGER }, returns<{ frame: number; layers: Bodies[] }>()),
  /** Where a body was in the seconds around `frame`. */
  trail: query({ layer: TEXT, key: TEXT, frame: INTEGER }, returns<Trail>()),
};
