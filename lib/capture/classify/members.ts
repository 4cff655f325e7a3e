import { Flag, HOLE, Kind } from '../../store/format.js';
import type { TrackedValue } from '../observe/tracked.js';
import { mapMethods, setMethods } from './foreign-proxies.js';
import type { Layout } from './layout.js';
import { isIndex, readProperty } from './properties.js';

const { at } = Array.prototype;

/**
 * A member of an array or of what `readMembers` filled. Where `array[index]` or `in` meets arrays both of numbers and of
 * objects, V8 boxes the numbers for good, and that made a game's own matrices three times slower. `at` does not.
 */
export function memberAt(members: readonly unknown[], index: number): unknown {
  const value: unknown = index < members.length ? at.call(members, index) : undefined;
  return value !== undefined || Object.hasOwn(members, index) ? value : HOLE;
}

let sink: unknown[] = [];
let count = 0;

// Shared by every call, so that a tick makes no closure and no iterator.
function takeEntry(value: unknown, key: unknown): void {
  sink[count++] = key;
  sink[count++] = value;
}

function takeMember(value: unknown): void {
  sink[count++] = value;
}

/** Puts the slots of a Map, Set, Date or Tracked into `out`, and returns how many. */
export function readMembers(object: object, kind: Kind, out: unknown[]): number {
  sink = out;
  count = 0;
  if (kind === Kind.Map) mapMethods(object).forEach.call(object, takeEntry);
  else if (kind === Kind.Set) setMethods(object).forEach.call(object, takeMember);
  else if (kind === Kind.Date) takeMember(Date.prototype.getTime.call(object));
  else if (kind === Kind.Cell) takeMember((object as TrackedValue).current);
  return count;
}

/**
 * Puts the keys and values of a Table or a Sparse array into `out`. Returns how many, or -1 if it is no longer a Table.
 * `isKnown` says that a key is already recorded at that index, so its descriptor need not be checked.
 */
export function readPairs(
  object: object,
  { kind, policy }: Layout,
  out: unknown[],
  isKnown: (index: number, key: string | number) => boolean,
): number {
  let length = 0;
  if (kind === Kind.Sparse) {
    out[length++] = 'length';
    out[length++] = (object as unknown[]).length;
  }
  for (const key of Object.keys(object)) {
    const stored = isIndex(key) ? Number(key) : key;
    if (kind === Kind.Sparse ? stored === key : policy.ignores?.(object, key)) continue;
    if (!isKnown(length, stored)) {
      const flags = readProperty(object, key, policy)?.flags;
      if (flags !== 0 && kind === Kind.Table) return -1;
      if (flags! & Flag.Accessor) continue;
    }
    out[length++] = stored;
    out[length++] = (object as Record<string, unknown>)[stored];
  }
  return length;
}
