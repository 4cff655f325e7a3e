import { isObject } from '../base/check.js';
import { appendSegment, isIdentifier, type Path, type Segment } from '../base/path.js';
import type { Literal } from '../base/scanner.js';
import { classOf, kindOf, ownValue } from '../capture/classify/class-info.js';
import type { Policy } from '../capture/classify/policy.js';
import { IGNORED, isIndex, type Property, readProperties, readProperty } from '../capture/classify/properties.js';
import { rawOf } from '../capture/observe/proxy.js';
import { decoratedKey, decoratedName, type TrackedValue } from '../capture/observe/tracked.js';
import type { Root } from '../capture/root.js';
import { isA } from '../capture/scan/write-node.js';
import { Flag, Kind } from '../store/format.js';

export type LiveKind = 'object' | 'array' | 'map' | 'set' | 'date' | 'typed array' | 'bytes';

/** A value among the live objects, and the way to it. Finding one runs no getter of the game's. */
export interface LiveRef {
  /** With any Tracked and proxy looked through. */
  readonly value: unknown;
  /** Undefined for a primitive, and for what is kept by reference. */
  readonly kind: LiveKind | undefined;
  readonly parent?: LiveRef;
  /** How its parent holds it. `count` is a length or a size. */
  readonly slot: 'root' | 'node' | 'field' | 'getter' | 'index' | 'entry' | 'count';
  /** A name or a symbol, an index, or a Map's key. */
  readonly key: unknown;
  /** The Tracked that holds the value. */
  readonly cell?: TrackedValue;
  readonly policy: Policy;
  /** Undefined under a path that starts with an id. */
  readonly root: Root | undefined;
}

/** What only the recording knows about a live object. */
export interface Registry {
  policyOf(object: object): Policy | undefined;
  valueWith(id: number): unknown;
  idOf(value: unknown): number | undefined;
}

const KINDS = new Map<Kind | undefined, LiveKind>([
  [Kind.Object, 'object'],
  [Kind.Array, 'array'],
  [Kind.Map, 'map'],
  [Kind.Set, 'set'],
  [Kind.Date, 'date'],
  [Kind.Buffer, 'bytes'],
]);
const INDEX = /^-?(?:0|[1-9]\d*)$/;
/** A Tracked may hold a Tracked, or even itself. */
const MAX_WRAPPING = 16;

type Position = Pick<LiveRef, 'parent' | 'slot' | 'key' | 'policy' | 'root'>;

/** Follows paths through the live objects, by the rules that hold for a recorded frame. */
export class LiveReader {
  constructor(private readonly registry: Registry) {}

  refOf(held: unknown, position: Position): LiveRef {
    let value = rawOf(held);
    let cell: TrackedValue | undefined;
    let stored = storedKind(value);
    for (let depth = 0; depth < MAX_WRAPPING && stored === Kind.Cell; depth++)
      stored = storedKind((value = rawOf((cell = value as TrackedValue).current)));
    const { parent, slot, key, policy, root } = position;
    // Spelt out, since a spread here made an edit of a long list several times slower.
    if (!isObject(value)) return { value, kind: undefined, parent, slot, key, cell, policy, root };
    const inherited = cell && policy.mode === 'watch' ? policy.scanned : policy;
    const known = this.registry.policyOf(value);
    const kind = liveKindOf(value, stored);
    // Only a root that the game gave as an object is entered whatever it is.
    if (slot === 'root' && !root?.binding)
      return { value, kind: kind ?? 'object', parent, slot, key, cell, policy: known ?? inherited, root };
    const own = known ?? (kind ? inherited.for(value) : inherited);
    const isEntered = known !== undefined || !(kind && own.opaque?.(value));
    return { value, kind: isEntered ? kind : undefined, parent, slot, key, cell, policy: own, root };
  }

  /** Its place, or none if no path may lead to it. */
  reachable(held: unknown, position: Position): LiveRef[] {
    const ref = this.refOf(held, position);
    return isOffLimits(ref) ? [] : [ref];
  }

  /** Fields first, then members. Holes are left out. */
  children(parent: LiveRef): LiveRef[] {
    return [...this.eachChild(parent)];
  }

