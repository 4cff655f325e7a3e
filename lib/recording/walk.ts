import { hasShape, Kind } from '../store/format.js';
import { Node, type NodeReader } from '../store/node-reader.js';
import { childPlace, childrenOf, type Place, startAt, topOf } from './place.js';

/**
 * Visits each node under `start` once, nearest first, so each comes with its shortest path. A typed array's elements
 * are not visited. `seen` can be shared between walks.
 */
export function* walk(
  reader: NodeReader,
  start: Place = topOf(reader),
  seen = new Set<Node>(),
): Generator<Place & { value: Node }> {
  const queue: Place[] = [];
  const reach = (place: Place): void => {
    if (!(place.value instanceof Node) || seen.has(place.value)) return;
    seen.add(place.value);
    queue.push(place);
  };
  reach(start);
  for (const place of queue) {
    const node = place.value as Node;
    yield place as Place & { value: Node };
    const kind = reader.kind(node);
    for (
      let index = 0, count = hasShape(kind) && kind < Kind.View ? reader.entryCount(node) : 0;
      index < count;
      index++
    ) {
      const entry = reader.entry(node, index);
      // Only its id leads to an object that is a Map's key.
      if (entry.place === 'key' && entry.key instanceof Node) reach(startAt(entry.key));
      if (entry.value instanceof Node) reach(childPlace(reader, place, entry));
    }
  }
}

/** The shortest way from the roots to a node. */
export function placeOf(reader: NodeReader, node: Node): Place {
  const isCell = reader.kind(node) === Kind.Cell;
  for (const place of walk(reader)) {
    // The walk looks through a Tracked, so that one is found from its holder.
    const children = isCell && reader.kind(place.value) < Kind.View ? childrenOf(reader, place) : [];
    const found = place.value === node ? place : children.find(({ entry }) => entry!.value === node);
    if (found) return found;
  }
  return startAt(node);
}
