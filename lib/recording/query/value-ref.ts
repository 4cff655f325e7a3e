import { describe, TickbackError } from '../../base/errors.js';
import { appendSegment, formatPath, isIdentifier, type Path, type Segment } from '../../base/path.js';
import type { Literal } from '../../base/scanner.js';
import { Handle, HOLE, Kind } from '../../store/format.js';
import { type Entry, Node, type NodeReader, type Value } from '../../store/node-reader.js';

/** A value in a frame, and the way to it. */
export interface ValueRef {
  /** With any Tracked looked through. */
  readonly value: Value;
  /** The place of the node that holds it, and which of its entries it is. A path's start has neither. */
  readonly parent?: ValueRef;
  readonly entry?: Entry;
  readonly depth: number;
}

/** A path deeper than this is printed from its nearest node: `#42.next`. */
const MAX_PRINTED_DEPTH = 64;
const INDEX = /^-?(?:0|[1-9]\d*)$/;

export function startAt(node: Node): ValueRef {
  return { value: node, depth: 0 };
}

/** The table of roots: the place of the empty path. */
export function topOf(reader: NodeReader): ValueRef {
  return startAt(reader.value(Handle.Roots) as Node);
}

export function childRef(reader: NodeReader, parent: ValueRef, entry: Entry): ValueRef {
  return { value: reader.unwrap(entry.value), parent, entry, depth: parent.depth + 1 };
}

/** Holes are left out. */
export function childrenOf(reader: NodeReader, parent: ValueRef): ValueRef[] {
  const { value: node } = parent;
  const children: ValueRef[] = [];
  for (let index = 0, count = node instanceof Node ? reader.entryCount(node) : 0; index < count; index++) {
    const entry = reader.entry(node as Node, index);
    if (entry.value !== HOLE) children.push(childRef(reader, parent, entry));
  }
  return children;
}

/** The places that a path leads to: none if the frame lacks it, and several only through a `*`. */
export function resolve(reader: NodeReader, path: Path): ValueRef[] {
  let refs = firstRefs(reader, path[0]);
  for (let at = 1; at < path.length && refs.length > 0; at++) {
    const segment = path[at];
    refs = refs.length === 1 ? follow(reader, refs[0], segment) : refs.flatMap((ref) => follow(reader, ref, segment));
  }
  return refs;
}

function firstRefs(reader: NodeReader, segment: Segment): ValueRef[] {
  if (segment.type === 'node') {
    const node = reader.find(segment.id);
    return node ? [{ value: reader.unwrap(node), depth: 0 }] : [];
  }
  const roots = topOf(reader);
  if (segment.type !== 'name') return follow(reader, roots, segment);
  const found = follow(reader, roots, { type: 'key', key: segment.name });
  if (found.length > 0 || !segment.name.startsWith('$')) return found;
  return follow(reader, startAt(reader.value(Handle.Notes) as Node), { type: 'name', name: segment.name.slice(1) });
}

export function follow(reader: NodeReader, parent: ValueRef, segment: Segment): ValueRef[] {
  if (segment.type === 'all') return childrenOf(reader, parent);
  const entry = parent.value instanceof Node ? findEntry(reader, parent.value, segment) : undefined;
  return entry && entry.value !== HOLE ? [childRef(reader, parent, entry)] : [];
}

function findEntry(reader: NodeReader, node: Node, segment: Exclude<Segment, { type: 'all' }>): Entry | undefined {
  const kind = reader.kind(node);
  if (kind === Kind.External) return undefined;
  if (segment.type === 'node') {
    const isIt = (value: Value): boolean => value instanceof Node && value.id === segment.id;
    return search(reader, node, 0, ({ via, key, value }) => isIt(key) || (via === 'index' && isIt(value)));
  }
  const fields = reader.fieldCount(node);
  const member = (key: Literal): Entry | undefined =>
    search(reader, node, fields, (entry) => Object.is(entry.key, key));
  if (segment.type === 'key' && kind === Kind.Map) return member(segment.key === 0 ? 0 : segment.key);

  const name = segment.type === 'name' ? segment.name : String(segment.key);
  const isMemberIndex = kind === Kind.Set && segment.type === 'key' && typeof segment.key === 'number';
  const field = fields > 0 && !isMemberIndex ? reader.shape(node).keys.indexOf(name) : -1;
  if (field >= 0) return reader.entry(node, field);
  if (kind === Kind.Object || kind === Kind.Date) return undefined;
  if (kind === Kind.Table) return member(name);
  if (kind === Kind.Map) return member(name) ?? (INDEX.test(name) ? member(Number(name)) : countOf(reader, node, name));
  if (!INDEX.test(name)) return countOf(reader, node, name);
  const length = reader.length(node);
  const index = Number(name) < 0 ? length + Number(name) : Math.abs(Number(name));
  if (kind === Kind.Sparse) return member(index);
  return index >= 0 && index < length ? reader.entry(node, fields + index) : undefined;
}

