import { type RewrittenCode, rewrittenCode } from '../../base/rewritten.js';
import { isErrorType } from '../../store/built-ins.js';
import { Flag, hasFields, Kind } from '../../store/format.js';
import { engines } from '../hidden/engines.js';
import { hiddenFieldsOf } from '../hidden/hidden-fields.js';
import { decoratedKey, decoratedName } from '../observe/tracked.js';
import { classOf } from './class-info.js';
import { visibleValue } from './foreign-proxies.js';
import type { Policy } from './policy.js';

/** Marks a key that is left out, as by the `ignore` option. Unlike the other flags, it is never stored. */
export const IGNORED = 32;
export const FROZEN = Flag.ReadOnly | Flag.Permanent;
/** Marks a field that only rewritten code shows, such as a #private one. It is stored as a `@tracked` field, without this flag. */
export const VIRTUAL = 64;
const VIRTUAL_FLAGS = VIRTUAL | FROZEN | Flag.Hidden | Flag.Decorated;

export interface Property {
  readonly key: string | symbol;
  readonly flags: number;
  /** For a getter or setter, an Accessor. */
  readonly value: unknown;
}

/** A getter and setter, kept by reference so that a deleted one can be put back. */
export class Accessor {
  constructor(
    readonly get: (() => unknown) | undefined,
    readonly set: ((value: unknown) => void) | undefined,
  ) {}
}

const MAX_CHECKED_INDICES = 2 ** 16;
/** Finds a getter without allocating, which `getOwnPropertyDescriptor` cannot. */
const getterAt = (Object.prototype as { __lookupGetter__(key: PropertyKey): unknown }).__lookupGetter__;
const setterAt = (Object.prototype as { __lookupSetter__(key: PropertyKey): unknown }).__lookupSetter__;
const accessors = new WeakMap<object, Accessor>();
/** The engine fills these in from the call stack, which differs in a replay. All but `stack` are Firefox's. */
const ERROR_KEYS: readonly PropertyKey[] = ['stack', 'fileName', 'lineNumber', 'columnNumber'];
const FUNCTION_KEYS: readonly PropertyKey[] = ['length', 'name', 'prototype', 'arguments', 'caller'];
const INDEX = /^(?:0|[1-9]\d{0,9})$/;

export function isIndex(key: PropertyKey): boolean {
  return typeof key === 'string' && key.charCodeAt(0) <= 57 && INDEX.test(key) && Number(key) < 2 ** 32 - 1;
}

/** An array with a getter at an index is stored as Sparse, whose members' descriptors are checked. */
export function hasIndexGetter(array: readonly unknown[]): boolean {
  const end = Math.min(array.length, MAX_CHECKED_INDICES);
  for (let index = 0; index < end; index++) if (getterAt.call(array, index)) return true;
  return false;
}

/** Whether reading or assigning this key would run a getter or a setter. */
export function isAccessor(object: object, key: PropertyKey): boolean {
  return getterAt.call(object, key) !== undefined || setterAt.call(object, key) !== undefined;
}

export function hasGetter(object: object, key: PropertyKey): boolean {
  return getterAt.call(object, key) !== undefined;
}

export function readProperty(object: object, key: string | symbol, policy: Partial<Policy>): Property | undefined {
  if (ERROR_KEYS.includes(key) && isErrorType(classOf(object).base ?? '')) {
    // Asking for the descriptor of a stack would format it, which is slow and runs getters.
    const isListed = Object.prototype.propertyIsEnumerable.call(object, key);
    if (!isListed || key === 'stack')
      return Object.hasOwn(object, key)
        ? { key, flags: IGNORED | (isListed ? 0 : Flag.Hidden), value: undefined }
        : undefined;
  }
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  if (!descriptor) return undefined;
  const name = decoratedName(key);
  let flags = (descriptor.enumerable ? 0 : Flag.Hidden) | (descriptor.configurable ? 0 : Flag.Permanent);
  if ((typeof object === 'function' && isCode(key, descriptor)) || policy.ignores?.(object, name ?? key))
    return { key, flags: IGNORED | (flags & Flag.Hidden), value: undefined };
  if (name !== undefined) flags |= Flag.Decorated;
  if (descriptor.writable === undefined) return { key, flags: flags | Flag.Accessor, value: accessorFor(descriptor) };
  const value = visibleValue(object, key, descriptor.value);
  return { key, flags: descriptor.writable ? flags : flags | Flag.ReadOnly, value };
}

