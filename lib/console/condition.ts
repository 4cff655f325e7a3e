import { type Expression, parseExpression } from '../base/expression.js';
import { formatLiteral, formatPath } from '../base/path.js';
import { ANY_NAN } from '../recording/query/condition.js';
import { outsideQuotes } from './line.js';
import { literalIn, type Paths } from './paths.js';

const KEYWORD = /(?<=^|[ (])(?:is|not|and|or)(?=[ (])/gi;
const LONE_EQUALS = /(?<![=!<>])=(?![=<>])/g;

/** A condition as typed, in the exact spelling that the history's own parser needs. */
export function normalizeCondition(paths: Pick<Paths, 'normalize'>, typed: string): string {
  if (ANY_NAN.test(typed)) return 'any number became NaN';
  const text = outsideQuotes(typed, (part) =>
    part.replace(KEYWORD, (word) => word.toLowerCase()).replace(LONE_EQUALS, '=='),
  );
  const format = (expression: Expression, isWhole = false): string => {
    switch (expression.type) {
      case 'literal':
        return expression.digits?.toString() ?? formatLiteral(expression.value);
      case 'path': {
        const literal = literalIn(expression.path);
        return literal ? formatLiteral(literal.value) : formatPath(paths.normalize(expression.path));
      }
      case 'not':
      case 'negate':
        return `${expression.type === 'not' ? '!' : '-'}${format(expression.operands[0])}`;
    }
    const operators = operatorsOf(expression);
    const inner = expression.operands
      .map((operand) => format(operand))
      .reduce((text, operand, at) => `${text} ${operators[at - 1]} ${operand}`);
    return isWhole ? inner : `(${inner})`;
  };
  return format(parseExpression(text), true);
}

function operatorsOf(expression: Expression): readonly string[] {
  if (expression.type === 'comparison') return expression.comparators;
  return [expression.type === 'arithmetic' ? expression.operator : expression.type === 'and' ? '&&' : '||'];
}