function countOf(reader: NodeReader, node: Node, name: string): Entry | undefined {
  const kind = reader.kind(node);
  const word = kind === Kind.Map || kind === Kind.Set ? 'size' : 'length';
  return name === word ? { via: 'field', key: word, value: reader.length(node) } : undefined;
}

function search(reader: NodeReader, node: Node, from: number, test: (entry: Entry) => boolean): Entry | undefined {
  for (let index = from, count = reader.entryCount(node); index < count; index++) {
    const entry = reader.entry(node, index);
    if (test(entry)) return entry;
  }
  return undefined;
}

/** The segment that `follow` takes to exactly this entry. */
export function segmentTo(reader: NodeReader, owner: Node, { via, key }: Entry): Segment {
  if (key instanceof Node) return { type: 'node', id: key.id };
  if (via === 'index') {
    const isShadowed = reader.kind(owner) === Kind.Set && reader.shape(owner).keys.includes(String(key));
    return isShadowed ? { type: 'key', key: key as number } : { type: 'name', name: String(key) };
  }
  if (via === 'key') {
    const isFree = typeof key === 'string' && isIdentifier(key) && !reader.shape(owner).keys.includes(key);
    return isFree ? { type: 'name', name: key } : { type: 'key', key: key as Literal };
  }
  const name = String(key);
  if (owner.handle === Handle.Notes) return { type: 'name', name: `$${name}` };
  const needsDot = isIdentifier(name) || /^\d+$/.test(name) || reader.kind(owner) === Kind.Map;
  return needsDot ? { type: 'name', name } : { type: 'key', key: name };
}

/** A path that parses back to this place. */
export function pathOf(reader: NodeReader, ref: ValueRef): string {
  const segments: Segment[] = [];
  let start = ref;
  for (
    const limit = ref.depth > MAX_PRINTED_DEPTH ? 1 : Infinity;
    start.parent && segments.length < limit;
    start = start.parent
  ) {
    const segment = segmentTo(reader, start.parent.value as Node, start.entry!);
    segments.push(
      start.depth === 1 && segment.type === 'key' && isTop(start.parent)
        ? { type: 'name', name: String(segment.key) }
        : segment,
    );
  }
  const first = isTop(start) || !(start.value instanceof Node) ? '' : `#${start.value.id}`;
  return segments.reduceRight(appendSegment, first);
}

function isTop({ value }: ValueRef): boolean {
  return value instanceof Node && value.handle <= Handle.Notes;
}

/** Says how far a path got in a frame, and what was there instead. */
export function missingPath(reader: NodeReader, path: Path, frame: number): TickbackError {
  let reached = path.length - 1;
  while (reached > 0 && resolve(reader, path.slice(0, reached)).length === 0) reached--;
  const ref = reached > 0 ? resolve(reader, path.slice(0, reached))[0] : topOf(reader);
  const { value } = ref;
  const count = value instanceof Node ? reader.entryCount(value) : 0;
  const names = Array.from({ length: Math.min(count, 12) }, (_, index) =>
    appendSegment('.', segmentTo(reader, value as Node, reader.entry(value as Node, index))).replace(/^\.+/, ''),
  );
  const owner = reached > 0 ? formatPath(path.slice(0, reached)) : 'the list of roots';
  const contents =
    value instanceof Node
      ? `has ${names.join(', ') || 'nothing in it'}${count > 12 ? ', …' : ''}`
      : `is ${describe(value)}`;
  const text = formatPath(path);
  const message = `Frame ${frame} has no ${text}: ${owner} ${contents}. Check the path, or try another frame.`;
  return new TickbackError('PATH_NOT_FOUND', message, { path: text, frame });
}
