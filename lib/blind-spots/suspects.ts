// What one class, function or object may hide from the recorder. Nothing here runs a getter of the game's.
import { isObject } from '../base/check.js';
import { rewrittenCode } from '../base/rewritten.js';
import { nameOfFunction, ownValue } from '../capture/classify/class-info.js';
import { constructorOf } from '../capture/classify/fingerprint.js';
import type { Layout } from '../capture/classify/layout.js';
import { Accessor } from '../capture/classify/properties.js';
import { factsOf, type Member, sourceOf } from '../capture/source/facts.js';
import { Kind } from '../store/format.js';
import { type Cause, CAUSES } from './causes.js';

export interface Suspect {
  readonly cause: Cause;
  readonly subject: string;
  /** The class, function or object that hides it: what a root's `harmless` is asked about. */
  readonly holder: object;
  /** The method or accessor that hides it, which `harmless` is asked about too. */
  readonly code?: object;
  /** A `bind` that mentions this name takes care of one of its occurrences. */
  readonly name?: string;
  /** Whether each object has its own, as with a field. Otherwise they share it, as with a module's variable. */
  readonly isPerObject?: boolean;
  /** It is a member of an outer variable's object, which may be a recorded one after all. */
  readonly member?: Member;
  /** It is state only if some code reads it back. Otherwise it is output, as `context.fillStyle` or a list of sounds is. */
  readonly needsReader?: boolean;
  /** For a counter or a list of the update's: all the keys that the update uses on the object that holds it. */
  readonly usedKeys?: readonly string[];
}

/** As TypeScript, esbuild and Babel compile a #private field for older targets. */
const COMPILED_PRIVATE =
  /(?:__classPrivateFieldSet|__classPrivateFieldGet(?![^)]*"[am]")|__private(?:Get|Set|Wrapper))\)?\(\w+, ?_(?:[A-Z]\w*?_)?(\w+)|_classPrivateField[GS]et\w*\((?:this, ?)?_(\w+)/g;
/** The same once minified: a helper is given `this` and the field's WeakMap. With `.call` after it, that is a method. */
const MINIFIED_PRIVATE = /(?<![\w$.])[\w$]{1,2}\(this,([a-zA-Z_$][\w$]?)(?:\)|,(?![\w$]+\)\.call|"[am]"))/g;
const SHORT_ACCESSOR = /\b[gs]et [\w$]+\([\w$]*\)\s*\{[^}]*\}/g;
/** As people write private fields by hand. */
const WEAK_PRIVATE = /(?<![\w$.])([\w$]+)\.get\(this\)/g;
/** Not a constant's name, a library's own field, or the id that a library gives to a listener. */
const FIELD_KEY = /^(?!(?:g?u)?id$)[a-z]/;
const MAX_FLAT_LENGTH = 256;
const HOST_CAUSES: [tag: RegExp, cause: Cause][] = [
  [/^Promise$/, CAUSES.promise],
  [/(?:Generator|Iterator|Iterator Helper)$/, CAUSES.generator],
  [/^Weak(?:Map|Set)$/, CAUSES.weak],
  [/^(?:WebAssembly\.(?:Memory|Instance|Global)|DOMPoint|DOMMatrix|URLSearchParams)$/, CAUSES.host],
];

/** All that such a function or class can reach is recorded. */
function isRewritten(code: object): boolean {
  return rewrittenCode()?.scopeOf(code) !== undefined;
}

/** An update that only counts its runs, as a frame meter does, is not steered by that count, so it must read a variable too. */
export function suspectsInUpdate(update: object): Suspect[] {
  const { read, counters, lists, readMembers, changedMembers, usesPromises } = factsOf(update);
  const ofPath = ([variable, ...keys]: readonly string[]): Suspect => {
    const members = [...readMembers, ...changedMembers].filter((member) => member.variable === variable);
    // The keys of a list itself, such as `length`, do not tell whether it is recorded.
    const usedKeys = keys.length > 0 ? [...keys, ...members.flatMap(({ key }) => key ?? [])] : [];
    const [subject, member] = [[variable, ...keys].join('.'), { variable, key: keys.at(-1) }];
    return { cause: CAUSES.variable, subject, holder: update, name: variable, member, usedKeys };
  };
  return [
    ...suspectsInCode(update).filter(({ member, name }) => member || read.has(name!)),
    ...(isRewritten(update) ? [] : [...counters, ...lists].map(ofPath)),
    ...(usesPromises ? [{ cause: CAUSES.promise, subject: 'a promise in the update', holder: update }] : []),
  ];
}

