import { Flag, isArrayKind, Kind } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import { FROZEN } from '../classify/properties.js';
import type { Nodes } from './nodes.js';

/** A getter is never run, and a frozen field cannot change. */
export function isCompared(flags: number): boolean {
  return !(flags & Flag.Accessor) && (flags & FROZEN) !== FROZEN;
}

/** Whether a field can be deleted without the list of keys showing it. Reading it then could run an inherited getter. */
export function canVanishUnseen(layout: Layout, index: number): boolean {
  const flags = layout.flags[index];
  const isListed = typeof layout.keys[index] === 'string' && !(flags & Flag.Hidden) && checksKeys(layout.kind);
  return !isListed && !(flags & Flag.Permanent);
}

/** Listing an array's keys makes a string of every index, and a table's keys are its members. */
function checksKeys(kind: Kind): boolean {
  return kind !== Kind.Table && !isArrayKind(kind);
}

/** Records the fields that changed. Returns false, perhaps half way, if the object no longer fits its layout. */
export function compareFields(nodes: Nodes, handle: number, object: object, layout: Layout): boolean {
  if (Object.getPrototypeOf(object) !== layout.type.prototype) return false;
  if (checksKeys(layout.kind) && !layout.listsSameKeys(object)) return false;
  const { keys, flags, policy } = layout;
  const start = nodes.dictionary.position(handle);
  for (let index = 0; index < keys.length; index++) {
    if (canVanishUnseen(layout, index) && !Object.hasOwn(object, keys[index])) return false;
    if (!isCompared(flags[index])) continue;
    nodes.update(handle, start + index, (object as Record<PropertyKey, unknown>)[keys[index]], policy);
  }
  return true;
}
