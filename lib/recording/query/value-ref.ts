import { describe, TickbackError } from '../../base/errors.js';
import { appendSegment, formatPath, type Path, type Segment } from '../../base/path.js';
import type { Literal } from '../../base/scanner.js';
import {
  followSegment,
  readFrom,
  type Reading,
  resolveFrom,
  segmentFor,
  type ValueKind,
  type ValueReader,
} from '../../base/walker.js';
import { Handle, HOLE, Kind } from '../../store/format.js';
import { type Entry, Node, type NodeReader, type Value } from '../../store/node-reader.js';

/** A value in a frame, and the way to it. */
export interface ValueRef {
  /** With any Tracked looked through. */
  readonly value: Value;
  /** The ref of the node that holds it, and which of that node's entries it is. A path's start has neither. */
  readonly parent?: ValueRef;
  readonly entry?: Entry;
  readonly depth: number;
}

/** A path deeper than this is printed from its nearest node: `#42.next`. */
const MAX_PRINTED_DEPTH = 64;
const KINDS: Partial<Record<Kind, ValueKind>> = {
  [Kind.Object]: 'object',
  [Kind.Table]: 'object',
  [Kind.Array]: 'array',
  [Kind.Sparse]: 'array',
  [Kind.Map]: 'map',
  [Kind.Set]: 'set',
  [Kind.Date]: 'date',
  [Kind.View]: 'typed array',
  // In a frame, a path can reach a buffer's bytes.
  [Kind.Buffer]: 'typed array',
};

export function startAt(node: Node): ValueRef {
  return { value: node, depth: 0 };
}

