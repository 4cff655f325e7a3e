// The inputs of one tick as a tree of values. A tree is never changed: many ticks share one, and the game gets copies.
import { isObject } from '../../base/check.js';

export interface Input {
  readonly args: readonly unknown[];
  /** By the name given to `rewind.input`, its answers in the order in which they are asked for. */
  readonly answers: Readonly<Record<string, readonly unknown[]>>;
  /** By path, what the game's handlers have left in the state when the update starts. */
  readonly writes: Readonly<Record<string, unknown>>;
  /** Microseconds since the tick before. */
  readonly elapsed: number;
}

/** The keys from an Input to a value in it. */
export type Place = readonly (string | number)[];

type Fields = Record<string | number, unknown>;

/** Inputs may hold cycles. Nothing deeper than this is copied or varied. */
export const MAX_DEPTH = 8;

/** The game's own objects that inputs refer to, each with a number of its own. They are passed on as they are. */
const references = new WeakMap<object, number>();
let referenceCount = 0;

export function keepByReference(value: unknown): void {
  if (isObject(value) && !references.has(value)) references.set(value, referenceCount++);
}

/** True for an array or an object whose fields are part of the input. */
export function hasFields(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null || references.has(value)) return false;
  return Array.isArray(value) || isOrdinary(value);
}

function isOrdinary(value: object): boolean {
  return value.constructor === Object || Object.prototype.toString.call(value) === '[object Object]';
}

export function valueAt(tree: unknown, place: Place): unknown {
  for (let at = 0; at < place.length; at++) tree = (tree as Fields | undefined)?.[place[at]];
  return tree;
}

/** A tree like this one, with another value in one place. It is the same tree if that has no such place. */
export function withValue<T>(tree: T, [key, ...rest]: Place, value: unknown): T {
  if (!hasFields(tree)) return tree;
  const copy = shallowCopy(tree);
  copy[key] = rest.length > 0 ? withValue(tree[key], rest, value) : value;
  return copy as T;
}

function shallowCopy(value: Fields): Fields {
  if (Array.isArray(value)) return value.slice() as unknown as Fields;
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === Object.prototype ? { ...value } : (Object.setPrototypeOf({ ...value }, prototype) as Fields);
}

/** Returns a function that makes a fresh copy of a value, since a game may keep or change what it is given. */
export function copierOf<T>(value: T, depth = 0): () => T {
  if (typeof value !== 'object' || value === null || references.has(value) || depth > MAX_DEPTH) return () => value;
  if (value instanceof Set) return () => new Set(value) as T;
  if (value instanceof Map) return () => new Map(value) as T;
  if (ArrayBuffer.isView(value) && 'slice' in value) return () => (value as unknown as Uint8Array).slice() as T;
  if (!hasFields(value)) return () => value;
  const keys = Object.keys(value).filter((key) => isObject(value[key]));
  const places = Array.isArray(value) ? keys.map(Number) : keys;
  const parts = keys.map((key) => copierOf(value[key], depth + 1));
  return () => {
    const copy = shallowCopy(value);
    for (let index = 0; index < places.length; index++) copy[places[index]] = parts[index]();
    return copy as T;
  };
}

/** A text that is the same for two values when they are alike. */
export function textOf(value: unknown, depth = 0): string {
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  if (references.has(value)) return `<object ${references.get(value)}>`;
  if (depth > MAX_DEPTH) return '…';
  const inner = (part: unknown): string => textOf(part, depth + 1);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, inner).join(', ')}]`;
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${inner(part)}`);
  return `{ ${fields.join(', ')} }`;
}
