import { Flag, hasFields, HOLE, Kind, type Lock } from '../../store/format.js';
import { byteLengthOf, bytesOf } from '../classify/byte-range.js';
import { classOf, classWith } from '../classify/class-info.js';
import { noteClassRestored } from '../classify/class-versions.js';
import { addKey, mapMethods, setMethods } from '../classify/foreign-proxies.js';
import { memberAt, readMembers } from '../classify/members.js';
import type { Policy } from '../classify/policy.js';
import { descriptorOf, hasGetter, isAccessor, isIndex, type Property, VIRTUAL } from '../classify/properties.js';
import { restoreWeakEntries } from '../hidden/weak-entries.js';
import { reportWrite } from '../observe/proxy.js';
import type { TrackedValue } from '../observe/tracked.js';
import { type Contents, recordedProperties } from './contents.js';

const LOCKERS: Record<Lock, (object: object) => void> = {
  frozen: Object.freeze,
  sealed: Object.seal,
  'non-extensible': Object.preventExtensions,
};

// Each function here writes only what differs: one needless `null` or `delete` can slow all objects of a shape several
// times over. None runs a getter or a setter. Each returns false if the object refused, as a frozen one does.

export function writeContents(object: object, contents: Contents, policy: Policy): boolean {
  const membersFit = writeMembers(object, contents);
  if (!hasFields(contents.kind)) return membersFit;
  const prototypeFits = writePrototype(object, contents.prototype);
  const live = recordedProperties(object, contents.kind, policy).filter(({ key }) => !contents.gained?.has(key));
  const propertiesFit = writeAllProperties(object, live, contents.properties);
  // Only an object that was loaded from a file, or spawned by a replay, can lack a lock that it had.
  if (contents.lock && Object.isExtensible(object)) LOCKERS[contents.lock](object);
  return propertiesFit && membersFit && prototypeFits;
}

export function writeMembers(object: object, { kind, members, bytes }: Contents): boolean {
  if (bytes) return writeBytes(object, kind, bytes);
  if (kind === Kind.Array) return writeArray(object as unknown[], members);
  if (kind === Kind.Sparse) return writeLength(object as unknown[], members[0] as number);
  if (kind === Kind.Map || kind === Kind.Set) writeCollection(object, kind, members);
  else if (kind === Kind.Date && !Object.is(Date.prototype.getTime.call(object), members[0])) {
    Date.prototype.setTime.call(object, members[0] as number);
  } else if (kind === Kind.Cell && !Object.is((object as TrackedValue).current, members[0]))
    (object as TrackedValue).value = members[0];
  return true;
}

function writePrototype(object: object, prototype: object | null): boolean {
  if (Object.getPrototypeOf(object) === prototype) return true;
  noteClassRestored(classOf(object), classWith(prototype));
  reportWrite(object, true);
  return Reflect.setPrototypeOf(object, prototype);
}

/** A virtual field holds a constant, or a Variable that is restored by itself. In a file it has lost its flag. */
function writeAllProperties(object: object, live: readonly Property[], wanted: readonly Property[]): boolean {
  const isVirtual = ({ flags }: Property): boolean => (flags & VIRTUAL) !== 0;
  if (!live.some(isVirtual) && !wanted.some(isVirtual)) return writeProperties(object, live, wanted);
  const keys = new Set([...live, ...wanted].filter(isVirtual).map(({ key }) => key));
  const real = (properties: readonly Property[]): Property[] => properties.filter(({ key }) => !keys.has(key));
  restoreWeakEntries(
    object,
    wanted.map(({ value }) => value),
  );
  return writeProperties(object, real(live), real(wanted));
}

function writeProperties(object: object, live: readonly Property[], wanted: readonly Property[]): boolean {
  const inOrder = live.length === wanted.length && live.every(({ key }, index) => key === wanted[index].key);
  const errors: unknown[] = [];
  const kept = inOrder ? undefined : deleteMisplaced(object, live, wanted, errors);
  let fits = kept?.fits ?? true;
  let reshaped = !inOrder;
  let changed = reshaped;
  wanted.forEach((property, index) => {
    const now = kept ? kept.properties.get(property.key) : live[index];
    if (now && Object.is(now.value, property.value) && (now.flags === property.flags || now.flags & Flag.Permanent))
      return;
    changed = true;
    reshaped ||= now?.flags !== property.flags;
    fits = attempt(() => writeProperty(object, now, property), errors) && fits;
  });
  if (changed) reportWrite(object, reshaped);
  if (errors.length > 0) throw errors[0];
  return fits;
}

/** A proxy's trap may throw. The writes go on, or a key that was deleted to be moved would be lost. */
function attempt(write: () => boolean, errors: unknown[]): boolean {
  try {
    return write();
  } catch (error) {
    errors.push(error);
    return false;
  }
}

