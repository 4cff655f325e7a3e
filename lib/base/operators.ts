import type { Comparator, Operator } from './expression.js';

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function compare(operator: Comparator, a: unknown, b: unknown): boolean {
  if (operator === 'is') return Object.is(a, b);
  if (operator === 'is not') return !Object.is(a, b);
  const ordered = (isNumeric(a) && isNumeric(b)) || (typeof a === 'string' && typeof b === 'string');
  const [x, y] = [a as number, b as number];
  const equal = ordered ? (x <= y && x >= y) || Object.is(x, y) : a === b;
  if (operator === '==') return equal;
  if (operator === '!=') return !equal;
  if (!ordered) return false;
  return operator === '<' ? x < y : operator === '<=' ? x <= y : operator === '>' ? x > y : x >= y;
}

/** Text is never taken for a number: operands that do not go together give undefined. */
export function calculate(operator: Operator, a: unknown, b: unknown): unknown {
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') return a + b;
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (typeof a !== typeof b) {
    // A bigint stays exact beside a whole number, but a quotient keeps its fraction.
    const isWhole = operator !== '/' && [a, b].some(Number.isInteger);
    return isWhole ? calculate(operator, BigInt(a), BigInt(b)) : calculate(operator, Number(a), Number(b));
  }
  const [x, y] = [a as number, b as number];
  if (operator === '+') return x + y;
  if (operator === '-') return x - y;
  if (operator === '*') return x * y;
  if (b === 0n) return undefined;
  return operator === '/' ? x / y : x % y;
}
