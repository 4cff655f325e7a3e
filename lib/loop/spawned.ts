// An object that an update has just spawned is not a node yet, so an input's log cannot refer to it.
// The log holds the way to it instead, from an object that is a node.
import { isObject } from '../base/check.js';
import type { Capture } from '../capture/capture.js';
import { classOf, kindOf } from '../capture/classify/class-info.js';
import type { Policy } from '../capture/classify/policy.js';
import { valueIn } from '../capture/observe/field-hooks.js';
import { proxyFor, rawOf } from '../capture/observe/proxy.js';
import { liveContents } from '../capture/restore/contents.js';
import { FIRST_NODE, Flag, hasShape, isBinary, Kind } from '../store/format.js';

/** A tracked object, and then the keys from there. A number is a position among the members of a Map or a Set. */
export type Way = [start: object, ...keys: PropertyKey[]];

/** Looks through the whole live state, which is slow. */
export function wayTo(answer: object, capture: Capture): Way | undefined {
  const { resolved, dictionary } = capture;
  const sought = rawOf(answer);
  const ways = new Map<object, { way: Way; policy: Policy }>();
  for (let handle = FIRST_NODE; handle < dictionary.rowCount; handle++) {
    const policy = hasShape(dictionary.kind(handle)) ? resolved.layoutOf(handle).policy : undefined;
    const object = resolved.valueOf(handle) as object;
    if (policy && policy.mode !== 'copy') ways.set(object, { way: [object], policy });
  }
  for (const [object, { way, policy }] of ways) {
    if (object === sought) {
      // What is reached from a proxy is a proxy.
      if (answer !== sought && policy.mode === 'watch') way[0] = proxyFor(way[0], policy, true);
      return way;
    }
    const kind = kindOf(object, classOf(object));
    if (kind === undefined || isBinary(kind) || policy.opaque?.(object)) continue;
    const reach = (value: unknown, key: PropertyKey): void => {
      if (isObject(value) && !ways.has(rawOf(value))) ways.set(rawOf(value), { way: [...way, key], policy });
    };
    const { properties, members } = liveContents(object, kind, policy);
    for (const { key, flags, value } of properties) if (!(flags & Flag.Accessor)) reach(value, key);
    if (kind === Kind.Cell) reach(members[0], 'current');
    else members.forEach((member, index) => reach(member, kind === Kind.Array ? `${index}` : index));
  }
  return undefined;
}

/** A way may come from a file, so it leads only through own fields and members. */
export function followWay([start, ...keys]: Way): unknown {
  return keys.reduce<unknown>((owner, key) => {
    if (!isObject(owner)) return undefined;
    if (typeof key !== 'number')
      return valueIn(Object.getOwnPropertyDescriptor(owner, key) ?? {}) && (owner as Record<PropertyKey, unknown>)[key];
    const { kind } = classOf(owner);
    if (kind === Kind.Set) return [...(owner as Set<unknown>)][key];
    return kind === Kind.Map ? [...(owner as Map<unknown, unknown>)].flat()[key] : undefined;
  }, start);
}
