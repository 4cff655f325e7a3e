// A site is a path with `*` for the members of a collection, such as `game.orcs.*.pos`.
import { isObject } from '../../base/check.js';
import { classOf, isClass, kindOf, ownValue } from '../../capture/classify/class-info.js';
import { mapMethods, setMethods } from '../../capture/classify/foreign-proxies.js';
import type { Policy } from '../../capture/classify/policy.js';
import { IGNORED, isIndex, readProperty } from '../../capture/classify/properties.js';
import { rawOf } from '../../capture/observe/proxy.js';
import { decoratedName, type TrackedValue } from '../../capture/observe/tracked.js';
import type { Root } from '../../capture/root.js';
import { Flag, isMapOrSet, Kind, MAX_NODES } from '../../store/format.js';

/** An object with more keys than this is a lookup table, whose values count as members. */
const MAX_FIELDS = 128;

/** A live object that is no collection, and a site where it was found. A lookup table has no `keys`. */
export interface Sighting {
  readonly site: string;
  readonly object: object;
  readonly keys: readonly string[];
}

interface Visit {
  readonly site: string;
  readonly value: object;
  readonly policy: Policy;
  readonly depth: number;
}

/** A key as text that is the same in every process. */
export function keyName(key: PropertyKey): string {
  return decoratedName(key) ?? String(key);
}

/**
 * Lists the objects under a root, nearest first. An object is listed at each of its sites, and entered at the first.
 * `admits` is asked before each one, and `maxMembers` limits how much of a collection is read. No getter runs.
 */
export function* sightingsUnder(
  root: Root,
  rootValue: unknown,
  admits: (site: string, depth: number) => boolean,
  maxMembers = Infinity,
): Generator<Sighting> {
  const queue: Visit[] = isObject(rootValue)
    ? [{ site: root.name, value: rootValue, policy: root.policy, depth: 0 }]
    : [];
  const entered = new Set<object>();
  for (const visit of queue) {
    const { site, depth } = visit;
    const parts = read(visit, depth === 0 && !root.binding, maxMembers);
    if (parts?.keys) yield { site, object: parts.object, keys: parts.keys };
    if (!parts || entered.has(parts.object)) continue;
    entered.add(parts.object);
    for (const [suffix, value] of parts.children) {
      // A Tracked has no segment of its own in a path.
      if (isObject(value) && (suffix === '' || admits(site + suffix, depth + 1)))
        queue.push({ site: site + suffix, value, policy: parts.policy, depth: depth + 1 });
    }
  }
}

interface Parts {
  readonly object: object;
  readonly policy: Policy;
  readonly keys?: string[];
  /** Each with what it adds to the site. */
  readonly children: [suffix: string, value: unknown][];
}

function read(visit: Visit, isRoot: boolean, maxMembers: number): Parts | undefined {
  try {
    const object = rawOf(visit.value);
    const kind = kindOf(object, classOf(object)) ?? (isRoot || isClass(object) ? Kind.Object : undefined);
    if (kind === undefined) return undefined;
    const policy = isRoot ? visit.policy : visit.policy.for(object);
    if (!isRoot && policy.opaque?.(object)) return undefined;
    if (kind === Kind.Cell) return { object, policy, children: [['', (object as TrackedValue).current]] };
    if (kind === Kind.Object) return readFields(object, policy, maxMembers);
    return { object, policy, children: membersOf(object, kind, maxMembers).map((value) => ['.*', value]) };
  } catch {
    // A revoked proxy, or an `ignore` or `opaque` function that throws. The scan reports those.
    return undefined;
  }
}

function readFields(object: object, policy: Policy, maxMembers: number): Parts {
  const keys = Reflect.ownKeys(object);
  const isTable = keys.length > MAX_FIELDS || isIndex(keys[0]);
  const properties = (isTable ? keys.slice(0, maxMembers) : keys)
    .flatMap((key) => readProperty(object, key, policy) ?? [])
    .filter(({ flags }) => !(flags & IGNORED));
  if (isTable) return { object, policy, keys: [], children: properties.map(({ value }) => ['.*', value]) };
  const children = properties.map(({ key, value, flags }): [string, unknown] => [
    `.${keyName(key)}`,
    flags & Flag.Accessor ? undefined : value,
  ]);
  return { object, policy, keys: properties.map(({ key }) => keyName(key)), children };
}

function membersOf(object: object, kind: Kind, most: number): unknown[] {
  const members: unknown[] = [];
  if (kind === Kind.Array) {
    const { length } = object as unknown[];
    for (let index = 0; index < Math.min(length, most, MAX_NODES); index++) members.push(ownValue(object, index));
  } else if (isMapOrSet(kind)) {
    const values = (kind === Kind.Map ? mapMethods : setMethods)(object).values.call(object) as Iterable<unknown>;
    for (const value of values) if (members.push(value) >= most) break;
  }
  return members;
}
