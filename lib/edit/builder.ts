import { isObject } from '../base/check.js';
import { describe } from '../base/errors.js';
import { appendSegment } from '../base/path.js';
import { classOf } from '../capture/classify/class-info.js';
import { decoratedKey, TrackedValue } from '../capture/observe/tracked.js';
import { defineField } from '../store/detach.js';
import { coerce, coerceIfClear, describeType, refuseEdit } from './coerce.js';
import { isImmutable } from './drafts.js';
import { CLASS_TAG, isData, isJsonObject, type Json, type JsonObject, TRACKED_TAG } from './json.js';
import { classNameOf, countOf, liveKindOf, type LiveReader, type LiveRef } from './live-reader.js';
import type { Edit, EditPlanner } from './planner.js';

/** Finds the prototype of the class of that name, and an instance to use as a model if there is one. */
export type ClassFinder = (name: string) => { like?: LiveRef; prototype: object } | undefined;

const TYPED_ARRAY = /^(?:(?:Int|Uint)(?:8|16|32)|Uint8Clamped|Float(?:32|64)|Big(?:Int|Uint)64)Array$/;
const LONE_TAGS = ['undefined', 'Number', 'BigInt', 'Date'];
const COLLECTION_TAGS = { map: 'Map', set: 'Set' } as Record<string, string | undefined>;

/** Turns JSON into live values that keep the classes, Tracked fields and collection types of the game's own. */
export class Builder {
  constructor(
    private readonly reader: LiveReader,
    private readonly planner: EditPlanner,
    private readonly findClass: ClassFinder,
  ) {}

  /** Writes data into the objects that are there, since the game holds references to them. Members are made anew. */
  fill(ref: LiveRef, json: Json): Edit[] {
    const { planner, reader } = this;
    const { kind, value } = ref;
    const path = reader.pathOf(ref);
    const tag = tagOf(json);
    // A frozen object can only be replaced as a whole.
    const isUnmoved = kind && (kind === 'typed array' || isImmutable(ref) || !Object.isFrozen(value));
    if (isUnmoved && kind === 'object' && isJsonObject(json) && (!tag || tag === classNameOf(value as object)))
      return this.fillFields(ref, json);
    const built = this.build(json, ref, path);
    if (!kind && Object.is(built, value)) return [];
    if (!isUnmoved || kind === 'object' || liveKindOf(built) !== kind) return [planner.set(ref, built)];
    if (kind === 'date')
      return [planner.write(ref, false, (date) => Date.prototype.setTime.call(date, (built as Date).getTime()))];
    if (kind !== 'typed array') return [planner.clear(ref), ...this.extend(ref, built)];
    const elements = built as Float64Array;
    if (elements.length !== countOf(ref))
      refuseEdit(path, `has ${countOf(ref)} elements and cannot be resized to ${elements.length}. Give that many.`);
    return [planner.write(ref, false, (array) => (array as Float64Array).set(elements))];
  }

  /** Adds the data's members to a collection, or its fields to an object. */
  concat(ref: LiveRef, json: Json): Edit[] {
    const { kind } = ref;
    if (kind === 'object' && isJsonObject(json)) return this.fillFields(ref, json, true);
    if (kind !== 'array' && kind !== 'set' && kind !== 'map')
      this.planner.refuse(ref, `is ${describeType(ref.value)}. Append to an array, a Map, a Set or an object.`);
    const isList = Array.isArray(json) || (tagOf(json) === COLLECTION_TAGS[kind] && kind !== 'array');
    const path = this.reader.pathOf(ref);
    const built = this.build(isList || kind === 'map' ? json : [json], ref, path);
    if (liveKindOf(built) !== kind) refuseEdit(path, `is a Map, and this is ${describeType(built)}. Give it pairs.`);
    return this.extend(ref, built);
  }

  /** A new value. `like` is a live value that supplies the classes and types that the JSON does not name. */
  build(json: Json, like: LiveRef | undefined, path: string): unknown {
    if (!isObject(json)) return typeof json === 'string' ? coerceIfClear(json, like?.value) : json;
    const likeType = like?.kind === 'typed array' ? (like.value as Uint8Array)[Symbol.toStringTag] : undefined;
    const tag = tagOf(json);
    const type = tag ?? likeType ?? COLLECTION_TAGS[like?.kind ?? ''];
    const contents = tag ? (json as JsonObject).value : json;
    if (tag && LONE_TAGS.includes(tag)) return buildLone(tag, contents, path);
    if (type === 'Map') return this.buildMap(contents, like, path);
    if (Array.isArray(contents) && (!type || type === 'Set' || TYPED_ARRAY.test(type))) {
      const members = this.buildMembers(contents, like, path);
      if (!type) return members;
      return type === 'Set' ? new Set(members) : buildTypedArray(likeType ?? type, members, path);
    }
    return this.buildObject(json as JsonObject, like?.kind === 'object' ? like : undefined, path);
  }

  private buildMembers(list: readonly Json[], like: LiveRef | undefined, path: string): unknown[] {
    const models = like && like.kind !== 'typed array' ? this.reader.members(like, list.length || 1) : [];
    return list.map((json, at) => this.build(json, models[at] ?? models.at(-1), `${path}.${at}`));
  }

