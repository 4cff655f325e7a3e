// What an inspector answers with. All of it survives JSON.
import type { Notice } from '../console/session.js';
import type { ConsoleResult, Watched } from '../console/types.js';
import type { Bookmark } from '../recording/bookmarks.js';
import type { Crash, Loss } from '../recording/types.js';
import type { RecordingCost } from '../rewind/internals.js';
import type { BlindSpot } from '../rewind/types.js';

/** Both ends are included. */
export interface Span {
  from: number;
  to: number;
}

export interface Status {
  /** What moving in time moves: the game's own objects, only this viewer's picture of a game, or that of a file. */
  moves: 'game' | 'picture' | 'file';
  /** A picture is `live` while it follows the game, even a paused game. */
  mode: 'live' | 'paused' | 'playing';
  /** The frame that this viewer is shown. With no frames yet, it and `last` are -1. */
  frame: number;
  first: number;
  last: number;
  tickRate: number;
  /** Frames a tick while playing, and otherwise 0. */
  speed: number;
  loop?: Span;
  /** A paused picture no longer shows the frame `from` that was asked for, because of what the game did since. */
  displaced?: { from: number; cause: 'evicted' | 'replaced' };
  bytes: number;
  /** Goes up when an answer may be stale though `frame` is the same: after an edit, a resume, a load, or a move and back. */
  revision: number;
  /** While this viewer's `why` runs: the share of the history that it has searched, from 0 to 1. */
  whyProgress?: number;
  /** From 0 to 1, while this viewer's `save` compresses the history. */
  saveProgress?: number;
  bookmarks: readonly Bookmark[];
  /** How many frames have no state that this viewer could be shown. Its playhead passes over them. */
  withoutState?: number;
  /** The frame shown was not stored, but run again. `checkedAt` is the stored state that the run ended in, if there is one. */
  rerun?: { checkedAt?: number };
  /** A status has either `game` or `file`. */
  game?: GameStatus;
  file?: { label?: string; crash?: Crash; lost: Loss[] };
}

export interface GameStatus {
  frame: number;
  paused: boolean;
  readOnly: boolean;
  /** False for a game that calls `record`, and so has no update to run again. */
  canReplay: boolean;
  /** What the paused game holds that its recorded frame does not. A resume keeps it. A seek drops a replay, and sets edits aside. */
  unrecorded?: 'edits' | 'replay';
  /** From 0 to 1, while any viewer's replay runs. */
  replayProgress?: number;
  /** From 0 to 1, while a file is being loaded. */
  loadProgress?: number;
  /** The state outgrew the budget, or the rewind was disposed. */
  stopped: boolean;
  maxBytes: number;
  /** What recording has cost of late. */
  cost: RecordingCost;
  /** The frames of the history from before the last resume from the past. */
  discarded?: Span;
  /** Changes when another run takes the history's place: by a resume from the past, a switch or a load. */
  historyId: number;
  /** The runs beside the history, oldest first. */
  branches: BranchInfo[];
  /** The state that a restore has been found to leave behind. */
  blindSpots: BlindSpot[];
  /** The frame that the game last went on from, if some state was not rewound to it. */
  resumedBlindAt?: number;
  breakpoints: Breakpoint[];
  /** Where breakpoints paused the game and replays diverged, oldest first. */
  marks: Mark[];
  /** The last search for failures or shrinking, running or over. */
  exploration?: Exploration;
}

export interface Exploration {
  isRunning: boolean;
  seconds: number;
  /** The share of its time that has passed. */
  progress: number;
  runs: FailingRun[];
  /** One of these is set once the inputs have been read. */
  covered?: {
    ticks: number;
    states: number;
    spread: readonly string[];
    controls: readonly string[];
    unanswered?: string;
  };
  shrinking?: { framesBefore: number; frames: number };
}

/** A branch that starts after frame `from`, and fails in frame `to`. */
export interface FailingRun extends Span {
  branch: number;
  message: string;
  /** The user's condition, if that is the failure. */
  until?: string;
  shrunk?: { framesBefore: number; steps: string[]; isComplete: boolean };
}

export interface BranchInfo extends Span {
  id: number;
  /** A future that was set aside, the edits of a pause at frame `to`, or a run that a tool has added. */
  kind: 'future' | 'edits' | 'added';
  name?: string;
  isKept: boolean;
  /** The frame after which it parts from the history. It is -1 if they share no frame, and so no ids either. */
  lastShared: number;
  edits?: readonly string[];
  /** The note of its last bookmark, among the frames that the history lacks. */
  note?: string;
}

export interface Breakpoint {
  id: number;
  text: string;
  /** What it watches, if it waits for a change and not for a condition. */
  path?: string;
}

export interface Mark {
  frame: number;
  kind: 'log' | 'edit' | 'crash' | 'breakpoint' | 'divergence' | 'bookmark';
  text: string;
}

/** A value in words, so that NaN, -0, a BigInt and a cycle travel as what they are. */
export interface ValueInfo {
  type: 'number' | 'bigint' | 'string' | 'boolean' | 'empty' | 'object' | 'reference';
  /** A literal, which parses back unless it ends in `…`; or for an object `Slime`, `Array(3)`, `Map(2)`. */
  text: string;
  /** An object's first few members. */
  preview?: string;
  /** An object's node: `#id` is a path to it. */
  id?: number;
  /** What a server's game says about the field. */
  hint?: string;
  /** How many children it has in the tree. */
  size?: number;
}

/** A value in a frame, with two paths that lead to it. */
export interface Slot {
  path: string;
  /** A path that follows the same entity when its list is reordered: `#42.pos.x`. */
  anchor: string;
  value: ValueInfo;
  /** It, or something under it, reads differently than in the frame before. */
  changed: boolean;
}