/** A function that the game runs: a method, or a callback. */
function suspectsInCode(code: object, holder = code): Suspect[] {
  if (isRewritten(code)) return [];
  const { assigned, changedMembers } = factsOf(code);
  const cause = CAUSES.variable;
  return [
    ...[...assigned].map((name) => ({ cause, subject: name, holder, code, name })),
    ...changedMembers.map(({ variable: written, key, accumulates }) => {
      const variable = written === 'constructor' ? nameOfFunction(holder) : written;
      const member = { variable, key };
      return { cause, subject: nameOf(member), holder, code, name: variable, member, needsReader: !accumulates };
    }),
  ];
}

/** A value that the recorder keeps by reference. */
export function suspectsInLeaf(value: object): Suspect[] {
  if (value instanceof Accessor) return suspectsInAccessor(value);
  if (typeof value === 'function')
    return isPromiseCallback(value)
      ? [{ cause: CAUSES.promise, subject: 'resolve', holder: value }]
      : [...suspectsInCode(value), ...fieldsOfFunction(value)];
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  const cause = HOST_CAUSES.find(([pattern]) => pattern.test(tag))?.[1];
  return cause && !constructorOf(value) ? [{ cause, subject: tag, holder: value }] : [];
}

/** Numbers and flags that are kept on a function, as in `fire.cooldown = 10`. Those of a class are mostly its settings. */
function fieldsOfFunction(code: object): Suspect[] {
  const prototype = ownValue(code, 'prototype');
  if (isObject(prototype) && codeOf(prototype).some((method) => method !== code)) return [];
  return Object.entries(Object.getOwnPropertyDescriptors(code))
    .filter(([key, { writable }]) => writable && FIELD_KEY.test(key))
    .filter(([, { value }]) => typeof value === 'number' || typeof value === 'boolean')
    .map(([key]) => ({
      cause: CAUSES.static,
      subject: `${nameOfFunction(code) || 'function'}.${key}`,
      holder: code,
      name: key,
    }));
}

/** All the objects of one layout, judged by their classes and by one of them. */
export function suspectsInLayout(layout: Layout, sample: object): Suspect[] {
  const cause = storeOf(layout, sample);
  if (cause) return [{ cause, subject: layout.type.name || 'Object', holder: sample, isPerObject: true }];
  return prototypesOf(layout).flatMap(suspectsInPrototype);
}

/** The chain of prototypes of a layout's objects. Empty for a plain object, an array and the like. */
export function prototypesOf({ type }: Layout): object[] {
  const chain: object[] = [];
  // Node writes its Buffer in JavaScript, with scratch arrays that are no state of the game's.
  const isBuiltIn = type.isBuiltIn || (type.kind === Kind.View && type.name === 'Buffer');
  for (let link = isBuiltIn ? null : type.prototype; link; link = Object.getPrototypeOf(link) as object | null)
    chain.push(link);
  return chain;
}

/** A prototype's class, methods, getters and setters. */
export function codeOf(prototype: object): object[] {
  const fields = Reflect.ownKeys(prototype).map((key) => Object.getOwnPropertyDescriptor(prototype, key)!);
  return fields.flatMap((field): unknown[] => Object.values(field)).filter((part) => typeof part === 'function');
}

function suspectsInPrototype(prototype: object): Suspect[] {
  const type = constructorOf(prototype);
  const holder = type ?? prototype;
  const methods = codeOf(prototype).filter((code) => code !== type);
  const getters = methods.filter((method) => nameOfFunction(method).startsWith('get '));
  return [
    ...(type && !isRewritten(type) ? privateFieldsOf(type, methods) : []),
    ...[...methods, ...(type ? [type] : [])].flatMap((code) => suspectsInCode(code, holder)),
    ...getters.flatMap((get) => suspectsInGetter(get, holder)),
  ];
}

function privateFieldsOf(type: object, methods: readonly object[]): Suspect[] {
  const source = methods.map(sourceOf).join('\n');
  // The class's own source has the constructor and the arrow fields. It also has accessors that `@tracked` has replaced.
  const uses = `${source}\n${sourceOf(type).replace(SHORT_ACCESSOR, '')}`.matchAll(COMPILED_PRIVATE);
  const compiled = Array.from(uses, (match) => `#${match[1] ?? match[2]}`);
  const minified = methods.flatMap((code) =>
    Array.from(sourceOf(code).matchAll(MINIFIED_PRIVATE), ([, map]) =>
      isMapOf(type, code, map) ? `#${map}` : [],
    ).flat(),
  );
  const maps = methods.flatMap((code) =>
    Array.from(sourceOf(code).matchAll(WEAK_PRIVATE), ([, variable]) => ({
      cause: CAUSES.weak,
      subject: variable,
      holder: type,
      code,
      member: { variable, key: undefined },
    })),
  );
  const declared = factsOf(type).privateFields.filter(
    (field) => source.includes(`.${field}`) || !isAccessorStorage(type, field),
  );
  const fields = [...new Set([...declared, ...compiled, ...minified])].map((field) => ({
    cause: CAUSES.private,
    subject: `${nameOfFunction(type)}.${field}`,
    holder: type,
    name: field.slice(1),
    isPerObject: true,
  }));
  return [...fields, ...maps];
}