  fields(parent: LiveRef): LiveRef[] {
    if (!parent.kind || parent.kind === 'typed array' || parent.kind === 'bytes') return [];
    const properties = readProperties(
      parent.value as object,
      parent.kind === 'array' ? Kind.Array : Kind.Object,
      parent.policy,
    );
    return properties.map((property) => this.field(parent, property)).filter((field) => field !== undefined);
  }

  members(parent: LiveRef, limit = Infinity): LiveRef[] {
    const members: LiveRef[] = [];
    if (limit > 0) for (const member of this.eachMember(parent)) if (members.push(member) >= limit) break;
    return members;
  }

  /** Reads each one only when it is asked for. */
  *eachMember(parent: LiveRef): Generator<LiveRef, void> {
    const slot = parent.kind === 'map' ? 'entry' : 'index';
    for (const { key, held } of entriesOf(parent)) {
      const member = this.child(parent, slot, key, held);
      if (member) yield member;
    }
  }

  *eachChild(parent: LiveRef): Generator<LiveRef, void> {
    yield* this.fields(parent);
    yield* this.eachMember(parent);
  }

  /** Adds the places that the segments of a path from `at` on lead to. Returns true once there are `limit` in all. */
  gather(ref: LiveRef, path: Path, at: number, found: LiveRef[], limit: number): boolean {
    if (at === path.length) return found.push(ref) >= limit;
    const segment = path[at];
    if (segment.type !== 'all') {
      const child = ref.kind && this.find(ref, segment);
      return child !== undefined && this.gather(child, path, at + 1, found, limit);
    }
    for (const child of this.eachChild(ref)) if (this.gather(child, path, at + 1, found, limit)) return true;
    return false;
  }

  follow(parent: LiveRef, segment: Segment): LiveRef[] {
    if (segment.type === 'all') return this.children(parent);
    const found = parent.kind && this.find(parent, segment);
    return found ? [found] : [];
  }

  /** The segment that `follow` takes to exactly this place. */
  segmentTo({ parent, slot, key }: LiveRef): Segment {
    if (slot === 'node') return { type: 'node', id: key as number };
    if (isObject(key) || typeof key === 'symbol') return { type: 'node', id: this.registry.idOf(rawOf(key)) ?? 0 };
    const name = String(key);
    if (slot !== 'entry') {
      const needsDot = slot === 'root' || isIdentifier(name) || /^\d+$/.test(name) || parent?.kind === 'map';
      return needsDot ? { type: 'name', name } : { type: 'key', key: name };
    }
    const isFree = typeof key === 'string' && isIdentifier(key) && !Object.hasOwn(parent!.value as object, key);
    return isFree ? { type: 'name', name } : { type: 'key', key: key as Literal };
  }

  segmentsTo(ref: LiveRef): Path {
    const segments: Segment[] = [];
    for (let at: LiveRef | undefined = ref; at; at = at.parent) segments.push(this.segmentTo(at));
    return segments.reverse();
  }

  pathOf(ref: LiveRef): string {
    return this.segmentsTo(ref).reduce(appendSegment, '');
  }

  private find(parent: LiveRef, segment: Exclude<Segment, { type: 'all' }>): LiveRef | undefined {
    const { kind } = parent;
    const object = parent.value as object;
    if (segment.type === 'node') return this.findNode(parent, this.registry.valueWith(segment.id));
    const entry = (key: unknown): LiveRef | undefined =>
      Map.prototype.has.call(object, key)
        ? this.child(parent, 'entry', key, Map.prototype.get.call(object, key))
        : undefined;
    if (segment.type === 'key' && kind === 'map') return entry(segment.key);

    const name = segment.type === 'name' ? segment.name : String(segment.key);
    const isList = kind === 'array' || kind === 'set' || kind === 'typed array';
    const field = isList && (isIndex(name) || name === 'length') ? undefined : this.namedField(parent, name);
    if (field || (!isList && kind !== 'map')) return field;
    const member = kind === 'map' && (entry(name) ?? (INDEX.test(name) && entry(Number(name))));
    if (member) return member;
    const count = countOf(parent);
    if (name === (kind === 'map' || kind === 'set' ? 'size' : 'length'))
      return this.child(parent, 'count', name, count);
    if (!isList || !INDEX.test(name)) return undefined;
    const index = Number(name) < 0 ? count + Number(name) : Math.abs(Number(name));
    if (index < 0 || index >= count) return undefined;
    if (kind === 'set') return this.members(parent, index + 1)[index];
    return Object.hasOwn(object, index) ? this.child(parent, 'index', index, ownValue(object, index)) : undefined;
  }

