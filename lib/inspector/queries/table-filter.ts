import { TickbackError } from '../../base/errors.js';
import { match } from '../../base/evaluate.js';
import { type Expression, parseExpression, pathsIn } from '../../base/expression.js';
import { formatPath, parsePath } from '../../base/path.js';
import { pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import type { NodeReader } from '../../store/node-reader.js';
import type { Enum, FieldLabels } from '../field-labels.js';
import { textOf } from './describe.js';
import type { TableShape } from './table-shape.js';

const CONDITION = /[<>=]|\sis\s/;
/** A column's enum is that of its first cell among this many rows. */
const SAMPLED_ROWS = 64;

/** `filter` is text to look for in a row as it is shown, or a condition on the columns. */
export function filterOf(
  reader: NodeReader,
  shape: TableShape,
  filter: string,
  labels?: FieldLabels,
): (row: number) => boolean {
  const enums = shape.columns.map((_, column) => labels && enumOfColumn(reader, shape, column, labels));
  if (!CONDITION.test(filter)) {
    const has = (text: string): boolean => text.toLowerCase().includes(filter.toLowerCase());
    const named = enums.map((names) =>
      [...(names ?? [])].flatMap(([name, value]): unknown[] => (has(name) ? [value] : [])),
    );
    const shows = (ref: ValueRef | undefined, values?: unknown[]): boolean =>
      ref !== undefined && (has(textOf(reader, ref.value)) || values?.includes(ref.value) === true);
    return (row) =>
      has(shape.label(row)) ||
      shows(shape.member(row)) ||
      named.some((values, at) => shows(shape.cell(row, at), values));
  }
  const expression = withNumbers(parseExpression(filter), shape, enums);
  const columns = new Map(pathsIn(expression).map((path) => [path, columnNamed(shape, formatPath(path))]));
  return (row) => match(expression, (path) => ({ path, tree: shape.cell(row, columns.get(path)!) })) !== undefined;
}

function enumOfColumn(reader: NodeReader, shape: TableShape, column: number, { enums }: FieldLabels): Enum | undefined {
  for (let row = 0; !enums.isEmpty && row < Math.min(shape.size, SAMPLED_ROWS); row++) {
    const cell = shape.cell(row, column);
    if (cell) return enums.get(parsePath(pathOf(reader, cell)));
  }
  return undefined;
}

/** Replaces each name that is compared with an enum's column by its number: `team == "Red"`, or `team == Red`. */
function withNumbers(expression: Expression, shape: TableShape, enums: (Enum | undefined)[]): Expression {
  if (!('operands' in expression)) return expression;
  const columnOf = (part: Expression): number => (part.type === 'path' ? indexOf(shape, formatPath(part.path)) : -1);
  const column =
    expression.type === 'comparison' ? expression.operands.map(columnOf).find((at) => enums[at]) : undefined;
  const operands = expression.operands.map((part): Expression => {
    const name =
      part.type === 'literal' ? part.value : part.type === 'path' && columnOf(part) < 0 && formatPath(part.path);
    if (column === undefined || typeof name !== 'string') return withNumbers(part, shape, enums);
    const names = enums[column]!;
    if (names.has(name)) return { type: 'literal', value: names.get(name) };
    const message = `${shape.columns[column]} is never ${name}. Use one of ${[...names.keys()].join(', ')}, or a number.`;
    throw new TickbackError('BAD_CONDITION', message);
  });
  return { ...expression, operands };
}

function indexOf({ columns }: TableShape, name: string): number {
  return columns.includes(name) ? columns.indexOf(name) : columns.indexOf(`(${name})`);
}

function columnNamed(shape: TableShape, name: string): number {
  const column = indexOf(shape, name);
  if (column >= 0) return column;
  const message = `There is no column ${name}. Use one of ${shape.columns.join(', ')}, and put text in quotes.`;
  throw new TickbackError('PATH_NOT_FOUND', message);
}
