import { formatInline, type InlineStyle } from '../../base/inline.js';
import { formatLiteral, isIdentifier } from '../../base/path.js';
import { describeExternal } from '../../store/detach.js';
import { HOLE, isArrayKind, isBinary, isMapOrSet, Kind } from '../../store/format.js';
import { type Entry, Node, type NodeReader, type Value } from '../../store/node-reader.js';
import type { ValueInfo } from '../types.js';

const MAX_TEXT = 2000;
const MAX_PREVIEW = 120;
const MAX_PREVIEWED_TEXT = 40;
const PREVIEW_DIGITS = 5;
const PREVIEW_DEPTH = 2;
/** An object inside a preview is opened only if it has no more entries than this. */
const SMALL_OBJECT = 4;

export function isObject(reader: NodeReader, value: Value): value is Node {
  return value instanceof Node && reader.kind(value) !== Kind.External;
}

export function isCollection(reader: NodeReader, value: Value): value is Node {
  if (!(value instanceof Node)) return false;
  const kind = reader.kind(value);
  return isArrayKind(kind) || isMapOrSet(kind) || isBinary(kind);
}

export function describeValue(reader: NodeReader, value: Value): ValueInfo {
  const text = textOf(reader, value);
  if (value === HOLE || value === null || value === undefined) return { type: 'empty', text };
  if (!(value instanceof Node)) return { type: typeof value as ValueInfo['type'], text };
  if (reader.kind(value) === Kind.External) return { type: 'reference', text };
  return { type: 'object', text, preview: previewOf(reader, value), id: value.id, size: reader.entryCount(value) };
}

/** A literal, or the kind of an object. */
export function textOf(reader: NodeReader, value: Value, most = MAX_TEXT): string {
  if (value === HOLE) return 'empty';
  if (typeof value === 'string' && value.length > most) return `${formatLiteral(value.slice(0, most)).slice(0, -1)}…`;
  if (!(value instanceof Node)) return formatLiteral(value);
  const kind = reader.kind(value);
  if (kind === Kind.External) return describeExternal(reader, value);
  if (kind === Kind.Cell) return 'Tracked';
  if (kind === Kind.Date) return `Date ${new Date(reader.time(value)).toJSON() ?? 'NaN'}`;
  const name = reader.className(value) || 'Object (no prototype)';
  return isCollection(reader, value) ? `${name}(${reader.length(value)})` : name;
}

/** How an entry's key is written beside its value. */
export function labelOf(reader: NodeReader, { via, key }: Entry): string {
  if (key instanceof Node) return isObject(reader, key) ? `${textOf(reader, key)} #${key.id}` : textOf(reader, key);
  return via === 'field' && isIdentifier(String(key)) ? String(key) : textOf(reader, key, MAX_PREVIEWED_TEXT);
}

/** A value on one line, with numbers rounded. */
export function previewOf(reader: NodeReader, whole: Value): string {
  const style: InlineStyle<Entry> = {
    closed({ value }, depth) {
      if (typeof value === 'number' && !Number.isInteger(value))
        return String(Number(value.toPrecision(PREVIEW_DIGITS)));
      if (!isObject(reader, value) || reader.kind(value) === Kind.Date)
        return textOf(reader, value, MAX_PREVIEWED_TEXT);
      const opens = depth === PREVIEW_DEPTH || (depth > 0 && reader.entryCount(value) <= SMALL_OBJECT);
      return opens ? undefined : textOf(reader, value).replace(/^Object$/, '{…}');
    },
    brackets: ({ value }) => (isCollection(reader, value) && reader.kind(value) !== Kind.Map ? ['[', ']'] : ['{', '}']),
    *parts({ value }) {
      for (let index = 0, count = reader.entryCount(value as Node); index < count; index++) {
        const entry = reader.entry(value as Node, index);
        yield { ...entry, value: reader.unwrap(entry.value) };
      }
    },
    label: (entry) => (entry.via === 'index' ? '' : `${labelOf(reader, entry)}${entry.via === 'key' ? ' => ' : ': '}`),
    hasRoom: (texts) => texts.reduce((length, text) => length + text.length + ', '.length, 0) < MAX_PREVIEW,
  };
  return formatInline(style, { via: 'index', key: 0, value: whole }, PREVIEW_DEPTH);
}

/** The same description for a detached value, such as a replay reports. */
export function describeCopy(value: unknown): ValueInfo {
  if (value === null || value === undefined) return { type: 'empty', text: String(value) };
  if (typeof value === 'function') return { type: 'reference', text: `function ${value.name}` };
  if (typeof value === 'symbol') return { type: 'reference', text: value.toString() };
  if (typeof value !== 'object')
    return { type: typeof value as ValueInfo['type'], text: formatLiteral(value as string).slice(0, MAX_TEXT) };
  const size = (value as { length?: unknown }).length ?? (value as { size?: unknown }).size;
  const name = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (name === 'Date') return { type: 'object', text: `Date ${(value as Date).toJSON() ?? 'NaN'}` };
  if (name !== 'Object') return { type: 'object', text: typeof size === 'number' ? `${name}(${size})` : name };
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value));
  const texts = fields.slice(0, SMALL_OBJECT).map(([key, { value: part }]) => {
    const text = typeof part === 'object' && part !== null ? '{…}' : describeCopy(part).text;
    return `${key}: ${text.slice(0, MAX_PREVIEWED_TEXT)}`;
  });
  return { type: 'object', text: name, preview: `{ ${texts.join(', ')}${fields.length > SMALL_OBJECT ? ', …' : ''} }` };
}
