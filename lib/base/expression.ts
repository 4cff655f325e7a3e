import { type Path, readPath } from './path.js';
import { type Literal, Scanner } from './scanner.js';

export type Comparator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'is' | 'is not';
export type Operator = '+' | '-' | '*' | '/' | '%';

export type Expression =
  /** `digits` is a whole number as it was typed, where it is too large for `value` to hold exactly. */
  | { readonly type: 'literal'; readonly value: Literal; readonly digits?: bigint }
  | { readonly type: 'path'; readonly path: Path }
  | { readonly type: 'not' | 'negate' | 'and' | 'or'; readonly operands: readonly Expression[] }
  | { readonly type: 'arithmetic'; readonly operator: Operator; readonly operands: readonly Expression[] }
  | Comparison;

/** `a < b`, or a chain such as `a < b <= c`. It has one more operand than comparators. */
export interface Comparison {
  readonly type: 'comparison';
  readonly comparators: readonly Comparator[];
  readonly operands: readonly Expression[];
}

/** Bounds the depth of the tree, and so the stack of whatever walks it. */
const MAX_TERMS = 256;
const COMPARATOR = /[=!]==?|[<>]=?|is\s+not\b|is\b/y;

/** Parses a condition or arithmetic on paths. The text is never run as code. */
export function parseExpression(text: string, subject: 'condition' | 'expression' = 'condition'): Expression {
  const scanner = new Scanner(text, subject);
  const next = (pattern: RegExp): string | undefined => scanner.skipSpace().match(pattern);
  let terms = 0;

  // From the loosest binding to the tightest, with `comparison` between `and` and `sum`.
  const or = (): Expression => logic('or', /\|\||or\b/y, and);
  const and = (): Expression => logic('and', /&&|and\b/y, comparison);
  const sum = (): Expression => arithmetic(/[+-]/y, product);
  const product = (): Expression => arithmetic(/[*/%]/y, term);

  function logic(type: 'and' | 'or', pattern: RegExp, operand: () => Expression): Expression {
    let left = operand();
    while (next(pattern)) {
      const right = operand();
      if (left.type === 'comparison' && right.type === 'literal' && typeof right.value !== 'boolean')
        scanner.reject(`has a bare value after "${type}"`, 'Repeat the comparison, as in a == 1 or a == 2.');
      left = { type, operands: [left, right] };
    }
    return left;
  }

  function comparison(): Expression {
    const operands = [sum()];
    const comparators: Comparator[] = [];
    for (let spelt; (spelt = next(COMPARATOR)); operands.push(sum()))
      comparators.push(spelt.replace(/\s+/, ' ').replace(/(?<=[=!]=)=/, '') as Comparator);
    return comparators.length === 0 ? operands[0] : checkChain(scanner, { type: 'comparison', comparators, operands });
  }

  function arithmetic(pattern: RegExp, operand: () => Expression): Expression {
    let left = operand();
    for (let operator; (operator = next(pattern) as Operator | undefined);)
      left = { type: 'arithmetic', operator, operands: [left, operand()] };
    return left;
  }

  function term(): Expression {
    if (++terms > MAX_TERMS) scanner.fail(`at most ${MAX_TERMS} terms, and has more`);
    const start = scanner.skipSpace().at;
    const literal = scanner.literal();
    if (literal) {
      const spelt = text.slice(start, scanner.at);
      const isInexact = /^-?\d+$/.test(spelt) && !Number.isSafeInteger(literal.value);
      return { type: 'literal', value: literal.value, digits: isInexact ? BigInt(spelt) : undefined };
    }
    if (scanner.match(/not(?=[\s(])/y)) return { type: 'not', operands: [comparison()] };
    if (scanner.take('!')) return { type: 'not', operands: [term()] };
    if (scanner.take('-')) return { type: 'negate', operands: [term()] };
    if (!scanner.take('(')) return { type: 'path', path: readPath(scanner) ?? scanner.fail('a path or a value') };
    const inner = or();
    if (!scanner.skipSpace().take(')')) scanner.fail('a closing parenthesis');
    return inner;
  }

  const expression = or();
  scanner.end('an operator such as ==, <, is, and, or');
  checkLabels(scanner, pathsIn(expression));
  return expression;
}

export function pathsIn(expression: Expression): Path[] {
  if (expression.type === 'literal') return [];
  return expression.type === 'path' ? [expression.path] : expression.operands.flatMap(pathsIn);
}

/** The label of each `*` in a path, or undefined where it has none. */
export function labelsIn(path: Path): (string | undefined)[] {
  return path.flatMap((segment) => (segment.type === 'all' ? [segment.label] : []));
}

export function isOrdering(comparator: Comparator): boolean {
  return /[<>]/.test(comparator);
}

/** Allows a range, as in `0 < x <= 9`, and a test of a comparison's result, as in `x > 0 == alive`. */
function checkChain(scanner: Scanner, chain: Comparison): Comparison {
  const { comparators, operands } = chain;
  const [first, second] = comparators;
  if (!second || comparators.every((each) => isOrdering(each) && each[0] === first[0])) return chain;
  const last = operands[2];
  if (comparators.length === 2 && !isOrdering(second)) {
    const inner: Comparison = { type: 'comparison', comparators: [first], operands: operands.slice(0, 2) };
    if (last.type === 'literal' && typeof last.value === 'boolean')
      return { type: 'comparison', comparators: [second], operands: [inner, last] };
    if (isOrdering(first) && last.type !== 'literal') return chain;
  }
  return scanner.reject(
    `chains ${comparators.join(' and ')}, which could mean several things`,
    'Join the comparisons with and, as in a == b and b == c, or put one in parentheses.',
  );
}

/** A labelled member must be inside the same members wherever it is used. */
function checkLabels(scanner: Scanner, paths: readonly Path[]): void {
  const outerLabels = new Map<string, string>();
  for (const labels of paths.map(labelsIn)) {
    labels.forEach((label, depth) => {
      if (!label) return;
      const outer = labels.slice(0, depth);
      if (outer.includes(undefined))
        scanner.reject(`has a plain * before [*${label}]`, 'Label that one too, as in teams[*t].units[*u].');
      if ((outerLabels.get(label) ?? outer.join()) !== outer.join())
        scanner.reject(`uses [*${label}] after different labels`, 'Give each level of a collection its own label.');
      outerLabels.set(label, outer.join());
    });
  }
}