  private extend(ref: LiveRef, built: unknown): Edit[] {
    if (ref.kind !== 'map') return [this.planner.append(ref, [...(built as unknown[])])];
    return [...(built as Map<unknown, unknown>)].map(([key, value]) => this.planner.put(ref, key, value));
  }

  private fillFields(ref: LiveRef, json: JsonObject, keepsRest = false): Edit[] {
    const { reader, planner } = this;
    const fields = new Map(reader.fields(ref).map((field) => [field.key, field]));
    const path = reader.pathOf(ref);
    const parts: Edit[][] = [];
    for (const [key, data] of entriesOf(json)) {
      const field = fields.get(key);
      if (!field) {
        const built = this.build(data, undefined, below(path, key));
        parts.push([planner.put(ref, key, trackedIn(json).includes(key) ? new TrackedValue(built) : built)]);
      } else if (data === null || tagOf(data) === 'undefined') {
        // A field that holds something now may have held nothing when it was saved.
        const nothing = data === null ? null : undefined;
        if (field.value !== nothing) parts.push([planner.replace(field, nothing)]);
      } else parts.push(this.fill(field, data));
    }
    const edits = parts.flat();
    // A class's methods count on its fields.
    if (keepsRest || !classOf(ref.value as object).isBuiltIn) return edits;
    const absent = [...fields.values()].filter((field) => isData(field) && !Object.hasOwn(json, field.key as string));
    return edits.concat(planner.remove(absent));
  }

  private buildMap(contents: Json, like: LiveRef | undefined, path: string): Map<unknown, unknown> {
    const pairs = isJsonObject(contents) ? entriesOf(contents) : contents;
    if (!Array.isArray(pairs) || !pairs.every((pair) => Array.isArray(pair) && pair.length === 2))
      refuseEdit(path, 'is a Map. Give it an object, or a list of [key, value] pairs.');
    const [model] = like ? this.reader.members(like, 1) : [];
    const isNumber = isJsonObject(contents) && typeof model?.key === 'number';
    const map = new Map<unknown, unknown>();
    for (const [data, value] of pairs as [Json, Json][]) {
      const key = isNumber ? coerce(data, 0, () => `A key of ${path}`) : this.build(data, undefined, path);
      map.set(key, this.build(value, model, `${path}[${describe(key)}]`));
    }
    return map;
  }

  private buildObject(json: JsonObject, model: LiveRef | undefined, path: string): object {
    const tag = tagOf(json);
    const fits = model && (!tag || tag === classNameOf(model.value as object));
    const { like, prototype } = fits
      ? { like: model, prototype: Object.getPrototypeOf(model.value) as object }
      : tag
        ? (this.findClass(tag) ?? refuseEdit(path, `is a ${describe(tag)}, a class not known here. Add it to names.`))
        : { like: undefined, prototype: Object.prototype };
    const object = Object.create(prototype) as object;
    if (classOf(object).hasPrivate)
      refuseEdit(path, `is a ${classNameOf(object)}, whose #private fields cannot be made. Call the game's own code.`);
    const fields = new Map<unknown, LiveRef>();
    for (const field of like ? this.reader.fields(like) : []) fields.set(field.key, field);
    const tracked = trackedIn(json);
    for (const [key, data] of entriesOf(json)) {
      const field = fields.get(key);
      const isWord = typeof data === 'string' && ['number', 'bigint', 'boolean'].includes(typeof field?.value);
      const value = isWord
        ? coerce(data, field!.value, () => below(path, key))
        : this.build(data, field, isObject(data) ? below(path, key) : path);
      const isTracked = tracked.includes(key) || field?.cell !== undefined;
      if (isTracked && key in object)
        Object.defineProperty(object, decoratedKey(key), { value: new TrackedValue(value) });
      else defineField(object, key, isTracked ? new TrackedValue(value) : value);
    }
    for (const field of fields.values()) {
      const key = field.key as PropertyKey;
      if (Object.hasOwn(object, key) || isData(field)) continue;
      const descriptor = Object.getOwnPropertyDescriptor(like!.value, key);
      if (descriptor) Object.defineProperty(object, key, descriptor);
    }
    return object;
  }
}

function tagOf(json: Json): string | undefined {
  const tag = isJsonObject(json) ? json[CLASS_TAG] : undefined;
  return typeof tag === 'string' ? tag : undefined;
}

function trackedIn(json: JsonObject): Json[] {
  const names = json[TRACKED_TAG];
  return Array.isArray(names) ? names : [];
}

function entriesOf(json: JsonObject): [string, Json][] {
  return Object.entries(json).filter(([key]) => key !== CLASS_TAG && key !== TRACKED_TAG);
}

function below(path: string, name: string): string {
  return appendSegment(path, { type: 'name', name });
}

function buildLone(tag: string, contents: Json, path: string): unknown {
  if (tag === 'undefined') return undefined;
  if (tag === 'Date') return new Date(typeof contents === 'string' || typeof contents === 'number' ? contents : NaN);
  return coerce(contents, tag === 'Number' ? 0 : 0n, () => path);
}

function buildTypedArray(type: string, members: readonly unknown[], path: string): object {
  const array = new (globalThis as unknown as Record<string, Float64ArrayConstructor>)[type](members.length);
  members.forEach((member, at) => (array[at] = coerce(member, array[at], () => `${path}.${at}`, true) as number));
  return array;
}