  private findNode(parent: LiveRef, it: unknown): LiveRef | undefined {
    if (it === undefined) return undefined;
    // A table's row is nearly always held as it is, and making a place for each one before it takes much longer.
    if (parent.kind === 'array')
      for (const { key, held } of entriesOf(parent)) if (held === it) return this.child(parent, 'index', key, held);
    const isIt = ({ slot, key, value, cell }: LiveRef): boolean =>
      rawOf(key) === it || (slot === 'index' && (value === it || cell === it));
    return this.children(parent).find(isIt);
  }

  private namedField(parent: LiveRef, name: string): LiveRef | undefined {
    const object = parent.value as object;
    if (typeof object === 'function') return this.fields(parent).find(({ key }) => key === name);
    if (parent.kind === 'typed array' || parent.kind === 'bytes') return undefined;
    const property =
      readProperty(object, name, parent.policy) ?? readProperty(object, decoratedKey(name), parent.policy);
    return property && this.field(parent, property);
  }

  private field(parent: LiveRef, { key, flags, value }: Property): LiveRef | undefined {
    if (flags & IGNORED) return undefined;
    const isGetter = (flags & Flag.Accessor) !== 0;
    return this.child(parent, isGetter ? 'getter' : 'field', decoratedName(key) ?? key, isGetter ? undefined : value);
  }

  private child(parent: LiveRef, slot: LiveRef['slot'], key: unknown, held: unknown): LiveRef | undefined {
    const ref = this.refOf(held, { parent, slot, key, policy: parent.policy, root: parent.root });
    return isOffLimits(ref) ? undefined : ref;
  }
}

/** How many members a collection has. */
export function countOf({ kind, value }: LiveRef): number {
  if (kind === 'map' || kind === 'set') return Reflect.get((kind === 'map' ? Map : Set).prototype, 'size', value);
  return kind === 'array' || kind === 'typed array' ? (value as unknown[]).length : 0;
}

export function classNameOf(object: object): string {
  return classOf(object).name;
}

export function liveKindOf(value: unknown, kind = storedKind(value)): LiveKind | undefined {
  if (kind === Kind.View) return isA(value, DataView) || classNameOf(value!) === 'DataView' ? 'bytes' : 'typed array';
  return KINDS.get(kind);
}

function storedKind(value: unknown): Kind | undefined {
  try {
    return typeof value === 'object' && value !== null ? kindOf(value, classOf(value)) : undefined;
  } catch {
    // A revoked proxy.
    return undefined;
  }
}

function* entriesOf({ kind, value }: LiveRef): Generator<{ key: unknown; held: unknown }, void> {
  let index = 0;
  if (kind === 'map') {
    for (const [key, held] of Map.prototype.entries.call(value)) yield { key, held };
  } else if (kind === 'set' || kind === 'typed array') {
    for (const held of kind === 'set' ? Set.prototype.values.call(value) : (value as number[]))
      yield { key: index++, held };
  } else if (kind === 'array') {
    // Counting is much quicker than listing the keys, but after a hole the next member may be a billion away.
    for (let slot; (slot = Object.getOwnPropertyDescriptor(value, index))?.enumerable; index++)
      yield { key: index, held: slot.value };
    const rest = index < (value as unknown[]).length ? Object.keys(value as object).slice(index) : [];
    for (const key of rest) if (isIndex(key)) yield { key: Number(key), held: ownValue(value!, key) };
  }
}

/** A game may keep a prototype, or a way to compile code, in a field. No path leads there. */
function isOffLimits({ value, kind }: LiveRef): boolean {
  if (typeof value === 'function') return value === globalThis.eval || value === Function || inherits(value, Function);
  const type = (kind ?? liveKindOf(value)) && ownValue(value!, 'constructor');
  return typeof type === 'function' && ownValue(type, 'prototype') === value;
}

function inherits(object: object, parent: object): boolean {
  return Object.getPrototypeOf(object) === parent;
}
