import { formatPath, parsePath, type Path } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { checkReaches, shortestPaths, writesAt } from '../../recording/query/writes/filter.js';
import { firstNaN, MAY_HAVE_MISSED } from '../../recording/query/writes/first-nan.js';
import {
  type Focus,
  type Held,
  readTick,
  recordedWrites,
  type TickWrite,
  type TickWrites,
} from '../../recording/query/writes/tick.js';
import { checkRange } from '../../recording/recording.js';
import type { Internals } from '../../rewind/internals.js';
import type { ArgsOf } from '../inspector.js';
import { windowOf } from '../ranges.js';
import type { Cause, Difference, ValueInfo, Writes } from '../types.js';
import { anchorOf, isListed } from './anchors.js';
import { describeCopy, describeValue } from './describe.js';
import { refuseMisspelt, spellPath } from './spelling.js';

/** What runs a tick again. A file, a read-only inspector and a game with no loop have none. */
export type Rerunner = Pick<Internals, 'trace' | 'writes'>;

/** The writes behind a change: those of its tick, the one before it, and the first NaN. */
export class Causes {
  /** Scrolling and filtering ask for the same tick again and again. */
  private recent: { source: Source; key: string; found: TickWrites }[] = [];
  private filtered: { of: TickWrites; path: string; writes: readonly TickWrite[] } | undefined;

  constructor(private readonly rerunner: () => Rerunner | undefined) {}

  release(): void {
    this.recent = [];
    this.filtered = undefined;
  }

  /** Adds what a re-run knows to the last change of a tick at or under `asked`. */
  *explain(source: Source, asked: string, change: Difference & { frame: number }, anchor: string): Task<Cause> {
    const { frame, path, after } = change;
    const trace = this.rerunner()?.trace(source, { asked, path, frame, isRemoval: !after });
    const { overwritten, ...line } = (trace && (yield* trace)) ?? {};
    // Beside a line stands what that line changed, and not what the whole tick did.
    const before = overwritten ? describeCopy(overwritten.value) : change.before;
    const cause = { ...change, before, anchor, later: 0, ...line };
    if (after?.type !== 'number' || after.text !== 'NaN') return cause;
    const first = yield* firstNaN(source, (at) => this.writesOf(source, at, { on: 'NaN' }), change);
    if (!first) return cause;
    const caveat = first.of.isPartial ? MAY_HAVE_MISSED : undefined;
    return { ...cause, firstNaN: { ...causeOf(first.of, first.write), caveat } };
  }

  /** The write to `path` in a tick that has `later` others after it. */
  *earlierInTick(source: Source, frame: number, path: string, later: number): Task<Cause | undefined> {
    const on = parsePath(path);
    const of = yield* this.writesOf(source, frame, { on });
    const write = of && writesTo(of, on).at(-1 - later);
    return write && { ...causeOf(of, write), anchor: path, later };
  }

  *list(source: Source, frame: number, args: ArgsOf<'writes'>): Task<Writes> {
    checkRange(source.ring, { to: frame });
    const isThorough = args.thorough;
    let of = yield* this.writesOf(source, frame, { isThorough });
    if (!of) return { frame, size: 0, total: 0, from: 0, rows: [], hasTick: false };
    let { writes } = of;
    if (args.path !== undefined) {
      const on = spellPath(of.tick.after, parsePath(args.path));
      // In a large state, the objects on the path may not have been among those watched.
      if (of.isPartial) of = (yield* this.writesOf(source, frame, { on, isThorough })) ?? of;
      if (this.filtered?.of !== of || this.filtered.path !== args.path)
        this.filtered = { of, path: args.path, writes: writesAt(of, on) };
      ({ writes } = this.filtered);
      if (writes.length === 0) refuseMisspelt(of.tick.after, on);
      if (writes.length === 0) checkReaches(of.tick, on);
    }
    const { from, to } = windowOf(args, writes.length);
    const rows: Cause[] = [];
    for (let index = from; index < to; index++) yield void rows.push(causeOf(of, writes[index]));
    const { sought } = args;
    const write = sought && writesTo(of, parsePath(sought.path)).at(-1 - sought.later);
    const soughtAt = write && writes.includes(write) ? writes.indexOf(write) : undefined;
    const { caveat, isPartial } = of;
    return {
      frame,
      size: of.writes.length,
      total: writes.length,
      from,
      rows,
      hasTick: true,
      soughtAt,
      caveat,
      isPartial,
    };
  }

  private *writesOf(source: Source, frame: number, focus: Focus): Task<TickWrites | undefined> {
    const key = `${focus.isThorough} ${typeof focus.on === 'object' ? `at ${formatPath(focus.on)}` : focus.on}`;
    this.recent = this.recent.filter((each) => each.source === source && each.found.tick.frame === frame);
    // A run that watched everything answers for any focus.
    const known = this.recent.find((each) => each.key === key || !each.found.isPartial);
    if (known) return known.found;
    const rerunner = this.rerunner();
    const tick = rerunner ? undefined : yield* readTick(source, frame);
    const found = rerunner ? yield* rerunner.writes(source, frame, focus) : tick && recordedWrites(tick);
    if (found) this.recent = [...this.recent.slice(0, 1), { source, key, found }];
    return found;
  }
}

/** The writes to the very value at a path. If it has none, those that replace an object on the way, or lie under it. */
function writesTo(of: TickWrites, path: Path): TickWrite[] {
  const reaching = writesAt(of, path);
  const names = new Set([formatPath(path), ...shortestPaths(of.tick.after, of.tick.after.resolve(path))]);
  const exact = reaching.filter((write) => names.has(write.path));
  return exact.length > 0 ? exact : reaching;
}

function causeOf({ tick, writes }: TickWrites, write: TickWrite): Cause {
  const { path, before, after, trace } = write;
  const later = writes.slice(writes.indexOf(write) + 1).filter((other) => other.path === path).length;
  const anchor = anchorAt(tick.after, tick.before, path);
  return { frame: tick.frame, path, anchor, later, before: describe(before), after: describe(after), ...trace() };
}

/** A path that leads to the same field in earlier frames, also if its entity has moved in a list. */
export function anchorAt(now: FrameView, before: FrameView | undefined, path: string): string {
  const [ref] = now.resolve(parsePath(path));
  // The anchor of a member would name that object, and not its place.
  return !ref || isListed(now.reader, ref) ? path : anchorOf({ now, before }, ref, path);
}

function describe(held: Held | undefined): ValueInfo | undefined {
  return held && (held.view ? describeValue(held.view.reader, held.value) : describeCopy(held.value));
}
