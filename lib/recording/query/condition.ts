import { match } from '../../base/evaluate.js';
import { parseExpression, pathsIn } from '../../base/expression.js';
import type { Path } from '../../base/path.js';
import { FIRST_NODE, Handle, holdsValues, Kind } from '../../store/format.js';
import type { Node, NodeReader } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import { read, readsState, type ValueRef } from './value-ref.js';
import { refOf } from './walk.js';

/** `NaN` alone could never hold as an expression. */
export const ANY_NAN = /^\s*(?:any\s+number\s+became\s+)?NaN\s*$/i;

export interface Condition {
  /** The paths that it reads. */
  readonly paths: readonly Path[];
  /** True if it compares a frame with the one that it was given before. */
  readonly remembers: boolean;
  holds(view: FrameView): boolean;
  /** The values that make it hold in a frame, such as the `hp` of the npc that a `*` matched. Not for one that remembers. */
  matches?(view: FrameView): ValueRef[] | undefined;
}

/** False for a condition on the notes alone, which every frame has. */
export function needsState({ paths, remembers }: Condition): boolean {
  return remembers || paths.some(readsState);
}

export function parseCondition(text: string): Condition {
  if (typeof text === 'string' && ANY_NAN.test(text)) return becameNaN();
  const expression = parseExpression(text);
  const matches = ({ reader }: FrameView): ValueRef[] | undefined => match(expression, (path) => read(reader, path));
  return { paths: pathsIn(expression), remembers: false, holds: (view) => matches(view) !== undefined, matches };
}

/** Some engines keep a NaN for good, so only a node with more of them than in the frame before counts. */
function becameNaN(): Condition {
  let before = new Map<number, number>();
  return {
    paths: [],
    remembers: true,
    holds({ reader }): boolean {
      reader.checkState();
      const known = before;
      before = new Map();
      let found = false;
      for (let handle = Handle.Notes + 1; handle < reader.dictionary.rowCount; handle++) {
        const count = countNaNs(reader, handle);
        if (count === 0) continue;
        const node = reader.value(handle) as Node;
        before.set(node.id, count);
        // A NaN among the notes, such as an input, is not the game's.
        found ||= count > (known.get(node.id) ?? 0) && isInGame(reader, node);
      }
      return found;
    },
  };
}

function isInGame(reader: NodeReader, node: Node): boolean {
  return reader.kind(node) === Kind.Cell || refOf(reader, node).depth > 0;
}

export function countNaNs(reader: NodeReader, handle: number): number {
  const { dictionary } = reader;
  const kind = handle < FIRST_NODE ? Kind.Free : dictionary.kind(handle);
  let count = 0;
  if (kind === Kind.View && reader.shape(reader.value(handle) as Node).viewType?.startsWith('Float')) {
    const elements = reader.elements(reader.value(handle) as Node);
    for (let index = 0; index < elements.length; index++) if (elements[index] !== elements[index]) count++;
  } else if (holdsValues(kind)) {
    const start = dictionary.position(handle);
    for (let at = start, end = start + dictionary.size(handle); at < end; at++)
      if (dictionary.handleAt(at) === Handle.NaN) count++;
  }
  return count;
}
