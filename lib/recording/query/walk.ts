import { holdsValues, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { childRef, childrenOf, startAt, topOf, type ValueRef } from './value-ref.js';

/**
 * Visits each node under `start` once, nearest first, so each comes with its shortest path. A typed array's elements
 * are not visited. `seen` can be shared between walks.
 */
export function* walk(
  reader: NodeReader,
  start: ValueRef = topOf(reader),
  seen = new Set<Node>(),
): Generator<ValueRef & { value: Node }> {
  const queue: ValueRef[] = [];
  const reach = (ref: ValueRef): void => {
    if (!(ref.value instanceof Node) || seen.has(ref.value)) return;
    seen.add(ref.value);
    queue.push(ref);
  };
  reach(start);
  for (const ref of queue) {
    const node = ref.value as Node;
    yield ref as ValueRef & { value: Node };
    const kind = reader.kind(node);
    for (let index = 0, count = holdsValues(kind) ? reader.entryCount(node) : 0; index < count; index++) {
      const entry = reader.entry(node, index);
      // Only its id leads to an object that is a Map's key.
      if (entry.via === 'key' && entry.key instanceof Node) reach(startAt(entry.key));
      if (entry.value instanceof Node) reach(childRef(reader, ref, entry));
    }
  }
}

/** The shortest way from the roots to a node. */
export function refOf(reader: NodeReader, node: Node): ValueRef {
  const isCell = reader.kind(node) === Kind.Cell;
  for (const ref of walk(reader)) {
    // The walk looks through a Tracked, so that one is found from its holder.
    const children = isCell && holdsValues(reader.kind(ref.value)) ? childrenOf(reader, ref) : [];
    const found = ref.value === node ? ref : children.find(({ entry }) => entry!.value === node);
    if (found) return found;
  }
  return startAt(node);
}
