import { isObject } from '../base/check.js';
import { describe, TickbackError } from '../base/errors.js';
import { evaluate } from '../base/evaluate.js';
import { type Expression, parseExpression, pathsIn } from '../base/expression.js';
import type { Path } from '../base/path.js';
import { parseJson } from './json.js';

/** Where the paths in a value's text lead. */
export interface Scope {
  /** Whether a path starts at a root. A lone word that does not is text. */
  knows(path: Path): boolean;
  /** Throws where the path leads nowhere. */
  read(path: Path): readonly unknown[];
}

/** Gives the value for a field that now holds `current`: one, or one for each member that a `*` reaches. */
export interface Formula {
  (current: unknown): readonly unknown[];
  /** Absent for JSON and for bare text. */
  readonly expression?: Expression;
}

const STARTS_AS_JSON = /^[{[]/;
const WORDS = /^[\p{L}_][\p{L}\p{N}_]*$/u;

/** Reads a literal, JSON, a path, or arithmetic on them. Text needs no quotes where the field holds text. */
export function parseFormula(source: string, scope: Scope): Formula {
  const text = source.trim();
  let expression: Expression | undefined;
  let failure: unknown;
  try {
    expression = parseExpression(text.replace(/^\+(?=[\d.])/, ''), 'expression');
  } catch (error) {
    failure = error;
  }
  const paths = expression ? pathsIn(expression) : [];
  const isBound = expression !== undefined && paths.every((path) => scope.knows(path));
  if (STARTS_AS_JSON.test(text) && !(isBound && paths.every((path) => path.length > 1))) {
    const data = parseJson(text, describe(text));
    return () => [data];
  }
  // A quote or a known path shows that an expression was meant, so its mistakes are not taken for text.
  const mayBeText = !/^["']/.test(text) && !paths.some((path) => scope.knows(path) && path.length > 1);
  const isNumber = expression?.type === 'literal' && typeof expression.value === 'number';
  const formula: Formula = (current) => {
    if (typeof current === 'string' && mayBeText && (!isBound || isNumber)) return [text];
    if (!expression) throw failure;
    if (!isBound && WORDS.test(text) && !isObject(current)) return [text];
    const values = evaluate(expression, (path) => scope.read(path));
    if (typeof current === 'string' && paths.length > 0 && WORDS.test(text) && typeof values[0] !== 'string')
      return [text];
    if (expression.type === 'literal' || expression.type === 'path' || !values.includes(undefined)) return values;
    const message = `The parts of ${describe(text)} do not go together. Use numbers with numbers, or text with text.`;
    throw new TickbackError('BAD_EDIT', message);
  };
  return Object.assign(formula, { expression });
}