/** The table of roots: where the empty path leads. */
export function topOf(reader: NodeReader): ValueRef {
  reader.checkState();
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

/** The nodes of a frame, as the path walker reads them. */
export class FrameReader implements ValueReader<ValueRef> {
  constructor(private readonly nodes: NodeReader) {}

  kindOf({ value }: ValueRef): ValueKind | undefined {
    if (!(value instanceof Node)) return undefined;
    this.nodes.checkState(value);
    return KINDS[this.nodes.kind(value)];
  }

  keyOf({ entry }: ValueRef): unknown {
    return entry!.key;
  }

  count({ value }: ValueRef): number {
    return this.nodes.length(value as Node);
  }

  countRef(collection: ValueRef, key: string): ValueRef | undefined {
    return this.child(collection, { via: 'field', key, value: this.count(collection) });
  }

  children(owner: ValueRef): ValueRef[] {
    return childrenOf(this.nodes, owner);
  }

  field(owner: ValueRef, name: string): ValueRef | undefined {
    const { nodes } = this;
    const node = owner.value as Node;
    const index = nodes.fieldCount(node) > 0 ? nodes.shape(node).keys.indexOf(name) : -1;
    if (index >= 0) return this.child(owner, nodes.entry(node, index));
    return nodes.kind(node) === Kind.Table ? this.entry(owner, name) : undefined;
  }

  entry(owner: ValueRef, key: Literal): ValueRef | undefined {
    const isIt = (entry: Entry): boolean => entry.key === key || Object.is(entry.key, key);
    return this.search(owner, this.nodes.fieldCount(owner.value as Node), isIt);
  }

  member(list: ValueRef, index: number): ValueRef | undefined {
    const { nodes } = this;
    const node = list.value as Node;
    if (nodes.kind(node) === Kind.Sparse) return this.entry(list, index);
    return this.child(list, nodes.entry(node, nodes.fieldCount(node) + index));
  }

  childWithId(owner: ValueRef, id: number): ValueRef | undefined {
    const isIt = (value: Value): boolean => value instanceof Node && value.id === id;
    return this.search(owner, 0, ({ via, key, value }) => isIt(key) || (via === 'index' && isIt(value)));
  }

  ownerOf({ parent }: ValueRef): ValueRef | undefined {
    return parent && !isTop(parent) ? parent : undefined;
  }

  idOf({ value }: ValueRef): number | undefined {
    return value instanceof Node ? value.id : undefined;
  }

  symbolField(owner: ValueRef, description: string): ValueRef | undefined {
    return this.search(owner, 0, ({ key }) => key instanceof Node && this.nodes.external(key).name === description);
  }

  private search(owner: ValueRef, from: number, test: (entry: Entry) => boolean): ValueRef | undefined {
    const node = owner.value as Node;
    for (let index = from, count = this.nodes.entryCount(node); index < count; index++) {
      const entry = this.nodes.entry(node, index);
      if (test(entry)) return this.child(owner, entry);
    }
    return undefined;
  }

  private child(owner: ValueRef, entry: Entry): ValueRef | undefined {
    return entry.value === HOLE ? undefined : childRef(this.nodes, owner, entry);
  }
}

/** Where a path leads: nowhere if the frame lacks it, and to several values only through a `*`. */
export function resolve(reader: NodeReader, path: Path): ValueRef[] {
  return resolveFrom(new FrameReader(reader), firstRefs(reader, path[0]), path);
}

/** The same refs, for a condition. */
export function read(reader: NodeReader, path: Path): Reading<ValueRef> {
  return readFrom(new FrameReader(reader), firstRefs(reader, path[0]), path, (ref) => ref);
}

/** The same for a path that starts under a value. */
export function readUnder(reader: NodeReader, start: ValueRef, rest: Path): Reading<ValueRef> {
  return readFrom(new FrameReader(reader), [start], [{ type: 'name', name: '' }, ...rest], (ref) => ref);
}

/** A path starts at an id, a root, or one of the frame's notes, such as `$args`. */
export function firstRefs(reader: NodeReader, segment: Segment): ValueRef[] {
  if (segment.type === 'node') {
    const node = reader.find(segment.id);
    return node ? [{ value: reader.unwrap(node), depth: 0 }] : [];
  }
  if (segment.type !== 'name') return follow(reader, topOf(reader), segment);
  const inNotes = (): ValueRef[] =>
    follow(reader, startAt(reader.value(Handle.Notes) as Node), { type: 'name', name: segment.name.slice(1) });
  if (reader.dictionary.noState && !readsState([segment])) return inNotes();
  const found = follow(reader, topOf(reader), { type: 'key', key: segment.name });
  return found.length > 0 || !segment.name.startsWith('$') ? found : inNotes();
}

/** False for a path into the notes, which every frame has. */
export function readsState([first]: Path): boolean {
  return first.type !== 'name' || !/^\$(?:args|inputs|error|plots|logs|edits|shapes)$/.test(first.name);
}

export function follow(reader: NodeReader, parent: ValueRef, segment: Segment): ValueRef[] {
  return followSegment(new FrameReader(reader), parent, segment);
}

/** The segment that `follow` takes to exactly this entry. */
export function segmentTo(reader: NodeReader, owner: Node, { via, key }: Entry): Segment {
  if (key instanceof Node) return { type: 'node', id: key.id };
  if (owner.handle === Handle.Notes) return { type: 'name', name: `$${String(key)}` };
  return segmentFor(new FrameReader(reader), startAt(owner), via, key as Literal);
}

/** A path that leads back to this ref. */
export function pathOf(reader: NodeReader, ref: ValueRef): string {
  const segments: Segment[] = [];
  const limit = ref.depth > MAX_PRINTED_DEPTH ? 1 : Infinity;
  let start = ref;
  for (; start.parent && segments.length < limit; start = start.parent) {
    const segment = segmentTo(reader, start.parent.value as Node, start.entry!);
    const isRootName = start.depth === 1 && segment.type === 'key' && isTop(start.parent);
    segments.push(isRootName ? { type: 'name', name: String(segment.key) } : segment);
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
  const remedy = `Check the path, or try another frame.${path.length === 1 ? ' In a condition, put text in quotes.' : ''}`;
  const message = `Frame ${frame} has no ${text}: ${owner} ${contents}. ${remedy}`;
  return new TickbackError('PATH_NOT_FOUND', message, { path: text, frame });
}
