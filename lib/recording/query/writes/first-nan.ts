import { parsePath } from '../../../base/path.js';
import type { Task } from '../../../base/task.js';
import { type FrameView, MovingView, type Source } from '../../frame-view.js';
import { moveTo } from '../../move-to.js';
import { searchFrames } from '../search.js';
import { pathOf, topOf } from '../value-ref.js';
import { nansUnder } from './nans.js';
import type { TickWrite, TickWrites } from './tick.js';

/** Each costs a run of one tick. */
const MAX_TICKS = 16;
const MAX_SUSPECTS = 64;

export const MAY_HAVE_MISSED = 'The state is too large to watch it all, so an earlier NaN may have been missed.';

export interface FirstNaN {
  readonly of: TickWrites;
  readonly write: TickWrite;
}

/**
 * Follows the NaN that a tick left at `path` back to the first one that was written. It passes over the NaNs that
 * cannot have spread to it: older or short-lived ones that the tick did not read, and those that the history starts with.
 * Undefined if it finds none that is known to have come earlier.
 */
export function* firstNaN(
  source: Source,
  writesOf: (frame: number) => Task<TickWrites | undefined>,
  { frame, path }: { frame: number; path: string },
): Task<FirstNaN | undefined> {
  let first: FirstNaN | undefined;
  let wanted = [path];
  for (let at: number | undefined = frame, ticks = 0; at !== undefined && ticks < MAX_TICKS; ticks++) {
    const of: TickWrites | undefined = yield* writesOf(at);
    if (!of) break;
    const nans = of.writes.filter(({ nanPath }) => nanPath !== undefined);
    const known = nans.filter(({ nanPath }) => wanted.includes(nanPath!)).at(-1);
    // One that nothing read may still share its source with the later ones, through a local variable.
    const counts = (nanPath: string): boolean => !of.unreadNaNs?.has(nanPath) || hasNaNAt(of.tick.after, nanPath);
    const write = nans.find((each) => each === known || counts(each.nanPath!)) ?? nans.at(0);
    if (!write) break;
    if (at < frame || (write !== known && write.isOrdered)) first = { of, write };
    wanted = yield* suspectsOf(source, of);
    const clean: number | undefined = yield* lastFrameWithout(source, wanted, at - 2);
    at = clean === undefined ? undefined : clean + 1;
  }
  return first;
}

/** The NaNs from before a tick that may have spread in it. */
function* suspectsOf(source: Source, { tick, unreadNaNs }: TickWrites): Task<string[]> {
  const oldest = yield* moveTo(new MovingView(source), source.ring.first);
  const { reader } = tick.before;
  const suspects: string[] = [];
  for (const ref of nansUnder(reader, topOf(reader))) {
    const path = pathOf(reader, ref);
    if (!unreadNaNs?.has(path) && !hasNaNAt(oldest, path) && suspects.push(path) === MAX_SUSPECTS) break;
    yield;
  }
  return suspects;
}

function* lastFrameWithout(source: Source, paths: readonly string[], to: number): Task<number | undefined> {
  if (paths.length === 0) return undefined;
  const sees = (view: FrameView): boolean => !paths.some((path) => hasNaNAt(view, path));
  return yield* searchFrames(source, { sees }, { to, direction: -1 });
}

function hasNaNAt(view: FrameView, path: string): boolean {
  return Number.isNaN(view.resolve(parsePath(path))[0]?.value);
}
