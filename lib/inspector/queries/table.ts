import { TickbackError } from '../../base/errors.js';
import { parsePath } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { missingPath, type ValueRef } from '../../recording/query/value-ref.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import { entityIn } from '../entity-id.js';
import type { FieldLabels } from '../field-labels.js';
import type { ArgsOf } from '../inspector.js';
import { windowOf } from '../ranges.js';
import type { Table, TableRow } from '../types.js';
import { ecsRowOf } from './anchors.js';
import { textOf } from './describe.js';
import { rowsInUse } from './rows-in-use.js';
import { refAt, slotOf } from './slots.js';
import { filterOf } from './table-filter.js';
import { shapeOf, type TableShape } from './table-shape.js';
import type { FramePair } from './views.js';

const ROWS_PER_YIELD = 32;

export function* readTable(frames: FramePair, args: ArgsOf<'table'>, labels?: FieldLabels): Task<Table> {
  const { reader, frame } = frames.now;
  const ref = refAt(frames, args.path);
  if (!ref) throw missingPath(reader, parsePath(args.path), frame);
  const shape = shapeOf(reader, ref);
  if (!shape) {
    const message = `${args.path} is ${textOf(reader, ref.value)}, which has no rows. Choose a list, a Map, a Set or an object.`;
    throw new TickbackError('NOT_A_COLLECTION', message, { path: args.path });
  }
  const isInUse = shape.kind === 'columns' ? rowsInUse(reader, ref) : undefined;
  const order = yield* orderOf(reader, shape, args, isInUse, labels);
  const total = order?.length ?? shape.size;
  const { from, to } = windowOf(args, total);
  const rows: TableRow[] = [];
  for (let at = from; at < to; at++) {
    const row = order?.[at] ?? at;
    const member = shape.member(row);
    const cells: TableRow['cells'] = [];
    for (const column of shape.columns.keys()) {
      const cell = shape.cell(row, column);
      cells.push(cell ? yield* slotOf(frames, cell) : null);
    }
    rows.push({ label: shape.label(row), member: member && (yield* slotOf(frames, member)), cells });
    yield;
  }
  const { kind, resizable, size, columns } = shape;
  const own = yield* rowOfEntity(frames, ref, shape, args.selected);
  const selected = own >= 0 && order ? order.indexOf(own) : own;
  return { frame, kind, resizable, columns: [...columns], size, total, from, rows, ...(selected >= 0 && { selected }) };
}

/** The row of the entity that an anchor follows, or -1. An ECS entity has one in the table of each of its components. */
function* rowOfEntity(frames: FramePair, table: ValueRef, shape: TableShape, anchor = ''): Task<number> {
  const entity = entityIn(anchor);
  if (!entity) return -1;
  if (!anchor.startsWith('#')) {
    const cell = refAt(frames, anchor);
    const { ecs, row = -1 } = (cell && ecsRowOf(frames.now, cell)) ?? {};
    return table.parent?.value === ecs?.root.value && row < shape.size ? row : -1;
  }
  for (let row = 0; shape.kind !== 'columns' && row < shape.size; row++) {
    const { value } = shape.member(row)!;
    if (value instanceof Node && `#${value.id}` === entity) return row;
    if (row % ROWS_PER_YIELD === 0) yield;
  }
  return -1;
}

/** The rows to show, or undefined for all of them as they stand. */
function* orderOf(
  reader: NodeReader,
  shape: TableShape,
  args: ArgsOf<'table'>,
  isInUse?: (row: number) => boolean,
  labels?: FieldLabels,
): Task<number[] | undefined> {
  const filter = args.filter?.trim();
  const column = args.sort === undefined ? -1 : shape.columns.indexOf(args.sort);
  if ((!filter && column < 0 && !isInUse) || shape.size === 0) return undefined;
  const passes = filter ? filterOf(reader, shape, filter, labels) : () => true;
  const rows: number[] = [];
  const keys: (number | string)[] = [];
  for (let row = 0; row < shape.size; row++) {
    if (isInUse?.(row) !== false && passes(row)) rows.push(row);
    if (column >= 0) keys.push(sortKeyOf(reader, shape.cell(row, column)));
    if (row % ROWS_PER_YIELD === 0) yield;
  }
  if (column < 0) return rows;
  const sign = args.descending ? -1 : 1;
  return rows.sort((a, b) => {
    const [left, right] = [keys[a], keys[b]];
    // Numbers come first whichever way they run, then NaN and whatever else is text.
    if (typeof left !== typeof right) return typeof left === 'number' ? -1 : 1;
    return left < right ? -sign : left > right ? sign : 0;
  });
}

function sortKeyOf(reader: NodeReader, ref: ValueRef | undefined): number | string {
  const value = ref?.value;
  const isOrdered = typeof value === 'bigint' || (typeof value === 'number' && !Number.isNaN(value));
  return isOrdered ? Number(value) : textOf(reader, value);
}
