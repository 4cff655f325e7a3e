import type { Task } from '../../base/task.js';
import { bytesDiffer } from '../../recording/query/differs.js';
import type { ValueRef } from '../../recording/query/value-ref.js';
import { describeExternal } from '../../store/detach.js';
import { Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { FramePair } from './views.js';

const SLOTS_PER_YIELD = 1024;

/** For each pair of frames, the nodes known to be unchanged, so that a large object which many rows share is walked once. */
const unchanged = new WeakMap<FramePair, Map<Node, Node>>();

/**
 * Whether anything under `ref` reads differently than under `former`. Unlike a diff, this stops at the first difference,
 * and an equal copy counts as no change. A link back to an owner of `ref` is not followed, or every entity
 * that knows its world would change in every frame.
 */
export function* changedUnder(frames: FramePair, former: Node, ref: ValueRef): Task<boolean> {
  const [before, now] = [frames.before!.reader, frames.now.reader];
  const known = unchanged.get(frames) ?? unchanged.set(frames, new Map()).get(frames)!;
  const owners = new Set<Value>();
  for (let above = ref.parent; above; above = above.parent) owners.add(above.value);
  // A Map is iterated in the order of insertion, so it is the queue as well.
  const reached = new Map([[ref.value as Node, former]]);
  let isWhole = true;
  let slots = 0;

  function mayMatch(old: Value, value: Value): boolean {
    if (!(old instanceof Node && value instanceof Node)) return Object.is(old, value);
    const partner = reached.get(value) ?? known.get(value);
    if (partner) return partner === old;
    if (!owners.has(value)) return Boolean(reached.set(value, old));
    isWhole = false;
    return old.id === value.id;
  }

  for (const [node, old] of reached) {
    if (!isAlike(before, old, now, node)) return true;
    const kind = now.kind(node);
    if (kind === Kind.View || kind === Kind.Buffer) {
      if (yield* bytesDiffer(before.bytes(old), now.bytes(node))) return true;
    } else if (kind !== Kind.External) {
      for (let index = 0, count = now.dictionary.slots(node.handle); index < count; index++) {
        if (!mayMatch(before.slotOf(old, index), now.slotOf(node, index))) return true;
        if (++slots % SLOTS_PER_YIELD === 0) yield;
      }
    }
  }
  for (const [node, old] of isWhole ? reached : []) {
    known.set(node, old);
    if (++slots % SLOTS_PER_YIELD === 0) yield;
  }
  return false;
}

/** Whether two nodes have the same kind, size and shape. Their values may differ. */
function isAlike(before: NodeReader, old: Node, now: NodeReader, node: Node): boolean {
  const kind = now.kind(node);
  if (before.kind(old) !== kind) return false;
  if (kind === Kind.External)
    return old.id === node.id || describeExternal(before, old) === describeExternal(now, node);
  const [from, to] = [before.dictionary, now.dictionary];
  if (from.size(old.handle) !== to.size(node.handle)) return false;
  return kind === Kind.Cell || from.id(from.shape(old.handle)) === to.id(to.shape(node.handle));
}
