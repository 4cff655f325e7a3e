import { type Expression, parseExpression } from '../base/expression.js';
import { formatLiteral, formatPath } from '../base/path.js';
import { outsideQuotes } from './line.js';
import { literalIn, type Paths } from './paths.js';

const BUILT_IN = /^any number became nan$/i;
const KEYWORD = /(?<=^|[ (])(?:is|not|and|or)(?=[ (])/gi;
const LONE_EQUALS = /(?<![=!<>])=(?!=)/g;

/** A condition as typed, in the exact spelling that the history's own parser needs. */
export function normalizeCondition(paths: Paths, typed: string): string {
  if (BUILT_IN.test(typed)) return 'any number became NaN';
  const text = outsideQuotes(typed, (part) =>
    part.replace(KEYWORD, (word) => word.toLowerCase()).replace(LONE_EQUALS, '=='),
  );
  const format = (expression: Expression, isWhole = false): string => {
    switch (expression.type) {
      case 'literal':
        return formatLiteral(expression.value);
      case 'path': {
        const literal = literalIn(expression.path);
        return literal ? formatLiteral(literal.value) : formatPath(paths.normalize(expression.path));
      }
      case 'binary': {
        const inner = `${format(expression.left)} ${expression.operator} ${format(expression.right)}`;
        return isWhole ? inner : `(${inner})`;
      }
      default:
        return `${expression.type === 'not' ? '!' : '-'}${format(expression.operand)}`;
    }
  };
  return format(parseExpression(text), true);
}
