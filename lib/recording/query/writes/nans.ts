import { holdsValues, Kind } from '../../../store/format.js';
import { Node, type NodeReader } from '../../../store/node-reader.js';
import { childRef, childrenOf, type ValueRef } from '../value-ref.js';

/** The NaNs at or under a value, nearest first. It enters only the objects whose ids are `firstId` or more. */
export function* nansUnder(reader: NodeReader, start: ValueRef, firstId = 0): Generator<ValueRef> {
  const seen = new Set<Node>();
  const queue = [start];
  for (const ref of queue) {
    const { value } = ref;
    if (Number.isNaN(value)) yield ref;
    if (!(value instanceof Node) || (firstId > 0 && value.id < firstId) || seen.has(value)) continue;
    seen.add(value);
    const kind = reader.kind(value);
    if (holdsValues(kind)) for (const child of childrenOf(reader, ref)) queue.push(child);
    const elements = kind === Kind.View ? reader.elements(value) : [];
    for (let key = 0; key < elements.length; key++)
      if (Number.isNaN(elements[key])) yield childRef(reader, ref, { via: 'index', key, value: NaN });
  }
}
