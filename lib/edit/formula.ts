import { isObject } from '../base/check.js';
import { describe, TickbackError } from '../base/errors.js';
import { evaluate, evaluateFor, type Read } from '../base/evaluate.js';
import { type Expression, parseExpression, pathsIn } from '../base/expression.js';
import type { Path } from '../base/path.js';
import { parseJson } from './json.js';
import type { LiveRef } from './live-reader.js';

/** Where the paths in a value's text lead. */
export interface Scope {
  /** Whether a path starts at a root. A lone word that does not is text. */
  knows(path: Path): boolean;
  /** Throws where the path leads nowhere. */
  readonly read: Read;
  /** Takes what the user should hear, though the value is accepted. */
  readonly warnings?: Set<string>;
}

/** Gives the value for a field that now holds `current`: one, or one for each member that a `*` reaches. */
export interface Formula {
  (current: unknown): readonly unknown[];
  /** Absent for JSON and for bare text. */
  readonly expression?: Expression;
}

export interface FormulaOptions {
  /** The path that is being set. A `*` that the value shares with it means the member being set. */
  readonly target?: Path;
  /** The value exactly as it was typed, if `source` has been tidied for parsing. */
  readonly typed?: string;
}

const STARTS_AS_JSON = /^[{[]/;
const WORD = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** Parses as an expression if its words happen to be fields, as `level-1`, `not ready` and `#333` may. */
const PHRASE = /^#?[\p{L}\p{N}_]+(?:[-/ ][\p{L}\p{N}_]+)*$/u;
const DATE = /^\d+([-/])\d+\1\d+$/;

/** Reads a literal, JSON, a path, or arithmetic on them. Text needs no quotes where the field holds text. */
export function parseFormula(source: string, scope: Scope, { target, typed = source }: FormulaOptions = {}): Formula {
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
  const literal = expression?.type === 'literal' ? expression : undefined;
  // A quote, a known path or null shows that an expression was meant, so its mistakes are not taken for text.
  const mayBeText =
    !/^(?:["']|null$|undefined$)/.test(text) && !paths.some((path) => scope.knows(path) && path.length > 1);
  const asTyped = [typed.trim()];

  const formula: Formula = (current) => {
    const takesText = typeof current === 'string' && mayBeText;
    if (takesText && !isBound) return asTyped;
    if ((current === null || current === undefined) && DATE.test(text)) return asTyped;
    if (!expression) throw failure;
    if (!isBound && WORD.test(text) && !isObject(current)) return asTyped;
    if (typeof current === 'bigint' && literal?.digits !== undefined) return [literal.digits];
    const values = valuesOf(expression, scope, target);
    if (takesText && typeof values[0] !== 'string' && (paths.length === 0 || PHRASE.test(text))) return asTyped;
    if (takesText && WORD.test(text))
      scope.warnings?.add(`Warning: ${text} was read as the name of a field. Put it in quotes if you mean that text.`);
    if (literal || expression.type === 'path' || !values.includes(undefined)) return values;
    refuse(`The parts of ${describe(text)} do not go together. Use numbers with numbers, or text with text.`);
  };
  return Object.assign(formula, { expression });
}

/** The values of an expression. If it shares a `*` with the target, there is exactly one for each of the target's. */
export function valuesOf(expression: Expression, { read }: Scope, target?: Path): readonly unknown[] {
  const groups = target && evaluateFor(target, expression, read);
  if (!groups) return evaluate(expression, read);
  const odd = groups.find((values) => values.length !== 1);
  if (odd)
    refuse(
      `That gives ${odd.length || 'no'} values for one of the members. Give a value that each member has exactly one of.`,
    );
  return groups.map(([value]) => value);
}

/** Returns a function that gives the formula's value for each of `count` refs in turn. */
export function dealValues(formula: Formula, count: number): (ref: LiveRef) => unknown {
  // A formula depends only on a field's type, so it is worked out once for each type in a long list.
  const byType = new Map<string, readonly unknown[]>();
  let index = -1;
  return ({ value: current }) => {
    const type = current === null ? 'undefined' : typeof current;
    const values = byType.get(type) ?? formula(current);
    if (values.length !== 1 && values.length !== count)
      refuse(`That gives ${values.length} values for ${count} place${count === 1 ? '' : 's'}. Give one, or one each.`);
    byType.set(type, values);
    index++;
    return values[values.length === 1 ? 0 : index];
  };
}

function refuse(message: string): never {
  throw new TickbackError('BAD_EDIT', message);
}
