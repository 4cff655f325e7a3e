// What a recording itself knows of a tick's writes: which values changed in each of its phases, in no order.
import { PAGE_ROOT } from '../../../base/page-root.js';
import type { Path } from '../../../base/path.js';
import type { Task } from '../../../base/task.js';
import { Op } from '../../../store/format.js';
import type { Value } from '../../../store/node-reader.js';
import { type FrameView, MovingView, type Source } from '../../frame-view.js';
import { moveBefore } from '../../move-to.js';
import { differenceTask, type Pair } from '../diff.js';
import { editsIn } from '../read-notes.js';
import { pathOf, topOf } from '../value-ref.js';
import { nansUnder } from './nans.js';

/** A value in a frame, or a detached one that no frame has. */
export type Held =
  { readonly view: FrameView; readonly value: Value } | { readonly view?: undefined; readonly value: unknown };

export interface TickWrite {
  /** Where the tick left the value, or else where it last was. */
  readonly path: string;
  /** Absent where a key or a member was added, or removed. */
  readonly before?: Held;
  readonly after?: Held;
  /** Turning a stack into text is slow, so it waits until it is asked for. */
  readonly trace: () => Trace;
  /** False if it may belong earlier in the list. */
  readonly isOrdered: boolean;
  /** The NaN that it stored: at its own path, or inside a new object. */
  readonly nanPath?: string;
}

/** It has either a stack or a reason. */
export interface Trace {
  /** Starts at the game's own line. */
  stack?: string;
  /** Why no line can be named, as a sentence. */
  reason?: string;
}

export interface Phase {
  readonly before: FrameView;
  readonly after: FrameView;
  readonly pairs: readonly Pair[];
}

export interface Tick {
  readonly frame: number;
  /** The whole frames around it. */
  readonly before: FrameView;
  readonly after: FrameView;
  readonly outside: Phase;
  /** Undefined for a frame that `record` stored. All its changes are then in `outside`. */
  readonly update?: Phase;
  readonly hooks?: Phase;
}

export interface TickWrites {
  readonly tick: Tick;
  readonly writes: readonly TickWrite[];
  /** The paths of the NaNs that the update is known not to have read. */
  readonly unreadNaNs?: ReadonlySet<string>;
  /** Some objects were not watched. Their changes are listed all the same, but with no line and in no order. */
  readonly isPartial?: boolean;
  /** What the user should know of the list. */
  readonly caveat?: string;
}

/** Which writes matter most, where the state is too large to watch it all. */
export interface Focus {
  readonly on?: Path | 'NaN';
  /** Watches every object that those change, though the objects stay slower afterwards. */
  readonly isThorough?: boolean;
}

export const NO_UPDATE = 'That frame has no update to run again.';
export const OUTSIDE = 'It was written outside the update.';
export const BY_HOOK = 'An afterUpdate hook wrote it.';

/** `view` is at the end of the frame. */
export function outsideReason(view: FrameView): string {
  const edits = editsIn(view);
  if (!edits?.length) return OUTSIDE;
  return `It was written outside the update, where the game was edited: ${edits.join('; ')}`;
}

/** Undefined if the history lacks the frame before. */
export function* readTick(source: Source, frame: number): Task<Tick | undefined> {
  const views: MovingView[] = [];
  const ops: number[] = [];
  // Each view goes one phase further than the last.
  while (ops.at(-1) !== Op.End) {
    if (!source.ring.chunkAt(frame - 1)) return undefined;
    const view = new MovingView(source);
    yield* moveBefore(view, frame);
    if (view.frame !== frame - 1) return undefined;
    for (let phase = 0; phase < views.length; phase++) ops[phase] = view.cursor.advance();
    if (views.push(view) > 1) view.frame = frame;
  }
  const phases: Phase[] = [];
  for (const [index, after] of views.slice(1).entries()) {
    const before = views[index];
    const pairs = yield* differenceTask(before, after, [[topOf(before.reader), topOf(after.reader)]]);
    phases.push({ before, after, pairs });
  }
  const [outside, update, hooks] = phases;
  return { frame, before: views[0], after: views.at(-1)!, outside, update, hooks };
}

/** All the writes of a tick, given those of its update. */
export function writesAround(tick: Tick, ofUpdate: readonly TickWrite[]): TickWrite[] {
  const outside = changesIn(tick.outside, tick.update ? outsideReason(tick.after) : NO_UPDATE);
  return [...outside, ...ofUpdate, ...changesIn(tick.hooks, BY_HOOK)].filter(({ path }) => !isBookkeeping(path));
}

/** A page's timers and listeners are tickback's own. The variables that their callbacks close over are the game's. */
function isBookkeeping(path: string): boolean {
  return path.startsWith(`${PAGE_ROOT}.`) && !path.includes('.#');
}

/** For a tick that cannot be run again. */
export function recordedWrites(tick: Tick, reason?: string): TickWrites {
  return { tick, writes: writesAround(tick, changesIn(tick.update, reason)) };
}

function changesIn(phase: Phase | undefined, reason: string | undefined): TickWrite[] {
  return phase?.pairs.map((pair) => recordedWrite(phase, pair, reason)) ?? [];
}

export function recordedWrite({ before, after }: Phase, [old, now]: Pair, reason: string | undefined): TickWrite {
  const [nan] = now ? nansUnder(after.reader, now, before.reader.dictionary.nextId) : [];
  return {
    path: now ? pathOf(after.reader, now) : pathOf(before.reader, old!),
    before: old && { view: before, value: old.value },
    after: now && { view: after, value: now.value },
    trace: () => (reason ? { reason } : {}),
    isOrdered: false,
    nanPath: nan && pathOf(after.reader, nan),
  };
}