/** Whether a function's property is part of its definition: its name, its prototype, a static method or getter. */
function isCode(key: PropertyKey, { enumerable, writable, value }: PropertyDescriptor): boolean {
  return (
    (key === 'prototype' || !enumerable) &&
    (FUNCTION_KEYS.includes(key) || writable === undefined || typeof value === 'function')
  );
}

/** Own properties in order, ignored ones included. An array's `length` is left out, and its indices unless it is Sparse. */
export function readProperties(object: object, kind: Kind, policy: Partial<Policy>): Property[] {
  const properties: Property[] = [];
  const code = rewrittenCode();
  if (!hasFields(kind) || (kind === Kind.Map && code?.tableOf(object))) return properties;
  const keys = Reflect.ownKeys(object);
  // An array's indices come first, then `length`, then whatever else it was given.
  const lengthAt = kind === Kind.Array || kind === Kind.Sparse ? keys.lastIndexOf('length') : -1;
  for (let at = kind === Kind.Array ? lengthAt + 1 : 0; at < keys.length; at++) {
    if (at === lengthAt) continue;
    const property = readProperty(object, keys[at], policy);
    if (property) properties.push(property);
  }
  return code && (policy.mode === 'scan' || policy.mode === 'watch')
    ? withVirtual(object, properties, policy, code)
    : properties;
}

export function virtualField(
  object: object,
  name: unknown,
  policy: Partial<Policy> = { mode: 'scan' },
): Property | undefined {
  if (!rewrittenCode() || typeof name !== 'string' || isIndex(name) || ArrayBuffer.isView(object)) return undefined;
  const key = decoratedKey(name);
  const kind = Array.isArray(object) ? Kind.Array : Kind.Object;
  return readProperties(object, kind, policy).find((property) => property.key === key);
}

function withVirtual(object: object, own: Property[], policy: Partial<Policy>, code: RewrittenCode): Property[] {
  const accessors = own
    .filter(({ flags }) => flags & Flag.Accessor)
    .flatMap(({ value }) => [(value as Accessor).get ?? [], (value as Accessor).set ?? []].flat());
  const fields = hiddenFieldsOf(object, accessors, code);
  const aliases = (engines.aliasesOf?.(object) ?? []).filter(([name]) => !policy.ignores?.(object, name));
  // A path finds the first field of its name, which must not be the getter.
  own.unshift(...aliases.map(([name, value]) => ({ key: decoratedKey(name), flags: VIRTUAL_FLAGS, value })));
  if (fields.length === 0) return own;
  const taken = new Set(own.map(({ key }) => key));
  for (const [name, value] of fields) {
    let key = decoratedKey(name);
    for (let count = 2; taken.has(key); count++) key = decoratedKey(`${name}_${count}`);
    taken.add(key);
    if (!policy.ignores?.(object, name)) own.push({ key, flags: VIRTUAL_FLAGS, value });
  }
  return own;
}

export function descriptorOf({ flags, value }: Property): PropertyDescriptor {
  const common = { enumerable: !(flags & Flag.Hidden), configurable: !(flags & Flag.Permanent) };
  return flags & Flag.Accessor && value instanceof Accessor
    ? { ...value, ...common }
    : { value, writable: !(flags & Flag.ReadOnly), ...common };
}

function accessorFor({ get, set }: Partial<Accessor>): Accessor {
  const owner = get ?? set ?? Accessor;
  let accessor = accessors.get(owner);
  if (!accessor || accessor.set !== set) accessors.set(owner, (accessor = new Accessor(get, set)));
  return accessor;
}
