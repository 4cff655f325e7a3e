import { isObject } from '../../base/check.js';
import { rewrittenCode } from '../../base/rewritten.js';
import { isErrorType } from '../../store/built-ins.js';
import { isMapOrSet, Kind } from '../../store/format.js';
import { WATCHERS } from '../observe/watch.js';
import { isProxiedCollection } from './foreign-proxies.js';

/** What all objects with one prototype have in common. Working it out runs none of the game's getters. */
export class ClassInfo {
  private static count = 0;
  readonly serial: number = ClassInfo.count++;
  /** The keys of the first instance that was recorded, which a load takes for those that the constructor makes. */
  firstKeys: readonly PropertyKey[] | undefined = undefined;

  constructor(
    readonly prototype: object | null,
    readonly name: string,
    readonly kind: Kind,
    /** One of the language's own, such as Object or Map, from any realm. */
    readonly isBuiltIn: boolean,
    /** Its state lives in the browser, Node or the engine, out of sight. */
    readonly isHost: boolean,
    readonly hasPrivate: boolean,
    /** `RegExp`, or the kind of Error, if it is or extends one of those. */
    readonly base?: string,
  ) {}
}

const KINDS = new Map<string, Kind>([
  ['Object', Kind.Object],
  ['Function', Kind.Object],
  ['Array', Kind.Array],
  ['Map', Kind.Map],
  ['Set', Kind.Set],
  ['Date', Kind.Date],
  ['ArrayBuffer', Kind.Buffer],
  ['SharedArrayBuffer', Kind.Buffer],
  ['DataView', Kind.View],
  ['TypedArray', Kind.View],
]);
const NATIVE = /\{\s*\[native code\]\s*\}\s*$/;
/** As written, and as TypeScript, esbuild and Babel lower it. */
const USES_PRIVATE = /\.#[\p{ID_Start}_$]|__classPrivateField|__private[GSM]et|_classPrivate|_assertClassBrand/u;

const NO_PROTOTYPE = new ClassInfo(null, '', Kind.Object, true, false, false);
const known = new WeakMap<object, ClassInfo>();

export function ownValue(object: object, key: PropertyKey): unknown {
  return Object.getOwnPropertyDescriptor(object, key)?.value;
}

export function nameOfFunction(value: object): string {
  const name = rewrittenCode()?.classOf(value)?.name ?? ownValue(value, 'name');
  return typeof name === 'string' ? name : '';
}

export function classOf(object: object): ClassInfo {
  return classWith(Object.getPrototypeOf(object) as object | null);
}

export function classWith(prototype: object | null): ClassInfo {
  if (prototype === null) return NO_PROTOTYPE;
  const found = known.get(prototype);
  if (found) return found;
  const unknown: object[] = [];
  let link: object | null = prototype;
  for (; link && !known.has(link); link = Object.getPrototypeOf(link) as object | null) unknown.push(link);
  let info = classWith(link);
  for (const each of unknown.reverse()) known.set(each, (info = examine(each, info)));
  return info;
}

function examine(prototype: object, parent: ClassInfo): ClassInfo {
  const type = ownValue(prototype, 'constructor');
  const isClass = typeof type === 'function' && ownValue(type, 'prototype') === prototype;
  const name = isClass ? nameOfFunction(type) : parent.name;
  const source = isClass ? Function.prototype.toString.call(type) : '';
  if (Object.hasOwn(prototype, WATCHERS)) return new ClassInfo(prototype, 'Tracked', Kind.Cell, true, false, false);
  if (parent.kind === Kind.Cell) return new ClassInfo(prototype, 'Root', Kind.Cell, true, false, false);
  if (NATIVE.test(source)) {
    if (name === 'RegExp' || isErrorType(name))
      return new ClassInfo(prototype, name, Kind.Object, false, false, false, name);
    const kind = KINDS.get(name) ?? (parent.kind === Kind.View ? Kind.View : undefined);
    return new ClassInfo(prototype, name, kind ?? Kind.Object, kind !== undefined, kind === undefined, false);
  }
  // A game's own class on EventTarget has fields worth recording. Its listeners are as hidden as #private members.
  const isEmitter = parent.isHost && parent.name === 'EventTarget';
  const isHost =
    (parent.isHost && !isEmitter) ||
    (parent.kind === Kind.Object && isScriptedHost(prototype, isClass ? type : undefined, name));
  const hasPrivate = parent.hasPrivate || isEmitter || usesPrivate(prototype);
  return new ClassInfo(prototype, name, parent.kind, false, isHost, hasPrivate, isHost ? undefined : parent.base);
}

