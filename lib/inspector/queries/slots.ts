import { appendSegment, parsePath, type Segment } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { follow, pathOf, segmentTo, startAt, type ValueRef } from '../../recording/query/value-ref.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import type { Slot } from '../types.js';
import { changedUnder } from './changed.js';
import { describeValue, isObject } from './describe.js';
import type { FramePair } from './views.js';

export function segmentOf(reader: NodeReader, ref: ValueRef): Segment {
  return segmentTo(reader, ref.parent!.value as Node, ref.entry!);
}

/** The same object in the frame before. A node keeps its handle for life. */
function formerSelf({ now, before }: FramePair, { value }: ValueRef): ValueRef | undefined {
  if (!before || !isObject(now.reader, value) || before.reader.dictionary.id(value.handle) !== value.id)
    return undefined;
  return startAt(before.reader.value(value.handle) as Node);
}

/** What the same owner held under the same key, one frame earlier. */
function formerRef(frames: FramePair, ref: ValueRef): ValueRef | undefined {
  if (!ref.parent) return formerSelf(frames, ref);
  const owner = formerSelf(frames, ref.parent) ?? formerRef(frames, ref.parent);
  const { key } = ref.entry!;
  // A path writes a note with a `$`, which its own key lacks.
  const isField = ref.entry!.via === 'field' && typeof key === 'string';
  const segment: Segment = isField ? { type: 'name', name: key } : segmentOf(frames.now.reader, ref);
  return owner && follow(frames.before!.reader, owner, segment)[0];
}

/**
 * The path from the nearest member of a list. A member that is new in this frame may be one of an immutable store,
 * where each change replaces it. Its id would lead nowhere in the next frame, so the plain path is used.
 */
export function anchorOf(frames: FramePair, ref: ValueRef, path: string): string {
  const { reader } = frames.now;
  const segments: Segment[] = [];
  for (let at = ref; at.parent && at.depth > 1; at = at.parent) {
    const isEntity = at.entry!.via === 'index' && isObject(reader, at.value);
    if (isEntity && !path.startsWith('$') && (!frames.before || formerSelf(frames, at)))
      return segments.reduceRight(appendSegment, `#${(at.value as Node).id}`);
    segments.push(segmentOf(reader, at));
  }
  return path;
}

export function* slotOf(frames: FramePair, ref: ValueRef, path = pathOf(frames.now.reader, ref)): Task<Slot> {
  const { now, before } = frames;
  const value = describeValue(now.reader, ref.value);
  const former = before && ((ref.entry?.via === 'index' && formerSelf(frames, ref)) || formerRef(frames, ref));
  let changed = !!before && value.text !== 'empty';
  if (former && former.value instanceof Node && ref.value instanceof Node)
    changed = yield* changedUnder(frames, former.value, ref);
  else if (former) changed = !Object.is(former.value, ref.value);
  return { path, anchor: anchorOf(frames, ref, path), value, changed };
}

export function refAt({ now }: FramePair, path: string): ValueRef | undefined {
  return now.resolve(parsePath(path))[0];
}
