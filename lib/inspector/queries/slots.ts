import { parsePath } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import { Node } from '../../store/node-reader.js';
import type { Slot } from '../types.js';
import { anchorOf, formerRef, formerSelf } from './anchors.js';
import { changedUnder } from './changed.js';
import { describeValue } from './describe.js';
import type { FramePair } from './views.js';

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
