import { formatPath, type Path, type Segment } from '../base/path.js';
import type { LiveRef } from '../edit/live-reader.js';
import type { Edit } from '../edit/planner.js';
import { type Follower, followerOf } from './followed.js';
import { inline, plural } from './format.js';
import { refuse } from './line.js';
import type { Paths } from './paths.js';
import type { Hold } from './pins.js';

const MAX_FROZEN = 10_000;

/** One node of the tree of frozen values, in depth-first order, so that a shared prefix is followed only once. */
interface Stop {
  readonly depth: number;
  readonly segment: Segment;
  readonly follow: Follower;
  /** False for an object that only leads to frozen values. */
  readonly isHeld: boolean;
  readonly value: unknown;
}

/** Holds each primitive under the path at the value that it has now, so that objects keep their identity. */
export function frozen(paths: Paths, path: Path): Hold {
  const { state } = paths;
  const { reader, planner } = state;
  const queue = paths.at(path);
  const named = queue.length;
  const isLone = named === 1 && !queue[0].kind;
  const seen = new Set<unknown>();
  const walk: Stop[] = [];
  const way: LiveRef[] = [];
  let count = 0;

  /** Adds the ref to the walk, after any of its ancestors that are missing. Returns its depth. */
  function walkTo(ref: LiveRef): number {
    const known = way.indexOf(ref);
    if (known >= 0) return known;
    way.length = ref.parent ? walkTo(ref.parent) + 1 : 0;
    const isHeld = !ref.kind;
    const [segment, follow] = [reader.segmentTo(ref), followerOf(reader, ref)];
    walk.push({ depth: way.length, segment, follow, isHeld, value: isHeld ? ref.value : undefined });
    return way.push(ref) - 1;
  }

  for (const [index, ref] of queue.entries()) {
    if (queue.length > MAX_FROZEN) refuse(`${formatPath(path)} has over ${MAX_FROZEN} parts. Freeze a smaller part.`);
    if (ref.kind && !seen.has(ref.value)) queue.push(...reader.fields(ref), ...reader.members(ref, MAX_FROZEN));
    if (ref.kind) seen.add(ref.value);
    else if (index < named || !isConstant(ref)) {
      walkTo(ref);
      count++;
    }
  }
  // Otherwise the pin's closure would keep these objects alive.
  way.length = 0;

  function plan(current: Path): Edit[] {
    paths.at(current, 1);
    const edits: Edit[] = [];
    const reached: (LiveRef | undefined)[] = [];
    for (const { depth, segment, follow, isHeld, value } of walk) {
      const owner = depth > 0 ? reached[depth - 1] : undefined;
      const ref = (reached[depth] = depth === 0 ? state.resolve([segment]).at(0) : owner?.kind && follow(owner));
      if (isHeld && ref && (isLone || !Object.is(ref.value, value))) edits.push(planner.replace(ref, value));
    }
    return edits;
  }
  return { text: isLone ? inline(reader, queue[0]) : `its ${plural(count, 'present value')}`, plan };
}

/** A getter, or a plain field under trackedOnly. */
function isConstant({ slot, parent, cell }: LiveRef): boolean {
  return slot === 'getter' || (parent?.policy.mode === 'fixed' && !cell && slot !== 'index' && slot !== 'entry');
}