/** Whether a method's outer variable is one that the constructor puts each instance into. */
function isMapOf(type: object, method: object, variable: string): boolean {
  const uses = [`(this,${variable},`, `(this,${variable})`, `${variable}.set(this,`];
  const constructor = /\bconstructor\([^]*?\}/.exec(sourceOf(type))?.[0] ?? '';
  return factsOf(method).read.has(variable) && uses.some((use) => constructor.includes(use));
}

/** A compiler gives each `accessor` a #private field, which goes unused once `@tracked` has replaced its methods. */
function isAccessorStorage(type: object, field: string): boolean {
  const getters = sourceOf(type).matchAll(/get [\w$]+\(\)\s*\{\s*return this\.(#[\w$]+)/g);
  return field.endsWith('_accessor_storage') || [...getters].some(([, returned]) => returned === field);
}

function suspectsInAccessor({ get, set }: Accessor): Suspect[] {
  const behind = get ? suspectsInGetter(get, get) : [];
  return behind.length > 0 ? behind : [get, set].flatMap((code) => (code ? suspectsInCode(code, get) : []));
}

/** A getter that uses `this` is taken to work out its value from the object's fields. */
function suspectsInGetter(get: object, holder: object): Suspect[] {
  const { usesThis, read, readMembers } = factsOf(get);
  if (usesThis || isRewritten(get)) return [];
  // A name with a capital letter is a constant's or a class's.
  const isVariable = (name: string): boolean => !(name in globalThis) && !/^[A-Z]/.test(name);
  const shared = { cause: CAUSES.getter, holder, isPerObject: true };
  return [
    ...[...read].map((name) => ({ ...shared, subject: name, name })),
    ...readMembers.map(({ variable, key }) => {
      // `get hp() { return inner.hp; }` hides a field, though other objects have one of that name.
      const member = { variable, key: nameOfFunction(get) === `get ${key}` ? undefined : key };
      return { ...shared, subject: nameOf({ variable, key }), name: variable, member };
    }),
  ].filter(({ name }) => isVariable(name));
}

function storeOf({ keys, isOrdinary }: Layout, sample: object): Cause | undefined {
  // A library that is rewritten is recorded whole.
  const unlessRewritten = (part: object, cause: Cause): Cause | undefined =>
    isRewritten(part.constructor) ? undefined : cause;
  const admin = keys.find((key) => typeof key === 'symbol' && key.description === 'mobx administration');
  if (admin) return unlessRewritten('data_' in sample ? sample : Object(ownValue(sample, admin)), CAUSES.mobx);
  if (keys.includes('__v_isRef')) return unlessRewritten(sample, CAUSES.vue);
  if ((sample as { __v_raw?: unknown }).__v_raw !== undefined) return CAUSES.vue;
  return isOrdinary && isFlat(sample) && isProxy(sample) ? CAUSES.proxy : undefined;
}

/** Whether it holds a few primitives and nothing else, so that cloning it is quick and runs no getter. */
function isFlat(object: object): boolean {
  if (Array.isArray(object) && object.length > MAX_FLAT_LENGTH) return false;
  return Object.values(Object.getOwnPropertyDescriptors(object)).every(
    (field) => 'value' in field && !isObject(field.value) && typeof field.value !== 'symbol',
  );
}

/** The one way to tell a proxy in every engine: it cannot be cloned, whereas any other object of primitives can. */
function isProxy(flat: object): boolean {
  try {
    structuredClone(flat);
    return false;
  } catch (error) {
    return (error as Error).name === 'DataCloneError';
  }
}

/** A promise's `resolve` and `reject` are the only built-in functions that have no name and take one argument. */
function isPromiseCallback(code: object): boolean {
  return nameOfFunction(code) === '' && ownValue(code, 'length') === 1 && sourceOf(code).includes('[native code]');
}

export function nameOf({ variable, key }: Member): string {
  return key === undefined ? variable : `${variable}.${key}`;
}
