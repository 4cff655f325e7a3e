import { describe, TickbackError } from '../base/errors.js';
import { Scanner } from '../base/scanner.js';
import type { ValueKind } from '../base/walker.js';
import { liveKindOf } from './live-reader.js';

const BOOLEANS = new Map<string, boolean>([
  ...['true', 'on', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'off', 'no', '0'].map((word) => [word, false] as const),
]);
const NUMBER_WORDS = new Map([NaN, Infinity, -Infinity].map((number) => [String(number).toLowerCase(), number]));
const KIND_WORDS: Record<ValueKind, string> = {
  object: 'an object',
  array: 'an array',
  map: 'a Map',
  set: 'a Set',
  date: 'a Date',
  'typed array': 'a typed array',
  bytes: 'raw bytes',
};
const EXAMPLES: Record<string, string> = {
  number: 'a number, such as 5 or 0.25',
  bigint: 'a whole number',
  boolean: 'true, false, on or off',
  string: 'text in quotes',
};

export function refuseEdit(path: string, reason: string): never {
  throw new TickbackError('BAD_EDIT', `${path} ${reason}`, { path });
}

export function describeType(value: unknown): string {
  const kind = liveKindOf(value);
  if (kind) return KIND_WORDS[kind];
  if (value === null || value === undefined) return String(value);
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

/**
 * `value` as the type of `current`, where the meaning is clear. A field that holds null or undefined takes anything.
 * `isElement` is true in a typed array, which has no booleans, and itself wraps and rounds a number as C does.
 */
export function coerce(value: unknown, current: unknown, path: () => string, isElement = false): unknown {
  if (current === null || current === undefined) return value;
  const flag = isElement && typeof value !== 'number' ? toBoolean(value) : undefined;
  const result = convert(flag === undefined ? value : Number(flag), current, isElement);
  if (result) return result.value;
  const example = EXAMPLES[typeof current] ?? 'JSON, the path of another like it, or null';
  const given = liveKindOf(value) ? describeType(value) : describe(value);
  return refuseEdit(path(), `holds ${describeType(current)}, so it cannot be ${given}. Give it ${example}.`);
}

/** For a new value, whose type need not be that of its neighbour: text stays text unless it spells one of those. */
export function coerceIfClear(text: string, neighbour: unknown): unknown {
  return convert(text, neighbour, false)?.value ?? text;
}

/** Wrapped, because undefined is a value too. */
function convert(value: unknown, current: unknown, isElement: boolean): { value: unknown } | undefined {
  const wrap = (result: unknown): { value: unknown } | undefined =>
    result === undefined ? undefined : { value: result };
  const numeric = typeof value === 'string' ? toNumeric(value) : value;
  switch (typeof current) {
    case 'number':
      if (typeof numeric === 'bigint') return wrap(Number.isSafeInteger(Number(numeric)) ? Number(numeric) : undefined);
      return wrap(typeof numeric === 'number' ? numeric : undefined);
    case 'bigint': {
      if (typeof value === 'string' && /^\s*-?\d+\s*$/.test(value)) return wrap(BigInt(value));
      const whole = isElement && typeof numeric === 'number' ? Math.trunc(numeric) : numeric;
      return wrap(typeof whole === 'bigint' || Number.isSafeInteger(whole) ? BigInt(whole as number) : undefined);
    }
    case 'boolean':
      return wrap(toBoolean(value));
    case 'string':
      return wrap(['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : undefined);
  }
  const isAlike = typeof value === typeof current && liveKindOf(value) === liveKindOf(current);
  return isAlike || value === null || value === undefined ? { value } : undefined;
}

function toBoolean(value: unknown): boolean | undefined {
  const isWord = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isWord ? BOOLEANS.get(String(value).trim().toLowerCase()) : undefined;
}

function toNumeric(text: string): unknown {
  const word = text.trim().replace(/^\+/, '');
  if (word.length > 400) return undefined;
  const scanner = new Scanner(word, 'expression');
  const value = scanner.literal()?.value;
  return scanner.at === word.length && value !== undefined ? value : NUMBER_WORDS.get(word.toLowerCase());
}
