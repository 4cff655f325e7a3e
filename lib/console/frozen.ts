import type { Steps } from '../base/drain.js';
import { formatPath, type Path, type Step } from '../base/path.js';
import type { Edit } from '../live-edits.js';
import type { LivePlace } from '../live-places.js';
import { inline, plural } from './format.js';
import { refuse } from './line.js';
import type { Paths } from './paths.js';
import type { Pin } from './pins.js';

const MAX_FROZEN = 10_000;

/** A step of a walk that visits each frozen value, and takes the steps that neighbours share only once. */
interface Stop {
  readonly depth: number;
  readonly step: Step;
  /** False for an object on the way. */
  readonly isHeld: boolean;
  readonly value: unknown;
}

/** Holds each primitive under the path at the value that it has now, so that objects keep their identity. */
export function* frozen(paths: Paths, path: Path): Steps<Pick<Pin, 'text' | 'plan'>> {
  const { state } = paths;
  const { reader, planner } = state;
  const queue = yield* paths.atSteps(path);
  const named = queue.length;
  const isLone = named === 1 && !queue[0].kind;
  const seen = new Set<unknown>();
  const walk: Stop[] = [];
  const way: LivePlace[] = [];
  let count = 0;

  /** Returns the place's depth. */
  function walkTo(place: LivePlace): number {
    const known = way.indexOf(place);
    if (known >= 0) return known;
    way.length = place.parent ? walkTo(place.parent) + 1 : 0;
    const isHeld = !place.kind;
    walk.push({ depth: way.length, step: reader.stepTo(place), isHeld, value: isHeld ? place.value : undefined });
    return way.push(place) - 1;
  }

  for (const [index, place] of queue.entries()) {
    if (queue.length > MAX_FROZEN) refuse(`${formatPath(path)} has over ${MAX_FROZEN} parts. Freeze a smaller part.`);
    if (place.kind && !seen.has(place.value)) queue.push(...reader.fields(place), ...reader.members(place, MAX_FROZEN));
    if (place.kind) seen.add(place.value);
    else if (index < named || !isConstant(place)) {
      walkTo(place);
      count++;
    }
    yield;
  }
  // Or the pin would keep these objects alive.
  way.length = 0;

  function* plan(): Generator<Edit[]> {
    paths.at(path, 1);
    const reached: (LivePlace | undefined)[] = [];
    for (const { depth, step, isHeld, value } of walk) {
      const owner = depth > 0 ? reached[depth - 1] : undefined;
      const place = (reached[depth] =
        depth === 0 ? state.resolve([step]).at(0) : owner && reader.follow(owner, step).at(0));
      if (isHeld) yield place && (isLone || !Object.is(place.value, value)) ? [planner.replace(place, value)] : [];
    }
  }
  return { text: isLone ? inline(reader, queue[0]) : `its ${plural(count, 'present value')}`, plan };
}

/** A getter, or a plain field under trackedOnly. */
function isConstant({ slot, parent, cell }: LivePlace): boolean {
  return slot === 'getter' || (parent?.policy.mode === 'fixed' && !cell && slot !== 'index' && slot !== 'entry');
}
