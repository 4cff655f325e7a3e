import type { Node } from '../../store/node-reader.js';
import { listOf } from './findings.js';

/** One kind of thing that a load could not check. */
export interface Doubt {
  /** What may be wrong, and the remedy. */
  readonly text: string;
  /** A place has a node if the doubt is only about the object that was rebuilt for that node. */
  readonly places: readonly { readonly path: string; readonly rebuilt?: Node }[];
}

/** A line for each doubt that has a place left, once the rebuilt objects that are not in use are taken out. */
export function describeDoubts(doubts: readonly Doubt[], isInUse: (rebuilt: Node) => boolean = () => true): string[] {
  return doubts.flatMap(({ text, places }) => {
    const paths = places.filter(({ rebuilt }) => !rebuilt || isInUse(rebuilt)).map(({ path }) => path);
    return paths.length > 0 ? `${listOf(paths)}: ${text}` : [];
  });
}
