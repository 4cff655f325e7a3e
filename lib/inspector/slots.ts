import { appendStep, parsePath, type Step } from '../base/path.js';
import { Node, type NodeReader } from '../recording/nodes.js';
import { follow, pathOf, type Place, startAt, stepTo } from '../recording/place.js';
import { changedUnder } from './changed.js';
import { describeValue, isObject } from './describe.js';
import type { Job } from './slices.js';
import type { Slot } from './types.js';
import type { Moment } from './views.js';

export function stepOf(reader: NodeReader, place: Place): Step {
  return stepTo(reader, place.parent!.value as Node, place.entry!);
}

/** The same object in the frame before. A node keeps its handle for life. */
function formerSelf({ now, before }: Moment, { value }: Place): Place | undefined {
  if (!before || !isObject(now.reader, value) || before.reader.dictionary.id(value.handle) !== value.id)
    return undefined;
  return startAt(before.reader.value(value.handle) as Node);
}

/** What stood in this place of the same owner, a frame before. */
function formerPlace(moment: Moment, place: Place): Place | undefined {
  if (!place.parent) return formerSelf(moment, place);
  const owner = formerSelf(moment, place.parent) ?? formerPlace(moment, place.parent);
  const { key } = place.entry!;
  // A path writes a note with a `$`, which its own key lacks.
  const isField = place.entry!.place === 'field' && typeof key === 'string';
  const step: Step = isField ? { type: 'name', name: key } : stepOf(moment.now.reader, place);
  return owner && follow(moment.before!.reader, owner, step)[0];
}

/**
 * The path from the nearest member of a list. A member that is new in this frame may be one of an immutable store,
 * which is replaced at each change, so there only its place can be followed.
 */
export function anchorOf(moment: Moment, place: Place, path: string): string {
  const { reader } = moment.now;
  const steps: Step[] = [];
  for (let at = place; at.parent && at.depth > 1; at = at.parent) {
    const isEntity = at.entry!.place === 'index' && isObject(reader, at.value);
    if (isEntity && !path.startsWith('$') && (!moment.before || formerSelf(moment, at)))
      return steps.reduceRight(appendStep, `#${(at.value as Node).id}`);
    steps.push(stepOf(reader, at));
  }
  return path;
}

export function* slotOf(moment: Moment, place: Place, path = pathOf(moment.now.reader, place)): Job<Slot> {
  const { now, before } = moment;
  const value = describeValue(now.reader, place.value);
  const former =
    before && ((place.entry?.place === 'index' && formerSelf(moment, place)) || formerPlace(moment, place));
  let changed = !!before && value.text !== 'empty';
  if (former && former.value instanceof Node && place.value instanceof Node)
    changed = yield* changedUnder(moment, former.value, place);
  else if (former) changed = !Object.is(former.value, place.value);
  return { path, anchor: anchorOf(moment, place, path), value, changed };
}

export function placeAt({ now }: Moment, path: string): Place | undefined {
  return now.resolve(parsePath(path))[0];
}