/** Reads each method's source. The class's own source would also show the #private storage that `@tracked` replaces. */
function usesPrivate(prototype: object): boolean {
  return Reflect.ownKeys(prototype).some((key) => {
    const parts: unknown[] =
      key === 'constructor' ? [] : Object.values(Object.getOwnPropertyDescriptor(prototype, key)!);
    return parts.some(
      (part) => typeof part === 'function' && USES_PRIVATE.test(Function.prototype.toString.call(part)),
    );
  });
}

/** Node writes many of its own classes in JavaScript, and iterators and generators have no class. */
function isScriptedHost(prototype: object, type: object | undefined, name: string): boolean {
  const has = (method: string): boolean => typeof ownValue(prototype, method) === 'function';
  const tag = ownValue(prototype, Symbol.toStringTag);
  if (typeof tag === 'string' && /(?:Iterator|Generator|Function)$/.test(tag)) return true;
  if (!type) return false;
  // Timers, sockets, servers, workers and child processes, then streams.
  if ((has('ref') && has('unref')) || (name === 'Stream' && has('pipe')) || name === 'process') return true;
  // A game's `function Player() {}` is an enumerable global; the platform's classes are not.
  const global = Object.getOwnPropertyDescriptor(globalThis, name);
  return (
    global !== undefined && !global.enumerable && (global.value === type || (global.get !== undefined && tag === name))
  );
}

/** A `class`, or a function that is used as one. The platform's own are not. */
export function isClass(value: unknown): boolean {
  if (typeof value !== 'function') return false;
  const { value: prototype, writable } = Object.getOwnPropertyDescriptor(value, 'prototype') ?? {};
  if (!isObject(prototype) || ownValue(prototype, 'constructor') !== value) return false;
  const isUsedAsClass = !writable || /^[A-Z]/.test(nameOfFunction(value)) || Reflect.ownKeys(prototype).length > 1;
  return isUsedAsClass && !NATIVE.test(Function.prototype.toString.call(value));
}

/** The kind of node that an object would be, or undefined for a function and for what is kept by reference. */
export function kindOf(object: object, info: ClassInfo): Kind | undefined {
  if (Array.isArray(object)) return Kind.Array;
  if (info.isHost) return rewrittenCode()?.tableOf(object) && Kind.Map;
  if (typeof object === 'function' || object === globalThis) return undefined;
  if (info.kind === Kind.Object) {
    if (info.base === 'RegExp' && !isRegExp(object)) return undefined;
    return info.isBuiltIn && isNamespace(object) ? undefined : Kind.Object;
  }
  if (isGenuine(object, info.kind)) return info.kind;
  return isMapOrSet(info.kind) && info.isBuiltIn && isProxiedCollection(object) ? info.kind : undefined;
}

/** Math, JSON, console or a module's. An object literal of rewritten code may have a tag too, but that is enumerable. */
function isNamespace(object: object): boolean {
  if (!Object.hasOwn(object, Symbol.toStringTag)) return false;
  return !rewrittenCode() || !Object.prototype.propertyIsEnumerable.call(object, Symbol.toStringTag);
}

/** `Object.create(Map.prototype)` and another library's proxy of a Map have the prototype but not the internal slots. */
function isGenuine(object: object, kind: Kind): boolean {
  try {
    if (kind === Kind.Map) Map.prototype.has.call(object, 0);
    else if (kind === Kind.Set) Set.prototype.has.call(object, 0);
    else if (kind === Kind.Date) Date.prototype.getTime.call(object);
    else if (kind === Kind.Buffer) return (object as ArrayBuffer).byteLength >= 0;
    else if (kind === Kind.View) return ArrayBuffer.isView(object);
    return kind !== Kind.Array;
  } catch {
    return false;
  }
}

/** Whether this recorded object is of a sort that older files have by reference, as an External. */
export function isReferenceInOlderFiles(object: object): boolean {
  if (typeof object === 'function') return true;
  const { base, kind } = classOf(object);
  return base !== undefined || (isMapOrSet(kind) && !isGenuine(object, kind));
}

function isRegExp(object: object): boolean {
  try {
    return typeof Reflect.get(RegExp.prototype, 'source', object) === 'string';
  } catch {
    return false;
  }
}

/** Methods that use #private members or a built-in's internal slots throw when `this` is a proxy. */
export function canProxy(kind: Kind | undefined, info: ClassInfo): boolean {
  if (kind === Kind.Object || kind === Kind.Array) return !info.hasPrivate && !info.base;
  return (kind === Kind.Map || kind === Kind.Set) && info.isBuiltIn;
}
