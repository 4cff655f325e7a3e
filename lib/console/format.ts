import { formatInline, type InlineStyle } from '../base/inline.js';
import { formatLiteral, isIdentifier } from '../base/path.js';
import type { Literal } from '../base/scanner.js';
import { classNameOf, countOf, type LiveReader, type LiveRef } from '../edit/live-reader.js';
import { printable as printableLine } from '../recording/text/printable.js';
import { Reference } from '../store/detach.js';

export const MAX_ROWS = 100;
const MAX_INLINE_PARTS = 8;
const MAX_INLINE_TEXT = 80;
const MAX_TEXT = 2000;
const LINE_WIDTH = 100;

/** Makes the game's text safe to show in a terminal. */
export function printable(text: string): string {
  return text.split('\n').map(printableLine).join('\n');
}

/** For a number that keeps changing, whose last digits would only flicker. */
export function rounded(value: number): string {
  return formatLiteral(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** One line each, and a count of those left out. */
export function rows<T>(items: readonly T[], show: (item: T, index: number) => string, total = items.length): string {
  const lines = items.slice(0, MAX_ROWS).map(show);
  return [...lines, ...(total > lines.length ? [`… and ${total - lines.length} more`] : [])].join('\n');
}

/** A value on one line if it fits there, and otherwise a line for each of its parts. */
export function display(reader: LiveReader, ref: LiveRef): string {
  if (!hasParts(ref)) return leaf(ref, MAX_TEXT);
  const { parts, total } = partsOf(reader, ref, MAX_ROWS);
  const line = inline(reader, ref, 3);
  if (line.length <= LINE_WIDTH && !line.includes('…')) return line;
  const [open, close] = brackets(ref);
  const body = rows(parts, (part) => `${label(reader, part)}: ${inline(reader, part)}`, total);
  return `${open}\n${body.replace(/^/gm, '  ')}\n${close}`;
}

export function inline(reader: LiveReader, ref: LiveRef, depth = 2, isRounded = false): string {
  const style: InlineStyle<LiveRef> = {
    closed(part) {
      if (isRounded && typeof part.value === 'number') return rounded(part.value);
      return hasParts(part) ? undefined : leaf(part, MAX_INLINE_TEXT);
    },
    brackets,
    parts: (part) => reader.children(part),
    label: (part) => (part.slot === 'index' ? '' : `${label(reader, part)}: `),
    hasRoom: (texts, left) => left > 0 && texts.length < MAX_INLINE_PARTS,
  };
  return formatInline(style, ref, depth);
}

export function partsOf(reader: LiveReader, ref: LiveRef, limit: number): { parts: LiveRef[]; total: number } {
  const fields = reader.fields(ref);
  const parts = [...fields.slice(0, limit), ...reader.members(ref, Math.max(0, limit - fields.length))];
  return { parts, total: parts.length < limit ? parts.length : fields.length + countOf(ref) };
}

export function hasParts({ kind, value }: LiveRef): boolean {
  return kind !== undefined && kind !== 'date' && kind !== 'bytes' && !(value instanceof Reference);
}

function brackets(ref: LiveRef): [string, string] {
  const { kind, value } = ref;
  const name = classNameOf(value as object);
  if (kind === 'object') return [name === 'Object' || name === '' ? '{' : `${name} {`, '}'];
  if (kind === 'array') return ['[', ']'];
  return kind === 'typed array' ? [`${name}(${countOf(ref)}) [`, ']'] : [`${name}(${countOf(ref)}) {`, '}'];
}

function label(reader: LiveReader, part: LiveRef): string {
  const segment = reader.segmentTo(part);
  if (segment.type === 'node') return `#${segment.id}`;
  return typeof part.key === 'string' && isIdentifier(part.key) ? part.key : formatLiteral(part.key as Literal);
}

function leaf({ value, kind, slot }: LiveRef, maxText: number): string {
  if (slot === 'getter') return '[getter]';
  if (typeof value === 'string') return formatLiteral(value.length > maxText ? `${value.slice(0, maxText)}…` : value);
  if (typeof value === 'symbol') return value.toString();
  if (typeof value === 'function') return '[function]';
  if (typeof value !== 'object' || value === null) return formatLiteral(value as Literal);
  if (kind === 'date') return `Date ${Date.prototype.toJSON.call(value) ?? 'invalid'}`;
  return value instanceof Reference ? value.toString() : `[${classNameOf(value)}]`;
}
