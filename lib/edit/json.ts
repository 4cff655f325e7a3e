import { isObject } from '../base/check.js';
import { messageOf, TickbackError } from '../base/errors.js';
import { classOf } from '../capture/classify/class-info.js';
import { defineField } from '../store/detach.js';
import { refuseEdit } from './coerce.js';
import type { LiveReader, LiveRef } from './live-reader.js';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** Marks what JSON cannot express: a class, a Map, NaN. The built-in ones keep their contents under `value`. */
export const CLASS_TAG = '$class';
/** Lists the fields that are a Tracked. */
export const TRACKED_TAG = '$tracked';
export const MAX_JSON_DEPTH = 64;
const MAX_JSON_VALUES = 1_000_000;

/** Data to build a value from, as opposed to a live object to refer to. */
export class Data {
  constructor(readonly json: Json) {}
}

export function isJsonObject(json: unknown): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

export function parseJson(text: string, subject: string): Data {
  let json: Json;
  try {
    json = JSON.parse(text) as Json;
  } catch (error) {
    const reason = messageOf(error).replace(/ in JSON at position (\d+).*/s, (_, position: string) => {
      const lines = text.slice(0, Number(position)).split('\n');
      return ` at line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
    });
    const remedy = 'Put keys, text, NaN and Infinity in double quotes, and leave out comments and trailing commas.';
    throw new TickbackError(
      'BAD_JSON',
      `${subject} is not JSON: ${reason.replace(/\s+/g, ' ').replace(/ is not valid JSON$/, '')}. ${remedy}`,
    );
  }
  if (isDeeper(json, MAX_JSON_DEPTH))
    throw new TickbackError('BAD_JSON', `${subject} is nested more than ${MAX_JSON_DEPTH} deep. Flatten it.`);
  return new Data(json);
}

function isDeeper(json: Json, depth: number): boolean {
  if (depth < 0) return true;
  if (isObject(json)) for (const part of Object.values(json)) if (isDeeper(part, depth - 1)) return true;
  return false;
}

/** Whether JSON can stand for it. Functions, symbols, getters, hidden fields and host objects are left out. */
export function isData({ value, kind, slot, key, parent, cell }: LiveRef): boolean {
  if (slot === 'getter' || typeof key === 'symbol' || typeof value === 'symbol' || kind === 'bytes') return false;
  if (slot === 'field' && !cell && !Object.prototype.propertyIsEnumerable.call(parent!.value, key as string))
    return false;
  return kind !== undefined || !isObject(value);
}

export function toJson(
  reader: LiveReader,
  start: LiveRef,
  onInstance?: (className: string, ref: LiveRef) => void,
): Json {
  const open = new Set<unknown>();
  let count = 0;

  function refuse(ref: LiveRef, reason: string): never {
    return refuseEdit(reader.pathOf(ref), `${reason} Choose a part without it.`);
  }

  function convert(ref: LiveRef): Json {
    if (!isData(ref)) refuse(ref, 'is kept by reference, which JSON cannot do.');
    if (++count > MAX_JSON_VALUES) refuse(ref, `takes the value past ${MAX_JSON_VALUES} parts.`);
    if (!ref.kind) return primitive(ref.value);
    if (open.has(ref.value)) refuse(ref, 'leads back to an object that holds it, and JSON has no cycles.');
    if (open.size >= MAX_JSON_DEPTH / 2) refuse(ref, `is nested more than ${MAX_JSON_DEPTH / 2} deep.`);
    open.add(ref.value);
    const json = ref.kind === 'object' ? record(ref) : collection(ref);
    open.delete(ref.value);
    return json;
  }

  function record(ref: LiveRef): Json {
    const { name, isBuiltIn, prototype } = classOf(ref.value as object);
    const fields = reader.fields(ref).filter(isData);
    const clash = fields.find(({ key }) => key === CLASS_TAG || key === TRACKED_TAG);
    if (clash) refuse(clash, 'has a name that saved JSON keeps for itself.');
    const json: JsonObject = isBuiltIn || !prototype || name === 'Object' ? {} : { [CLASS_TAG]: name };
    if (CLASS_TAG in json) onInstance?.(name, ref);
    const tracked = fields.filter(({ cell }) => cell).map(({ key }) => key as string);
    if (tracked.length > 0) json[TRACKED_TAG] = tracked;
    for (const field of fields) defineField(json, field.key as string, convert(field));
    return json;
  }

  function collection(ref: LiveRef): Json {
    const { kind, value } = ref;
    if (kind === 'date') return tagged('Date', Date.prototype.toJSON.call(value));
    const length = kind === 'array' ? (value as unknown[]).length : 0;
    if (length > MAX_JSON_VALUES) refuseEdit(reader.pathOf(ref), 'is too long for JSON. Choose a part of it.');
    const list = new Array<Json>(length).fill(primitive(undefined));
    for (const member of reader.eachMember(ref)) {
      if (kind === 'map') list.push([convert(reader.refOf(member.key, member)), convert(member)]);
      else list[kind === 'array' ? (member.key as number) : list.length] = convert(member);
    }
    if (kind === 'array') return list;
    return tagged(kind === 'map' ? 'Map' : kind === 'set' ? 'Set' : (value as Uint8Array)[Symbol.toStringTag], list);
  }

  return convert(start);
}

function primitive(value: unknown): Json {
  if (value === undefined) return { [CLASS_TAG]: 'undefined' };
  if (typeof value === 'bigint') return tagged('BigInt', String(value));
  if (Object.is(value, -0)) return tagged('Number', '-0');
  return typeof value === 'number' && !Number.isFinite(value) ? tagged('Number', String(value)) : (value as Json);
}

function tagged(type: string, value: Json): Json {
  return { [CLASS_TAG]: type, value };
}
