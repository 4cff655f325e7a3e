import { TickbackError } from '../../base/errors.js';
import { parsePath, type Segment } from '../../base/path.js';
import type { FrameView } from '../../recording/frame-view.js';
import { childrenOf, firstRefs, follow, type ValueRef } from '../../recording/query/value-ref.js';
import { hasPairs } from '../../store/format.js';
import { Node } from '../../store/node-reader.js';
import { anchorOf } from '../queries/anchors.js';

/** Gives a function from a shape's path to its key, which names the same entity in every frame. */
export function keysIn(view: FrameView): (path: string) => string {
  const { reader } = view;
  /** A frame finds a Map's entry by reading them all, and a layer asks for each. */
  const indexes = new Map<Node, Map<unknown, ValueRef>>();

  function childOf(owner: ValueRef | undefined, segment: Segment): ValueRef | undefined {
    if (!(owner?.value instanceof Node)) return undefined;
    const { value } = owner;
    if (hasPairs(reader.kind(value)) && !indexes.has(value))
      indexes.set(value, new Map(childrenOf(reader, owner).map((child) => [child.entry!.key, child])));
    const index = indexes.get(value);
    const entry =
      segment.type === 'name'
        ? (index?.get(segment.name) ?? index?.get(Number(segment.name)))
        : segment.type === 'key' && index?.get(segment.key);
    return entry || follow(reader, owner, segment)[0];
  }

  return (path) => {
    try {
      const [first, ...rest] = parsePath(path);
      const ref = rest.reduce(childOf, firstRefs(reader, first).at(0));
      return ref ? anchorOf({ now: view, before: undefined }, ref, path) : path;
    } catch (error) {
      // A click on the shape says what is wrong with its path.
      if (error instanceof TickbackError) return path;
      throw error;
    }
  };
}
