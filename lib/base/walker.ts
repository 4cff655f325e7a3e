// What a path means. These rules serve both the live objects and a recorded frame, each through its own ValueReader.
import { cellOfLife } from './ecs.js';
import { isIdentifier, type Path, type Segment } from './path.js';
import type { Literal } from './scanner.js';
import type { ValueKind, ValueReader } from './value-reader.js';

export type { ValueKind, ValueReader };

export interface Leaf {
  readonly value: unknown;
}

/** What a path leads to, with a level of Members for each `*`. Undefined where it leads nowhere. */
export type Tree<L> = L | Members<L> | undefined;

export interface Members<L> {
  /** Only its identity is used. */
  readonly collection: unknown;
  /** Has every member, also one in which the rest of the path leads nowhere. */
  readonly byKey: ReadonlyMap<unknown, Tree<L>>;
}

export interface Reading<L> {
  /** As it was followed. The console corrects a path's spelling first. */
  readonly path: Path;
  readonly tree: Tree<L>;
}

const INDEX = /^-?(?:0|[1-9]\d*)$/;

/** Where a path leads, given the refs that its first segment stands for. It stops once it has found `limit`. */
export function resolveFrom<Ref>(reader: ValueReader<Ref>, starts: Ref[], path: Path, limit = Infinity): Ref[] {
  const found: Ref[] = [];
  /** Returns true when there are enough. */
  function gather(start: Ref, from: number): boolean {
    let ref: Ref | undefined = start;
    for (let at = from; ref && at < path.length; at++) {
      if (path[at].type === 'all') {
        for (const child of reader.children(ref)) if (gather(child, at + 1)) return true;
        return false;
      }
      ref = childAt(reader, ref, path[at]);
    }
    return ref !== undefined && found.push(ref) >= limit;
  }
  starts.some((start) => gather(start, 1));
  return found;
}

/** The values that `resolveFrom` finds, in its order, but sorted under the members that they belong to. */
export function readFrom<Ref extends Leaf, L>(
  reader: ValueReader<Ref>,
  starts: Ref[],
  path: Path,
  leafOf: (ref: Ref) => L,
): Reading<L> {
  function read(start: Ref | undefined, from: number): Tree<L> {
    let ref = start;
    for (let at = from; ref && at < path.length; at++) {
      if (path[at].type === 'all') return reader.kindOf(ref) && members(ref.value, reader.children(ref), at + 1);
      ref = childAt(reader, ref, path[at]);
    }
    return ref && leafOf(ref);
  }
  function members(collection: unknown, children: Iterable<Ref>, from: number): Members<L> {
    const byKey = new Map<unknown, Tree<L>>();
    for (const child of children) {
      // An object that is keyed by entity ids lines up with an array.
      let key = reader.keyOf(child);
      if (typeof key === 'string' && String(Number(key)) === key) key = Number(key);
      // A Map can have the keys 1 and "1", and a field of that name too.
      while (byKey.has(key)) key = `\0${String(key)}`;
      byKey.set(key, read(child, from));
    }
    return { collection, byKey };
  }
  return { path, tree: path[0].type === 'all' ? members('the roots', starts, 1) : read(starts[0], 1) };
}

/** Where one segment leads: to every child for a `*`, and otherwise to one at most. */
export function followSegment<Ref>(reader: ValueReader<Ref>, owner: Ref, segment: Segment): Ref[] {
  if (segment.type === 'all') return [...reader.children(owner)];
  const child = childAt(reader, owner, segment);
  return child ? [child] : [];
}

function childAt<Ref>(reader: ValueReader<Ref>, owner: Ref, segment: Segment): Ref | undefined {
  const kind = reader.kindOf(owner);
  if (!kind || segment.type === 'all') return undefined;
  if (segment.type === 'node') {
    const child = kind === 'typed array' ? undefined : reader.childWithId(owner, segment.id);
    return child ?? (kind === 'array' || kind === 'typed array' ? cellOfLife(reader, owner, segment.id) : undefined);
  }
  if (segment.type === 'key' && kind === 'map') return reader.entry(owner, segment.key);

  const name = segment.type === 'name' ? segment.name : String(segment.key);
  const isSetIndex = kind === 'set' && segment.type === 'key' && typeof segment.key === 'number';
  const field = isSetIndex ? undefined : reader.field(owner, name);
  if (field || kind === 'object' || kind === 'date' || kind === 'bytes') return field;

  const entry = kind === 'map' ? reader.entry(owner, name) : undefined;
  if (entry) return entry;
  if (name === (kind === 'map' || kind === 'set' ? 'size' : 'length')) return reader.countRef(owner, name);
  if (!INDEX.test(name)) return undefined;
  if (kind === 'map') return reader.entry(owner, Number(name));
  const count = reader.count(owner);
  const index = Number(name) < 0 ? count + Number(name) : Math.abs(Number(name));
  return index >= 0 && index < count ? reader.member(owner, index) : undefined;
}

/** The segment that leads to exactly this child of `owner`: after a dot where that is enough, and else in brackets. */
export function segmentFor<Ref>(
  reader: ValueReader<Ref>,
  owner: Ref,
  via: 'field' | 'index' | 'key',
  key: Literal,
): Segment {
  const name = String(key);
  if (via === 'field') {
    // On a Map, brackets would mean an entry.
    const takesDot = isIdentifier(name.replace(/^#/, '')) || /^\d+$/.test(name) || reader.kindOf(owner) === 'map';
    return takesDot ? { type: 'name', name } : { type: 'key', key: name };
  }
  const isWord = via === 'index' || (typeof key === 'string' && isIdentifier(key));
  return isWord && !reader.field(owner, name) ? { type: 'name', name } : { type: 'key', key };
}
