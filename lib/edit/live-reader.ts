import { isObject } from '../base/check.js';
import { appendSegment, type Path, type Segment } from '../base/path.js';
import type { Literal } from '../base/scanner.js';
import { followSegment, segmentFor, type ValueKind, type ValueReader } from '../base/walker.js';
import { classOf, kindOf, ownValue } from '../capture/classify/class-info.js';
import { mapMethods, setMethods } from '../capture/classify/foreign-proxies.js';
import type { Policy } from '../capture/classify/policy.js';
import {
  IGNORED,
  isIndex,
  type Property,
  readProperties,
  readProperty,
  virtualField,
} from '../capture/classify/properties.js';
import { throughProxy } from '../capture/hidden/proxies.js';
import { rawOf } from '../capture/observe/proxy.js';
import { decoratedKey, decoratedName, type TrackedValue } from '../capture/observe/tracked.js';
import type { Root } from '../capture/root.js';
import { isA } from '../capture/scan/write-node.js';
import { Flag, Kind } from '../store/format.js';

/** A value among the live objects, and the way to it. Finding one runs no getter of the game's. */
export interface LiveRef {
  /** With any Tracked and proxy looked through. */
  readonly value: unknown;
  /** Undefined for a primitive, and for what is kept by reference. */
  readonly kind: ValueKind | undefined;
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

const KINDS = new Map<Kind | undefined, ValueKind>([
  [Kind.Object, 'object'],
  [Kind.Array, 'array'],
  [Kind.Map, 'map'],
  [Kind.Set, 'set'],
  [Kind.Date, 'date'],
  [Kind.Buffer, 'bytes'],
]);
/** A Tracked may hold a Tracked, or even itself. */
const MAX_WRAPPING = 16;

type Position = Pick<LiveRef, 'parent' | 'slot' | 'key' | 'policy' | 'root'>;

/** The live objects, as the path walker reads them. */
export class LiveReader implements ValueReader<LiveRef> {
  constructor(private readonly registry: Registry) {}

  refOf(held: unknown, position: Position): LiveRef {
    let value = throughProxy(rawOf(held));
    let cell: TrackedValue | undefined;
    let stored = storedKind(value);
    for (let depth = 0; depth < MAX_WRAPPING && stored === Kind.Cell; depth++)
      stored = storedKind((value = throughProxy(rawOf((cell = value as TrackedValue).current))));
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

  /** Its ref, or none if it is off limits. */
  reachable(held: unknown, position: Position): LiveRef[] {
    const ref = this.refOf(held, position);
    return isOffLimits(ref) ? [] : [ref];
  }

  kindOf({ kind }: LiveRef): ValueKind | undefined {
    return kind;
  }

  keyOf({ key }: LiveRef): unknown {
    return key;
  }

  count(collection: LiveRef): number {
    return countOf(collection);
  }

  countRef(collection: LiveRef, name: string): LiveRef | undefined {
    return this.child(collection, 'count', name, countOf(collection));
  }

  *children(parent: LiveRef): Generator<LiveRef, void> {
    yield* this.fields(parent);
    yield* this.eachMember(parent);
  }

  fields(parent: LiveRef): LiveRef[] {
    if (!parent.kind || parent.kind === 'typed array' || parent.kind === 'bytes') return [];
    const properties = readProperties(
      parent.value as object,
      parent.kind === 'array' ? Kind.Array : Kind.Object,
      parent.policy,
    );
    return properties.map((property) => this.propertyRef(parent, property)).filter((field) => field !== undefined);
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

  field(parent: LiveRef, name: string): LiveRef | undefined {
    const { kind, value, policy } = parent;
    if (typeof value === 'function') return this.fields(parent).find(({ key }) => key === name);
    if (kind === 'typed array' || kind === 'bytes') return undefined;
    if (kind === 'array' && (isIndex(name) || name === 'length')) return undefined;
    const own =
      readProperty(value as object, name, policy) ?? readProperty(value as object, decoratedKey(name), policy);
    const property = own && !(own.flags & Flag.Accessor) ? own : (virtualField(value as object, name, policy) ?? own);
    return property && this.propertyRef(parent, property);
  }

  entry(map: LiveRef, key: unknown): LiveRef | undefined {
    if (!mapMethods(map).has.call(map.value, key)) return undefined;
    return this.child(map, 'entry', key, mapMethods(map).get.call(map.value, key));
  }

  member(list: LiveRef, index: number): LiveRef | undefined {
    if (list.kind === 'set') return this.members(list, index + 1)[index];
    const object = list.value as object;
    return Object.hasOwn(object, index) ? this.child(list, 'index', index, ownValue(object, index)) : undefined;
  }

  childWithId(parent: LiveRef, id: number): LiveRef | undefined {
    const sought = this.registry.valueWith(id);
    if (sought === undefined) return undefined;
    // A table's row is nearly always held directly, and making a ref for each row before it takes much longer.
    if (parent.kind === 'array')
      for (const { key, held } of entriesOf(parent)) if (held === sought) return this.child(parent, 'index', key, held);
    const isSought = ({ slot, key, value, cell }: LiveRef): boolean =>
      rawOf(key) === sought || (slot === 'index' && (value === sought || cell === sought));
    return [...this.children(parent)].find(isSought);
  }

  ownerOf({ parent }: LiveRef): LiveRef | undefined {
    return parent;
  }

  idOf({ value }: LiveRef): number | undefined {
    return this.registry.idOf(value);
  }

  symbolField(parent: LiveRef, description: string): LiveRef | undefined {
    return this.fields(parent).find(({ key }) => typeof key === 'symbol' && key.description === description);
  }

  follow(parent: LiveRef, segment: Segment): LiveRef[] {
    return followSegment(this, parent, segment);
  }

  /** The segment that `follow` takes to exactly this ref. */
  segmentTo({ parent, slot, key }: LiveRef): Segment {
    if (slot === 'node') return { type: 'node', id: key as number };
    if (isObject(key) || typeof key === 'symbol') return { type: 'node', id: this.registry.idOf(rawOf(key)) ?? 0 };
    if (!parent) return { type: 'name', name: String(key) };
    return segmentFor(this, parent, slot === 'entry' ? 'key' : slot === 'index' ? slot : 'field', key as Literal);
  }

  segmentsTo(ref: LiveRef): Path {
    const segments: Segment[] = [];
    for (let at: LiveRef | undefined = ref; at; at = at.parent) segments.push(this.segmentTo(at));
    return segments.reverse();
  }

  pathOf(ref: LiveRef): string {
    return this.segmentsTo(ref).reduce(appendSegment, '');
  }

  private propertyRef(parent: LiveRef, { key, flags, value }: Property): LiveRef | undefined {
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
  if (kind === 'map' || kind === 'set')
    return Reflect.get((kind === 'map' ? mapMethods : setMethods)(value), 'size', value);
  return kind === 'array' || kind === 'typed array' ? (value as unknown[]).length : 0;
}

export function classNameOf(object: object): string {
  return classOf(object).name;
}

export function liveKindOf(value: unknown, kind = storedKind(value)): ValueKind | undefined {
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
    for (const [key, held] of mapMethods(value).entries.call(value)) yield { key, held };
  } else if (kind === 'set' || kind === 'typed array') {
    for (const held of kind === 'set' ? setMethods(value).values.call(value) : (value as number[]))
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
