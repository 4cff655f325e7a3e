import { isObject } from '../../base/check.js';
import { isBinary, Kind, type Lock } from '../../store/format.js';
import { bytesOf } from '../classify/byte-range.js';
import { classOf, kindOf } from '../classify/class-info.js';
import { memberAt, readMembers } from '../classify/members.js';
import type { Policy } from '../classify/policy.js';
import { IGNORED, type Property, readProperties } from '../classify/properties.js';

/** Everything that one object holds, as live values. Live and recorded objects are compared and merged in this form. */
export interface Contents {
  readonly kind: Kind;
  readonly prototype: object | null;
  /** In order. A Table's entries and a Sparse array's members are among them. */
  readonly properties: readonly Property[];
  /** A Map's go key, value, key, value. A Sparse array has its length here. */
  readonly members: readonly unknown[];
  /** Undefined also for a view whose buffer is a node. */
  readonly bytes?: Uint8Array;
  readonly lock?: Lock;
  /** Keys that the game's code has gained since a file was saved. A restore leaves them alone. */
  readonly gained?: ReadonlySet<PropertyKey>;
}

export function recordedProperties(object: object, kind: Kind, policy: Policy): Property[] {
  return readProperties(object, kind, policy).filter(({ flags }) => !(flags & IGNORED));
}

export function liveContents(object: object, kind: Kind, policy: Policy): Contents {
  const members: unknown[] = [];
  const list = object as unknown[];
  if (kind === Kind.Array) for (let index = 0; index < list.length; index++) members.push(memberAt(list, index));
  else if (kind === Kind.Sparse) members.push(list.length);
  else readMembers(object, kind, members);
  const prototype = Object.getPrototypeOf(object) as object | null;
  const bytes = isBinary(kind) ? bytesOf(object, kind) : undefined;
  return { kind, prototype, properties: recordedProperties(object, kind, policy), members, bytes };
}

/** Whether two live values hold the same, all the way down, though they may be different objects. */
export function areAlike(first: unknown, second: unknown, policy: Policy): boolean {
  const partners = new Map<unknown, unknown>();
  const pending = [[first, second]];
  for (let pair; (pair = pending.pop());) {
    const [a, b] = pair;
    if (Object.is(a, b) || (partners.has(a) && partners.get(a) === b)) continue;
    const kind = isObject(a) && isObject(b) && classOf(a) === classOf(b) ? kindOf(a, classOf(a)) : undefined;
    if (kind === undefined || partners.has(a)) return false;
    partners.set(a, b);
    const [ours, theirs] = pair.map((object) => {
      const { properties, members, bytes = [] } = liveContents(object as object, kind, policy);
      return { parts: [...properties.flatMap(({ key, value }) => [key, value]), ...members], bytes };
    });
    if (ours.parts.length !== theirs.parts.length || ours.bytes.length !== theirs.bytes.length) return false;
    if (ours.bytes.some((byte, index) => byte !== theirs.bytes[index])) return false;
    ours.parts.forEach((part, index) => pending.push([part, theirs.parts[index]]));
  }
  return true;
}
