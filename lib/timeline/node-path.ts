import { pathOf } from '../recording/query/value-ref.js';
import { refOf } from '../recording/query/walk.js';
import { FIRST_NODE, Kind } from '../store/format.js';
import type { Node, NodeReader } from '../store/node-reader.js';

/** A node's path, for a warning. A buffer goes by the path of a view, since it seldom has one of its own. */
export function pathOfNode(reader: NodeReader, node: Node): string {
  const { dictionary } = reader;
  for (let view = FIRST_NODE; view < dictionary.rowCount; view++) {
    if (dictionary.kind(view) === Kind.View && dictionary.handleAt(dictionary.position(view)) === node.handle)
      return pathOf(reader, refOf(reader, reader.value(view) as Node));
  }
  return pathOf(reader, refOf(reader, node));
}
