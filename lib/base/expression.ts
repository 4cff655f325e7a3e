import { type Path, readPath } from './path.js';
import { type Literal, Scanner } from './scanner.js';

export type Operator =
  '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | 'is' | 'is not' | '+' | '-' | '*' | '/' | '%';

export type Expression =
  | { readonly type: 'literal'; readonly value: Literal }
  | { readonly type: 'path'; readonly path: Path }
  | { readonly type: 'not' | 'negate'; readonly operand: Expression }
  | { readonly type: 'binary'; readonly operator: Operator; readonly left: Expression; readonly right: Expression };

/** Bounds the depth of the tree, and so the stack of whatever walks it. */
const MAX_TERMS = 256;

/** From the loosest binding to the tightest. */
const LEVELS: readonly RegExp[] = [/\|\||or\b/y, /&&|and\b/y, /[=!]==?|[<>]=?|is\s+not\b|is\b/y, /[+-]/y, /[*/%]/y];
const COMPARISON_LEVEL = 2;
const SPELLINGS: Readonly<Record<string, Operator>> = { or: '||', and: '&&', '===': '==', '!==': '!=' };

/** Parses a condition or arithmetic on paths. The text is never run as code. */
export function parseExpression(text: string, subject: 'condition' | 'expression' = 'condition'): Expression {
  const scanner = new Scanner(text, subject);
  let terms = 0;

  function binary(level: number): Expression {
    if (level === LEVELS.length) return term();
    let left = binary(level + 1);
    for (let spelt; (spelt = scanner.skipSpace().match(LEVELS[level]));) {
      const operator = SPELLINGS[spelt] ?? (spelt.replace(/\s+/, ' ') as Operator);
      left = { type: 'binary', operator, left, right: binary(level + 1) };
    }
    return left;
  }

  function term(): Expression {
    if (++terms > MAX_TERMS) scanner.fail(`at most ${MAX_TERMS} terms, and has more`);
    const literal = scanner.skipSpace().literal();
    if (literal) return { type: 'literal', value: literal.value };
    if (scanner.match(/not(?=[\s(])/y)) return { type: 'not', operand: binary(COMPARISON_LEVEL) };
    if (scanner.take('!')) return { type: 'not', operand: term() };
    if (scanner.take('-')) return { type: 'negate', operand: term() };
    if (!scanner.take('(')) return { type: 'path', path: readPath(scanner) ?? scanner.fail('a path or a value') };
    const inner = binary(0);
    if (!scanner.skipSpace().take(')')) scanner.fail('a closing parenthesis');
    return inner;
  }

  const expression = binary(0);
  scanner.end('an operator such as ==, <, is, and, or');
  return expression;
}

export function pathsIn(expression: Expression): Path[] {
  if (expression.type === 'literal') return [];
  if (expression.type === 'path') return [expression.path];
  if (expression.type === 'binary') return [...pathsIn(expression.left), ...pathsIn(expression.right)];
  return pathsIn(expression.operand);
}
