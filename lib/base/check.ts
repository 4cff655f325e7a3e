import { describe, TickbackError } from './errors.js';

/** A test of an argument, and the words for what passes it. */
export type Rule = readonly [accepts: (value: unknown) => boolean, expected: string];

export function isObject(value: unknown): value is object {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const A_BOOLEAN: Rule = [(value) => typeof value === 'boolean', 'true or false'];
export const A_FUNCTION: Rule = [(value) => typeof value === 'function', 'a function'];
export const A_STRING: Rule = [(value) => typeof value === 'string', 'a string'];
export const A_NUMBER: Rule = [Number.isFinite, 'a finite number'];
export const AN_INTEGER: Rule = [Number.isSafeInteger, 'a whole number'];
export const A_COUNT: Rule = [
  (value) => Number.isSafeInteger(value) && (value as number) > 0,
  'a whole number above 0',
];

export function checkArgument(what: string, value: unknown, [accepts, expected]: Rule, code = 'BAD_ARGUMENT'): void {
  if (!accepts(value)) throw new TickbackError(code, `${what} is ${describe(value)}. Pass ${expected}.`);
}

/** Refuses unknown options too: a misspelt one would otherwise be ignored in silence. */
export function checkOptions(owner: string, options: unknown, rules: Readonly<Record<string, Rule>>): void {
  if (options === undefined) return;
  checkArgument(`The options argument of ${owner}`, options, [isRecord, 'an object'], 'BAD_OPTION');
  for (const [name, value] of Object.entries(options as object)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new TickbackError('BAD_OPTION', `${owner} has no option ${describe(name)}. Use one of: ${known}.`);
    }
    if (value !== undefined) checkArgument(`The option ${name} of ${owner}`, value, rules[name], 'BAD_OPTION');
  }
}
