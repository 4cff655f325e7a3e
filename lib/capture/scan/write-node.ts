import {
  CELL_BYTES,
  cellsFor,
  External,
  Flag,
  Handle,
  isBinary,
  Kind,
  SHAPE_HEADER,
  VIEW_HEADER,
} from '../../store/format.js';
import { writeText } from '../../store/text.js';
import { bytesOf } from '../classify/byte-range.js';
import { ClassInfo, classOf, nameOfFunction, ownValue } from '../classify/class-info.js';
import { fingerprintOf } from '../classify/fingerprint.js';
import { Layout } from '../classify/layout.js';
import { memberAt, readMembers, readPairs } from '../classify/members.js';
import { Policy } from '../classify/policy.js';
import { Accessor, VIRTUAL } from '../classify/properties.js';
import { decoratedName } from '../observe/tracked.js';
import { Root } from '../root.js';
import type { Nodes } from './nodes.js';

const PRIMITIVES = new Policy('copy');
const FUNCTION = classOf(Function);
const NO_MEMBERS: readonly unknown[] = [];

/** The policy for what an object's slots hold. */
export function policyBelow(object: object, { kind, policy }: Layout): Policy {
  // A Tracked hands out its value with no proxy around it.
  return kind === Kind.Cell && policy.mode === 'watch' && !(object instanceof Root) ? policy.scanned : policy;
}

/** Writes all of an object into fresh cells. `fields` starts with the values of its layout's keys. */
export function writeNode(nodes: Nodes, handle: number, shape: number, fields: readonly unknown[]): void {
  const { writer, refCounts, dictionary } = nodes;
  const object = nodes.values[handle] as object;
  const layout = nodes.values[shape] as Layout;
  refCounts.link(handle, shape);
  if (dictionary.kind(handle) !== Kind.Free) refCounts.unlinkAll(handle);
  if (isBinary(layout.kind)) return writeBytes(nodes, handle, layout, shape);

  const members = membersOf(object, layout);
  const policy = policyBelow(object, layout);
  let position = writer.allocate(handle, layout.kind, shape, layout.keys.length + members.length);
  for (let index = 0; index < layout.keys.length; index++) {
    if (layout.flags[index] & Flag.Accessor) nodes.fillWith(handle, position++, nodes.leaf(handle, fields[index]));
    else nodes.fill(handle, position++, fields[index], policy);
  }
  for (let index = 0; index < members.length; index++) nodes.fill(handle, position++, memberAt(members, index), policy);
  writer.encodeCells(handle);
}

function membersOf(object: object, layout: Layout): readonly unknown[] {
  if (layout.kind === Kind.Object) return NO_MEMBERS;
  if (layout.kind === Kind.Array) return object as unknown[];
  const members: unknown[] = [];
  if (layout.kind === Kind.Table || layout.kind === Kind.Sparse)
    readPairs(object, layout, members, () => layout.kind === Kind.Table);
  else readMembers(object, layout.kind, members);
  return members;
}

/**
 * A view of a whole buffer leaves the bytes to the buffer's own node, so that several views cost one copy. A view of a
 * part keeps only that part: the rest may be Node's pool of small Buffers or a WASM heap, which others are using.
 */
function writeBytes(nodes: Nodes, handle: number, { kind, policy }: Layout, shape: number): void {
  const { writer, dictionary } = nodes;
  const object = nodes.values[handle] as object;
  const bytes = bytesOf(object, kind);
  const buffer = kind === Kind.View ? (object as ArrayBufferView).buffer : undefined;
  const isInNode =
    buffer && (bytes.length === buffer.byteLength || policy.mode === 'copy' || nodes.objects.has(buffer));
  const header = buffer ? VIEW_HEADER : 1;
  const size = header + (isInNode ? 0 : cellsFor(bytes.length));
  const position = writer.allocate(handle, kind, shape, size);
  const { numbers } = dictionary.cells;
  numbers[position + size - 1] = 0;
  numbers[position + header - 1] = bytes.length;
  if (buffer) {
    nodes.fillWith(handle, position, isInNode ? nodes.enter(handle, buffer, policy) : nodes.leaf(handle, buffer));
    numbers[position + 1] = bytes.byteOffset;
  }
  if (!isInNode) dictionary.cells.bytes.set(bytes, (position + header) * CELL_BYTES);
  writer.encodeCells(handle);
}

