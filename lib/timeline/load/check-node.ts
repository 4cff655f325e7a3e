// A file with valid checksums can still hold nonsense. These checks find what would make a restore throw half way.
import type { Layout } from '../../capture/classify/layout.js';
import { isIndex } from '../../capture/classify/properties.js';
import { damaged } from '../../store/bytes.js';
import {
  BOXED,
  FIRST_NODE,
  Flag,
  Handle,
  hasFields,
  hasPairs,
  hasShape,
  holdsValues,
  isArrayKind,
  isBinary,
  Kind,
} from '../../store/format.js';
import type { Node, NodeReader } from '../../store/node-reader.js';

const MAX_LENGTH = 2 ** 32 - 1;

export function checkNode(reader: NodeReader, node: Node, layout: Layout): void {
  const { dictionary } = reader;
  const { kind, keys } = layout;
  if (kind !== reader.kind(node) || !hasRoom(layout, dictionary.size(node.handle)))
    throw damaged('a node does not fit its shape');
  if (isBinary(kind) && layout.policy.mode === 'copy') reader.elements(node);
  if (isArrayKind(kind) && keys.some((key) => key === 'length' || isIndex(key))) throw damaged('a key is not a name');
  for (let index = 0; index < dictionary.slots(node.handle); index++) checkSlot(reader, node.handle, layout, index);
}

function hasRoom({ kind, keys }: Layout, size: number): boolean {
  const members = size - keys.length;
  if (!hasFields(kind) && keys.length > 0) return false;
  if (!holdsValues(kind)) return true;
  if (kind === Kind.Object) return members === 0;
  if (kind === Kind.Cell || kind === Kind.Date) return members === 1;
  return members >= (kind === Kind.Sparse ? 2 : 0) && !(hasPairs(kind) && members % 2);
}

export function checkSlot(reader: NodeReader, owner: number, { kind, keys, flags }: Layout, index: number): void {
  const { dictionary } = reader;
  const position = dictionary.position(owner) + index;
  const number = dictionary.cells.numbers[position];
  const isNumber = number === number;
  const handle = dictionary.handleAt(position);
  const held = handle < FIRST_NODE ? undefined : dictionary.kind(handle);
  const member = index - keys.length;
  if (!isNumber && (handle < 0 || held === Kind.Free || held === Kind.Shape)) throw damaged('a slot refers to no node');
  if (handle === Handle.Hole && (kind !== Kind.Array || member < 0)) throw damaged('a hole is outside an array');
  const isProxy = !isNumber && dictionary.cells.words[position * 2 + 1] !== BOXED;
  if (isProxy && (held === undefined || !hasShape(held) || reader.shapeAt(dictionary.shape(handle)).mode === 'copy'))
    throw damaged('a proxy has no object');

  let fits = true;
  if (member < 0) fits = !(flags[index] & Flag.Accessor) || held === Kind.External;
  else if (kind === Kind.Date) fits = isNumber || handle === Handle.NaN;
  else if (kind === Kind.Table && member % 2 === 0) fits = isNumber || held === Kind.Text;
  else if (kind === Kind.View && member === 0) fits = held === Kind.Buffer || held === Kind.External;
  else if (isBinary(kind) || (kind === Kind.Sparse && (member === 1 || (member > 0 && member % 2 === 0))))
    fits = Number.isInteger(number) && number >= 0 && number <= MAX_LENGTH;
  if (!fits) throw damaged('a slot holds the wrong kind of value');
}