/** It assigns where that has the same effect as defining, since other libraries' proxies notice only an assignment. */
function writeProperty(object: object, now: Property | undefined, wanted: Property): boolean {
  const { key, flags, value } = wanted;
  if (!now && flags === 0 && !(key in object)) return addKey(object, key, value);
  // Sealing cannot be undone, and need not be: a sealed object's values can still be written.
  const keepsFlags = now && (now.flags === flags || (now.flags & Flag.Permanent && !(flags & Flag.Accessor)));
  if (keepsFlags && !(now.flags & (Flag.Accessor | Flag.ReadOnly))) return Reflect.set(object, key, value);
  return Reflect.defineProperty(object, key, descriptorOf(wanted));
}

/** The only way to move a key is to delete it and add it again. Indices sort themselves; strings and symbols each keep an order. */
function deleteMisplaced(
  object: object,
  live: readonly Property[],
  wanted: readonly Property[],
  errors: unknown[],
): { properties: Map<PropertyKey, Property>; fits: boolean } {
  const properties = new Map(live.map((property) => [property.key, property]));
  const staying = new Set(wanted.map(({ key }) => key).filter(isIndex));
  for (const type of ['string', 'symbol']) {
    const order = wanted.filter(({ key }) => typeof key === type && !isIndex(key));
    let next = 0;
    for (const { key } of live) if (key === order[next]?.key) staying.add(order[next++].key);
  }
  const wantedKeys = new Set(wanted.map(({ key }) => key));
  let fits = true;
  // From the end, where deleting keeps an object fast.
  for (let index = live.length - 1; index >= 0; index--) {
    const { key } = live[index];
    if (staying.has(key)) continue;
    // What cannot be added again must not be deleted for the sake of order.
    const mayGo = !wantedKeys.has(key) || Object.isExtensible(object);
    if (mayGo) attempt(() => Reflect.deleteProperty(object, key), errors);
    if (!Object.hasOwn(object, key)) properties.delete(key);
    else fits = false;
  }
  return { properties, fits };
}

function writeLength(array: unknown[], length: number): boolean {
  if (array.length === length) return true;
  reportWrite(array, false);
  return Reflect.set(array, 'length', length);
}

function writeArray(array: unknown[], members: readonly unknown[]): boolean {
  const isOpen = Object.isExtensible(array);
  let fits = array.length <= members.length || writeLength(array, members.length);
  let changed = false;
  for (let index = 0; index < members.length; index++) {
    const value = members[index];
    if (index < array.length && !hasGetter(array, index) && Object.is(memberAt(array, index), value)) continue;
    changed = true;
    if (value === HOLE) fits = Reflect.deleteProperty(array, index) && fits;
    else if (isAccessor(array, index))
      fits = Reflect.defineProperty(array, index, descriptorOf({ key: `${index}`, flags: 0, value })) && fits;
    // An assignment that meets arrays both of numbers and of objects makes V8 box the numbers.
    else if (isOpen && typeof value !== 'number') array[index] = value;
    else fits = Reflect.set(array, index, value) && fits;
  }
  if (changed) reportWrite(array, false);
  return writeLength(array, members.length) && fits;
}

function writeCollection(object: object, kind: Kind, members: readonly unknown[]): void {
  const isMap = kind === Kind.Map;
  const stride = isMap ? 2 : 1;
  const live: unknown[] = [];
  readMembers(object, kind, live);
  if (live.length === members.length && live.every((value, index) => Object.is(value, members[index]))) return;
  const add = (at: number): unknown =>
    isMap
      ? mapMethods(object).set.call(object, members[at], members[at + 1])
      : setMethods(object).add.call(object, members[at]);
  let next = 0;
  for (let at = 0; at < live.length; at += stride) {
    if (next < members.length && Object.is(live[at], members[next])) {
      if (isMap && !Object.is(live[at + 1], members[next + 1])) add(next);
      next += stride;
    } else (isMap ? mapMethods : setMethods)(object).delete.call(object, live[at]);
  }
  for (; next < members.length; next += stride) add(next);
  reportWrite(object, false);
}

function writeBytes(object: object, kind: Kind, bytes: Uint8Array): boolean {
  const buffer = object as { resizable?: boolean; resize(length: number): void };
  if (kind === Kind.Buffer && buffer.resizable && byteLengthOf(object) !== bytes.length) {
    try {
      buffer.resize(bytes.length);
    } catch {
      return false;
    }
  }
  const live = bytesOf(object, kind);
  // Writing a byte that is already there cannot be told from leaving it, and copying is faster than comparing.
  if (live.length > 0) live.set(bytes.length > live.length ? bytes.subarray(0, live.length) : bytes);
  // A SharedArrayBuffer cannot shrink. What it has gained is cleared, as it was when the buffer grew.
  if (kind === Kind.Buffer && live.length > bytes.length) live.fill(0, bytes.length);
  return live.length === bytes.length;
}
