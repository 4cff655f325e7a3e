import { Flag, hasFields, Kind, type Lock } from '../../store/format.js';
import { canProxy, type ClassInfo, classOf, kindOf } from './class-info.js';
import type { LayoutPlan } from './layout.js';
import type { Policy } from './policy.js';
import { FROZEN, hasIndexGetter, IGNORED, isIndex, type Property, readProperties } from './properties.js';

/** An object with more keys than this is taken for a lookup table, whose keys come and go. */
const MAX_FIELDS = 128;
/** An array may have this many holes, and eight more for each member, before it is stored as Sparse. */
export const FREE_HOLES = 1024;

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)!
  .get as () => string | undefined;

export interface ObjectPlan extends LayoutPlan {
  readonly properties: readonly Property[];
}

/** Works out an object's layout from all its own properties, which a tick's quick comparison does not read. */
export function planLayout(object: object, asked: Policy, givenName: string | undefined, self?: object): ObjectPlan {
  const type = classOf(object);
  const ownKind = kindOf(object, type);
  // It has no kind of its own if it is a class, or a root that is a function or a host object.
  let kind = ownKind ?? Kind.Object;
  let properties = readProperties(object, kind, asked);
  const mustScan =
    asked.mode === 'watch' &&
    kind !== Kind.Cell &&
    (!canProxy(ownKind, type) || hidesChildren(object, properties) || hasBoundMethod(type, properties));

  if (kind === Kind.Array && (isSparse(object as unknown[]) || hasIndexGetter(object as unknown[]))) {
    kind = Kind.Sparse;
    // A getter at an index is kept as a field, since a member has no flags.
    properties = readProperties(object, kind, asked).filter(({ key, flags }) => !isIndex(key) || flags & Flag.Accessor);
  }
  if (kind === Kind.Object && isTable(properties)) {
    kind = Kind.Table;
    properties = properties.filter(({ key }) => typeof key === 'symbol');
  }
  const viewType =
    kind === Kind.View
      ? (typedArrayName.call(object) ?? 'DataView')
      : ownKind === Kind.Object
        ? builtInTypeOf(object, type)
        : undefined;
  const lock = hasFields(kind) && !viewType && !self ? lockOf(object) : undefined;
  const inherits = hasEnumerableKey(type.prototype);
  return {
    kind,
    type,
    policy: mustScan ? asked.scanned : asked,
    viewType,
    self,
    lock,
    givenName,
    inherits,
    properties,
  };
}

/** A copy of a RegExp has its source and flags, and none of a subclass's getters. */
function builtInTypeOf(object: object, { base }: ClassInfo): string | undefined {
  return base === 'RegExp' ? String(new RegExp(object as RegExp)) : base;
}

function lockOf(object: object): Lock | undefined {
  if (Object.isExtensible(object)) return undefined;
  return Object.isFrozen(object) ? 'frozen' : Object.isSealed(object) ? 'sealed' : 'non-extensible';
}

/** A proxy cannot wrap what a frozen property holds. */
function hidesChildren(object: object, properties: readonly Property[]): boolean {
  if (Array.isArray(object) && !Object.isExtensible(object)) return true;
  return properties.some(({ flags }) => (flags & (FROZEN | Flag.Decorated)) === FROZEN);
}

/** An arrow function or a bound method that a constructor made has the raw object as its `this`. */
function hasBoundMethod({ isBuiltIn }: ClassInfo, properties: readonly Property[]): boolean {
  return (
    !isBuiltIn && properties.some(({ value }) => typeof value === 'function' && !Object.hasOwn(value, 'prototype'))
  );
}

function isSparse(array: unknown[]): boolean {
  if (array.length <= FREE_HOLES) return false;
  let holes = 0;
  for (let index = 0; index < array.length && holes <= FREE_HOLES; index++) if (!(index in array)) holes++;
  return holes > FREE_HOLES && array.length > FREE_HOLES + 8 * Object.keys(array).length;
}

function isTable(properties: readonly Property[]): boolean {
  if (properties.length <= MAX_FIELDS && !(properties.length > 0 && isIndex(properties[0].key))) return false;
  // A table's entries have no flags, and keeping some string keys apart would lose their order.
  return properties.every(({ key, flags }) => typeof key === 'symbol' || flags === 0 || flags & IGNORED);
}

export function hasEnumerableKey(prototype: object | null): boolean {
  for (const key in prototype) if (key !== undefined) return true;
  return false;
}
