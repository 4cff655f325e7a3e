// A scan does not go from an object to its class. But a class can hold state: in static fields, on its prototype, or in
// the scope that its methods close over. So an object gets a link to such a prototype, unless a file's variable leads there.
import { isObject } from '../../base/check.js';
import { type ClassAccess, type RewrittenCode, rewrittenCode } from '../../base/rewritten.js';
import { ownValue } from '../classify/class-info.js';
import { constructorOf } from '../classify/fingerprint.js';
import type { Field } from './scope.js';

/** What the objects with one prototype hide. */
export interface Lineage {
  /** The #private fields of each class, from the base class on. */
  readonly fields: readonly NonNullable<ClassAccess['fields']>[];
  /** The link to the nearest class that needs one, or to a prototype that has no class. */
  readonly link: Field | undefined;
}

/** As deep as `Phaser.Physics.Arcade.Body`. */
const MAX_NAMESPACE_DEPTH = 4;
const MAX_NAMESPACE_KEYS = 512;
const PLAIN: Lineage = { fields: [], link: undefined };

const lineages = new WeakMap<object, Lineage>();
const rooted = new WeakSet<object>();

/** Notes the classes that a file's variable holds, by itself or as a namespace. */
export function noteRooted(value: unknown, depth = 0): void {
  if (!isObject(value) || rooted.has(value) || depth > MAX_NAMESPACE_DEPTH) return;
  try {
    if (typeof value !== 'function' && Object.getPrototypeOf(value) !== Object.prototype) return;
    rooted.add(value);
    const keys = Object.keys(value);
    if (keys.length <= MAX_NAMESPACE_KEYS) for (const key of keys) noteRooted(ownValue(value, key), depth + 1);
  } catch {
    // A revoked proxy.
  }
}

export function lineageOf(prototype: object | null, code: RewrittenCode): Lineage {
  if (prototype === null) return PLAIN;
  let lineage = lineages.get(prototype);
  if (!lineage) {
    const parent = lineageOf(Object.getPrototypeOf(prototype) as object | null, code);
    const type = constructorOf(prototype);
    const own = type && code.classOf(type)?.fields;
    const needsLink = !(type && rooted.has(type)) && (holdsState(prototype, code) || (type && hasStatics(type, code)));
    const link: Field = type ? ['#class', type] : ['#prototype', prototype];
    lineage = { fields: own ? [...parent.fields, own] : parent.fields, link: needsLink ? link : parent.link };
    lineages.set(prototype, lineage);
  }
  return lineage;
}

/** Whether a prototype of rewritten code has fields of its own, or methods that close over another scope than their class. */
export function holdsState(prototype: object, code: RewrittenCode): boolean {
  const type = constructorOf(prototype);
  if (type && code.scopeOf(type) === undefined) return false;
  return Reflect.ownKeys(prototype).some((key) => {
    const { value, get, set, enumerable, writable } = Object.getOwnPropertyDescriptor(prototype, key)!;
    if (enumerable && writable && typeof value !== 'function') return true;
    const scopes = [value, get, set].map((part) => typeof part === 'function' && code.scopeOf(part as object));
    return scopes.some((scope) => scope && scope !== (type && code.scopeOf(type)));
  });
}

/** Whether two prototypes come from two runs of one class in rewritten code, as when a function declares it. */
export function haveSameSource(one: object, other: object | null): boolean {
  const [first, second] = [one, other].map((prototype) => prototype && constructorOf(prototype));
  if (!first || !second || rewrittenCode()?.scopeOf(first) === undefined) return false;
  return Function.prototype.toString.call(first) === Function.prototype.toString.call(second);
}

function hasStatics(type: object, code: RewrittenCode): boolean {
  const scope = code.scopeOf(type);
  return scope !== undefined && Boolean(scope ?? code.classOf(type)?.statics ?? Object.keys(type).length);
}
