import { bytesOf } from '../../capture/classify/byte-range.js';
import { mapMethods } from '../../capture/classify/foreign-proxies.js';
import { memberAt, readMembers } from '../../capture/classify/members.js';
import type { Policy } from '../../capture/classify/policy.js';
import { Accessor, type Property, readProperty } from '../../capture/classify/properties.js';
import { valueIn } from '../../capture/observe/field-hooks.js';
import { decoratedName } from '../../capture/observe/tracked.js';
import { recordedProperties } from '../../capture/restore/contents.js';
import { HOLE, isBinary, Kind } from '../../store/format.js';
import { type Link, MISSING } from '../route.js';

/** With no link, it is the object's own value that changed: a Tracked's, or a Date's. */
export type OnChange = (link: Link | undefined, before: unknown, after: unknown) => void;

/** A shallow copy of a live object. Each `update` reports how the object differs from the copy, and catches up. */
export class Shadow {
  readonly fields = new Map<unknown, unknown>();
  readonly entries = new Map<unknown, unknown>();
  /** Those of a list, a Set or a typed array, or the one value of a Tracked or a Date. */
  members: unknown[];

  constructor(
    readonly object: object,
    readonly kind: Kind,
    readonly policy: Policy,
  ) {
    this.updateKeys(() => undefined);
    this.members = this.readMembers();
  }

  get size(): number {
    return this.fields.size + this.entries.size + this.members.length;
  }

  /** `MISSING` where it has none. */
  valueAt({ via, key }: Link): unknown {
    if (via === 'key') return lookUp(this.entries, key);
    if (via === 'field' || this.kind === Kind.Sparse) return lookUp(this.fields, via === 'index' ? String(key) : key);
    return orMissing(this.members, key as number);
  }

  *contents(): Generator<[Link | undefined, unknown]> {
    for (const [key, value] of this.fields) yield [{ via: 'field', key }, value];
    for (const [key, value] of this.entries) yield [{ via: 'key', key }, value];
    for (let key = 0; key < this.members.length; key++) yield [this.linkTo(key), orMissing(this.members, key)];
  }

  update(onChange: OnChange): void {
    this.updateKeys(onChange);
    this.updateMembers(onChange);
  }

  updateField(key: string | symbol, onChange: OnChange): void {
    const property = readProperty(this.object, key, this.policy);
    const isIgnored = this.policy.ignores?.(this.object, key);
    put(this.fields, 'field', key, property && !isIgnored ? valueOf(property) : MISSING, onChange);
  }

  updateEntry(key: unknown, onChange: OnChange): void {
    const { has, get } = mapMethods(this.object);
    put(this.entries, 'key', key, has.call(this.object, key) ? get.call(this.object, key) : MISSING, onChange);
  }

  /** For a list or a typed array that keeps its length. */
  updateIndex(index: number, onChange: OnChange): void {
    const list = this.object as unknown[];
    if (list.length !== this.members.length) return this.updateMembers(onChange);
    if (index >= list.length) return;
    const before = orMissing(this.members, index);
    this.members[index] = this.kind === Kind.View ? list[index] : memberAt(list, index);
    const after = orMissing(this.members, index);
    if (!Object.is(before, after)) onChange(this.linkTo(index), before, after);
  }

  /** For a list that has changed only at its end, if at all. */
  updateEnd(onChange: OnChange): void {
    const { members } = this;
    const list = this.object as unknown[];
    while (members.length > list.length) {
      const before = orMissing(members, members.length - 1);
      members.pop();
      onChange(this.linkTo(members.length), before, MISSING);
    }
    for (let index = members.length; index < list.length; index++) {
      members.push(memberAt(list, index));
      onChange(this.linkTo(index), MISSING, orMissing(members, index));
    }
  }

  /** A member that only moves up or down, as the others come and go, is no change. */
  private updateMembers(onChange: OnChange): void {
    const [old, now] = [this.members, this.readMembers()];
    this.members = now;
    const shorter = Math.min(old.length, now.length);
    let [start, kept] = [0, 0];
    while (start < shorter && Object.is(old[start], now[start])) start++;
    while (start + kept < shorter && Object.is(old.at(-1 - kept), now.at(-1 - kept))) kept++;
    for (let index = start; index < Math.max(old.length, now.length) - kept; index++) {
      const before = index < old.length - kept ? orMissing(old, index) : MISSING;
      const after = index < now.length - kept ? orMissing(now, index) : MISSING;
      if (!Object.is(before, after)) onChange(this.linkTo(index), before, after);
    }
  }

  private updateKeys(onChange: OnChange): void {
    const { object, kind } = this;
    const properties = recordedProperties(object, kind, this.policy);
    const fields = new Map(properties.map((each) => [decoratedName(each.key) ?? each.key, valueOf(each)]));
    putAll(this.fields, 'field', fields, onChange);
    if (kind !== Kind.Map) return;
    const entries = new Map<unknown, unknown>();
    mapMethods(object).forEach.call(object, (value, key) => entries.set(key, value));
    putAll(this.entries, 'key', entries, onChange);
  }

  private readMembers(): unknown[] {
    const { object, kind } = this;
    const members: unknown[] = [];
    if (isBinary(kind)) {
      const elements = 'length' in object ? object : bytesOf(object, kind);
      return Uint8Array.prototype.slice.call(elements) as unknown as unknown[];
    }
    const list = object as unknown[];
    if (kind === Kind.Array) for (let index = 0; index < list.length; index++) members.push(memberAt(list, index));
    else if (kind !== Kind.Map) readMembers(object, kind, members);
    return members;
  }

  private linkTo(index: number): Link | undefined {
    return this.kind === Kind.Cell || this.kind === Kind.Date ? undefined : { via: 'index', key: index };
  }
}

/** The game's own getters are never run. */
function valueOf({ value }: Property): unknown {
  return value instanceof Accessor ? valueIn({ get: value.get, value: MISSING }) : value;
}

function lookUp(map: ReadonlyMap<unknown, unknown>, key: unknown): unknown {
  return map.has(key) ? map.get(key) : MISSING;
}

function orMissing(members: readonly unknown[], index: number): unknown {
  return index < members.length && members[index] !== HOLE ? members[index] : MISSING;
}

function put(map: Map<unknown, unknown>, via: Link['via'], key: unknown, after: unknown, onChange: OnChange): void {
  const before = lookUp(map, key);
  if (Object.is(before, after)) return;
  if (after === MISSING) map.delete(key);
  else map.set(key, after);
  onChange({ via, key }, before, after);
}

function putAll(map: Map<unknown, unknown>, via: Link['via'], now: Map<unknown, unknown>, onChange: OnChange): void {
  for (const key of map.keys()) if (!now.has(key)) put(map, via, key, MISSING, onChange);
  for (const [key, value] of now) put(map, via, key, value, onChange);
}
