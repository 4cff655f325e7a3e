import type { Expression, Operator } from './expression.js';
import type { Path } from './path.js';

/**
 * The values of an expression: one, or one for each member that a `*` reaches, or none where a path is missing.
 * A comparison holds when it holds for any of them.
 */
export function evaluate(expression: Expression, read: (path: Path) => readonly unknown[]): readonly unknown[] {
  switch (expression.type) {
    case 'literal':
      return [expression.value];
    case 'path':
      return read(expression.path);
    case 'not':
      return [!holds(expression.operand, read)];
    case 'negate':
      return evaluate(expression.operand, read).map((value) => (isNumeric(value) ? -value : undefined));
  }
  const { operator, left, right } = expression;
  if (operator === '&&') return [holds(left, read) && holds(right, read)];
  if (operator === '||') return [holds(left, read) || holds(right, read)];
  const lefts = evaluate(left, read);
  const rights = evaluate(right, read);
  if (!'+-*/%'.includes(operator)) return [lefts.some((a) => rights.some((b) => compare(operator, a, b)))];
  // Two wildcards go member by member, as in `npcs.*.hp / npcs.*.maxHp`.
  if (lefts.length === 1) return rights.map((b) => calculate(operator, lefts[0], b));
  if (rights.length === 1) return lefts.map((a) => calculate(operator, a, rights[0]));
  return lefts.slice(0, rights.length).map((a, index) => calculate(operator, a, rights[index]));
}

export function holds(expression: Expression, read: (path: Path) => readonly unknown[]): boolean {
  return evaluate(expression, read).some(Boolean);
}

function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

function compare(operator: Operator, a: unknown, b: unknown): boolean {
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

/** Nothing is coerced: operands that do not go together give undefined. */
function calculate(operator: Operator, a: unknown, b: unknown): unknown {
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') return a + b;
  if (!isNumeric(a) || typeof a !== typeof b) return undefined;
  const [x, y] = [a as number, b as number];
  if (operator === '+') return x + y;
  if (operator === '-') return x - y;
  if (operator === '*') return x * y;
  if (b === 0n) return undefined;
  return operator === '/' ? x / y : x % y;
}