/** Writes a text, a shape, or the description of something kept by reference. */
export function writeLeaf(nodes: Nodes, handle: number, names: ReadonlyMap<unknown, string>): void {
  const { writer } = nodes;
  const value = nodes.values[handle];
  if (typeof value === 'string') return writeText(writer, handle, Kind.Text, value);
  if (typeof value === 'bigint') return writeText(writer, handle, Kind.BigInt, value.toString());
  nodes.descriptions++;
  if (isA(value, Layout)) return writeShape(nodes, handle, value);
  const slots = describeExternal(value as object | symbol, names);
  const position = writer.allocate(handle, Kind.External, 0, slots.length);
  slots.forEach((slot, index) => nodes.fill(handle, position + index, slot, PRIMITIVES));
  writer.encodeCells(handle);
}

function writeShape(nodes: Nodes, handle: number, layout: Layout): void {
  const { type, viewType, self, lock, givenName, policy, keys, flags } = layout;
  const position = nodes.writer.allocate(handle, Kind.Shape, 0, SHAPE_HEADER + keys.length * 2);
  // The class that a class extends is part of the code, so a file need not name it.
  nodes.fillWith(handle, position, type.prototype ? nodes.leaf(handle, self ? FUNCTION : type) : Handle.Null);
  if (self) nodes.fillWith(handle, position + 1, nodes.leaf(handle, self));
  else nodes.fill(handle, position + 1, viewType ?? lock, PRIMITIVES);
  const slots = [
    givenName,
    policy.root,
    policy.mode,
    ...keys.flatMap((key, index) => [decoratedName(key) ?? key, flags[index] & ~VIRTUAL]),
  ];
  slots.forEach((slot, index) => nodes.fill(handle, position + 2 + index, slot, PRIMITIVES));
  nodes.writer.encodeCells(handle);
}

/** `instanceof` throws for a revoked proxy. */
export function isA<T>(value: unknown, type: abstract new (...args: never[]) => T): value is T {
  try {
    return value instanceof type;
  } catch {
    return false;
  }
}

export type ExternalSlots = [
  type: External,
  name: string,
  givenName: string | undefined,
  detail: unknown,
  fingerprint?: number,
];

export function describeExternal(value: object | symbol, names: ReadonlyMap<unknown, string>): ExternalSlots {
  const givenName = names.get(value);
  if (typeof value === 'symbol') {
    const key = Symbol.keyFor(value);
    return [key === undefined ? External.Symbol : External.RegisteredSymbol, value.description ?? '', givenName, key];
  }
  try {
    if (typeof value === 'function') return [External.Function, nameOfFunction(value), givenName, undefined];
    if (value instanceof Accessor) return [External.Accessor, '', undefined, undefined];
    if (value instanceof ClassInfo) {
      const className = names.get(value.prototype) ?? names.get(ownValue(value.prototype!, 'constructor'));
      if (value.isBuiltIn) return [External.BuiltIn, value.name, className, value.hasPrivate];
      return [External.Class, value.name, className, value.hasPrivate, fingerprintOf(value)];
    }
    const info = classOf(value);
    if (info.kind === Kind.Buffer)
      return [External.SharedBytes, info.name, givenName, (value as ArrayBuffer).byteLength];
    const tag = ownValue(value, Symbol.toStringTag);
    const isHost = info.isHost || info.base !== undefined || tag !== undefined || value === globalThis;
    return [isHost ? External.Host : External.Opaque, typeof tag === 'string' ? tag : info.name, givenName, undefined];
  } catch {
    return [External.Host, 'inaccessible object', givenName, undefined];
  }
}
