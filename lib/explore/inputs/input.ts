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
  /** For a recorded tick: what each of the shape's counters gained in it. */
  readonly gains?: readonly number[];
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

/** True for a Map or a typed array that is a part of the input, and so may hold controls. */
export function isTable(value: unknown): value is Map<unknown, unknown> | Uint8Array {
  return (value instanceof Map || (ArrayBuffer.isView(value) && 'length' in value)) && !references.has(value);
}

export function valueAt(tree: unknown, place: Place): unknown {
  for (let at = 0; at < place.length; at++)
    tree = tree instanceof Map ? tree.get(place[at]) : (tree as Fields | undefined)?.[place[at]];
  return tree;
}

/** A tree like this one, with another value in one place. It is the same tree if that has no such place. */
export function withValue<T>(tree: T, [key, ...rest]: Place, value: unknown): T {
  if (!hasFields(tree) && !isTable(tree)) return tree;
  const part = rest.length > 0 ? withValue(valueAt(tree, [key]), rest, value) : value;
  if (tree instanceof Map) return new Map(tree).set(key, part) as T;
  const copy = hasFields(tree) ? shallowCopy(tree) : (copyOfView(tree as Uint8Array) as unknown as Fields);
  copy[key] = part;
  return copy as T;
}

function shallowCopy(value: Fields): Fields {
  if (Array.isArray(value)) return value.slice() as unknown as Fields;
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === Object.prototype ? { ...value } : (Object.setPrototypeOf({ ...value }, prototype) as Fields);
}

/** A Buffer's own `slice` would share its bytes. */
function copyOfView(view: ArrayBufferView): ArrayBufferView {
  return 'length' in view ? Uint8Array.prototype.slice.call(view) : new DataView(bytesOf(view).slice().buffer);
}

function bytesOf(value: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** Returns a function that makes a fresh copy of a value, since a game may keep or change what it is given. */
export function copierOf<T>(value: T, depth = 0): () => T {
  if (typeof value !== 'object' || value === null || references.has(value) || depth > MAX_DEPTH) return () => value;
  if (value instanceof Set || value instanceof Map) {
    const members = copierOf([...value], depth);
    return () => (value instanceof Set ? new Set(members()) : new Map(members())) as T;
  }
  if (ArrayBuffer.isView(value)) return () => copyOfView(value) as T;
  if (value instanceof ArrayBuffer) return () => value.slice(0) as T;
  if (value instanceof Date) return () => new Date(value) as T;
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
  if (value instanceof Date) return String(value.getTime());
  if (value instanceof ArrayBuffer || value instanceof DataView) return textOf(bytesOf(value));
  const inner = (part: unknown): string => textOf(part, depth + 1);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, inner).join(', ')}]`;
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${inner(part)}`);
  return `{ ${fields.join(', ')} }`;
}
