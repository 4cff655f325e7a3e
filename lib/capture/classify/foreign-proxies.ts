// Other libraries' proxies, such as Vue's `reactive`, cannot be told from the objects that they wrap. So tickback reads
// and writes every object as the game does, by plain property access, and a proxy's traps keep its library in step.
import { isObject } from '../../base/check.js';
import { rewrittenCode } from '../../base/rewritten.js';
import { WEAK_METHODS } from '../hidden/weak-entries.js';

type Fields = Record<PropertyKey, unknown>;

/** By proxy and key: an object such as a Vue ref, which the target stores while the proxy shows only its value. */
const boxes = new WeakMap<object, Map<PropertyKey, unknown>>();
/** The proxies of Maps and Sets that have been seen. Undefined until there is one, to spare each tick the look-ups. */
let collections: WeakSet<object> | undefined;

/** A data property's value as the game sees it. `stored` is the value in its descriptor, which no `get` trap has changed. */
export function visibleValue(object: object, key: PropertyKey, stored: unknown): unknown {
  if (!isObject(stored)) return stored;
  const visible = (object as Fields)[key];
  // A trap that makes a new wrapper for each read would turn a cycle into an endless chain.
  if (visible === stored || !Object.is(visible, (object as Fields)[key])) return stored;
  if (!isObject(visible) || Object.getPrototypeOf(visible) !== Object.getPrototypeOf(stored))
    boxes.set(object, (boxes.get(object) ?? new Map<PropertyKey, unknown>()).set(key, stored));
  return visible;
}

/** Adds a key by assignment. If a proxy kept that key's value in a box, the same box goes back first. */
export function addKey(object: object, key: PropertyKey, value: unknown): boolean {
  const box = boxes.get(object)?.get(key);
  if (box !== undefined && Reflect.set(object, key, box) && Object.is((object as Fields)[key], value)) return true;
  return Reflect.set(object, key, value);
}

/** Call it for an object that has the prototype of Map or Set, but not the internal slots. */
export function isProxiedCollection(object: object): boolean {
  if (collections?.has(object)) return true;
  try {
    if (typeof (object as Set<unknown>).size !== 'number') return false;
  } catch {
    // Its traps do not pass the methods on to the real collection.
    return false;
  }
  (collections ??= new WeakSet()).add(object);
  return true;
}

/** The methods to call on a Map: the language's own, which no subclass can replace, or else a proxy's or a WeakMap's. */
export function mapMethods(map: unknown): Map<unknown, unknown> {
  if (rewrittenCode()?.tableOf(map as object)) return WEAK_METHODS;
  return collections?.has(map as object) ? (map as Map<unknown, unknown>) : Map.prototype;
}

/** The same for a Set. */
export function setMethods(set: unknown): Set<unknown> {
  return collections?.has(set as object) ? (set as Set<unknown>) : Set.prototype;
}

/** True for a proxy whose every trap now throws, as an immer draft's do once its recipe has returned. */
export function isRevoked(object: object): boolean {
  try {
    Array.isArray(object);
    return false;
  } catch {
    return true;
  }
}
