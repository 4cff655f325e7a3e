import { holds } from '../../base/evaluate.js';
import { parseExpression, pathsIn } from '../../base/expression.js';
import type { Path } from '../../base/path.js';
import { FIRST_NODE, Handle, holdsValues, Kind } from '../../store/format.js';
import type { Node, NodeReader } from '../../store/node-reader.js';
import type { FrameView } from '../frame-view.js';
import { refOf } from './walk.js';

const ANY_NAN = /^\s*any number became NaN\s*$/i;

export interface Condition {
  /** The paths that it reads. */
  readonly paths: readonly Path[];
  /** True if it compares a frame with the one that it was given before. */
  readonly remembers: boolean;
  holds(view: FrameView): boolean;
}

export function parseCondition(text: string): Condition {
  if (typeof text === 'string' && ANY_NAN.test(text)) return becameNaN();
  const expression = parseExpression(text);
  return {
    paths: pathsIn(expression),
    remembers: false,
    holds: (view): boolean => holds(expression, (path) => view.resolve(path).map(({ value }) => value)),
  };
}

/** Some engines keep a NaN for good, so only a node with more of them than in the frame before counts. */
function becameNaN(): Condition {
  let before = new Map<number, number>();
  return {
    paths: [],
    remembers: true,
    holds({ reader }): boolean {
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

function countNaNs(reader: NodeReader, handle: number): number {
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