export interface TreeRow extends Slot {
  label: string;
  depth: number;
  /** The index of the row that it is under. */
  parent?: number;
  open: boolean;
  /** It is the same object as one of its ancestors. */
  cycle: boolean;
  /** It has members to show as a table. */
  tabular: boolean;
}

export interface Tree {
  frame: number;
  total: number;
  /** The index of the first of `rows`. */
  from: number;
  rows: TreeRow[];
  /** The index of the row that `reveal` named, if the open rows include it. */
  revealed?: number;
}

export interface TableRow {
  label: string;
  /** The member itself. A row of a store of columns is no value, and has none. */
  member?: Slot;
  /** One for each column; null where the member lacks that field. */
  cells: (Slot | null)[];
}

export interface Table {
  frame: number;
  /** `columns` is an ECS store: an object whose fields are lists of one length. */
  kind: 'list' | 'map' | 'set' | 'record' | 'columns';
  /** False where the members are those of typed arrays, whose length is fixed. */
  resizable: boolean;
  columns: string[];
  /** Rows in all, and those that pass the filter. */
  size: number;
  total: number;
  from: number;
  rows: TableRow[];
  /** The game has given a way to add rows and none to remove them, or the other way round. */
  only?: 'add' | 'remove';
  /** The index of the selected entity's row, if it has one that passes the filter. */
  selected?: number;
}

export interface Component {
  name: string;
  /** None for a tag. */
  fields: (Slot & { label: string })[];
}

export interface Entity {
  row: number;
  components: Component[];
}

export interface Difference {
  path: string;
  before?: ValueInfo;
  after?: ValueInfo;
}

export interface Found {
  frame: number;
  /** The value that made the difference, where one can be named. Of several fields of one member, it is that member. */
  path?: string;
  /** That value is NaN, and the condition asked for any NaN at all. */
  isNaN?: boolean;
  isAnyNaN?: boolean;
  /** If the parts of the condition matched different members: the condition that asks them all of one. */
  ofOneMember?: string;
}

/** One write. */
export interface Cause extends Difference {
  frame: number;
  /** A path that leads to the same value in earlier frames, and how many writes to it come later in this tick. */
  anchor: string;
  later: number;
  stack?: string;
  /** Why there is no stack, where the game could have given one. */
  reason?: string;
  /** For a NaN: the earlier write of a NaN that it may have spread from. */
  firstNaN?: Cause;
  caveat?: string;
}

export interface Writes {
  frame: number;
  /** False for the oldest frame, whose tick the history lacks. */
  hasTick: boolean;
  /** Writes in all, and those that pass the filter. */
  size: number;
  total: number;
  from: number;
  rows: Cause[];
  /** The index of the write that `sought` named. */
  soughtAt?: number;
  /** The state was too large to watch it all. */
  isPartial?: boolean;
  caveat?: string;
}

/** What first went wrong in a run, by frame. */
export interface RunOutcome {
  /** The frame that it reached. */
  to: number;
  error?: { frame: number; text: string };
  nanAt?: number;
  holdsAt?: number;
}

export interface TriedFix {
  /** The branch that holds the new run. */
  branch: number;
  from: number;
  old: RunOutcome;
  now: RunOutcome;
  /** The first frame that differs, and its first differences. `before` is the old run's value. */
  parting?: { frame: number; total: number; rows: Difference[] };
  /** Why the new run ended early, if not by an error of the game's. */
  stopped?: string;
  unchecked?: BlindSpot[];
}

export interface Replayed {
  ok: boolean;
  frames: number;
  /** `before` is what was recorded, and `after` what the replay made. */
  divergence?: Difference & { frame: number };
  hint?: string;
  error?: string;
  /** What it could not compare. */
  unchecked?: BlindSpot[];
}

/** A path, or a plot with all of its scopes. */
export type SeriesKey = { path: string } | { plot: string };

/** One number or state over time. Each list has an entry for each bucket, null where the value was absent. */
export interface Line {
  /** The part of a vector, the scope, or both. Empty for a plain value. */
  name: string;
  /** The value in the frame shown. */
  now?: string;
  min: (number | null)[];
  max: (number | null)[];
  /** The frame of each bucket that stands out most, for a click on a spike to land on it. */
  peak: (number | null)[];
  /** The buckets that hold a NaN or an infinity. */
  broken: number[];
  /** For a lane of booleans or state names: the names that `min` and `max` are indices of. */
  labels?: string[];
}

/** An answer that needs every frame comes at once with what has been read so far. Ask again until `progress` is 1. */
export interface Progress {
  progress: number;
}

export interface Graphs extends Progress {
  /** The first frame of the first bucket, and how many frames each holds. */
  start: number;
  bucketSize: number;
  /** The lines of each series asked for. */
  series: Line[][];
  /** How many frames have no state, and so are missing from the lines of paths. `fillsTo` runs them again. */
  unread?: number;
}

export interface GameEvent {
  frame: number;
  kind: 'log' | 'input' | 'edit' | 'crash';
  text: string;
  detail?: string;
}

export interface Events extends Progress {
  total: number;
  from: number;
  rows: GameEvent[];
  /** How many of the events that pass the filter are in or before the frame shown. */
  past: number;
}

export interface ConsoleAnswer extends ConsoleResult {
  /** The viewer's settings after the line, if it was given them. */
  panel?: object;
  /** What `plot` drew. */
  graph?: SeriesKey;
}

export interface ConsoleStatus {
  watches: Watched[];
  /** Only while there is a pin are the controls worth sending. */
  pins: string[];
  notices: Notice[];
}
