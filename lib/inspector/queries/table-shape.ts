import { appendSegment, type Segment } from '../../base/path.js';
import type { Task } from '../../base/task.js';
import { childRef, childrenOf, follow, pathOf, topOf, type ValueRef } from '../../recording/query/value-ref.js';
import { holdsValues, HOLE, Kind } from '../../store/format.js';
import type { Node, NodeReader } from '../../store/node-reader.js';
import type { Table } from '../types.js';
import { segmentOf } from './anchors.js';
import { isCollection, isObject, labelOf } from './describe.js';

const MAX_COLUMNS = 64;
/** An object with at most this many fields is spread over columns, as a vector is. */
const MAX_SPREAD_FIELDS = 6;
const MAX_SPREAD_DEPTH = 3;
const SAMPLED_ROWS = 64;
const MAX_TABLES = 100;
const MAX_VISITED = 5000;

/** A collection seen as rows and columns. */
export interface TableShape {
  readonly kind: Table['kind'];
  readonly resizable: boolean;
  readonly size: number;
  readonly columns: readonly string[];
  label(row: number): string;
  member(row: number): ValueRef | undefined;
  cell(row: number, column: number): ValueRef | undefined;
}

export function shapeOf(reader: NodeReader, ref: ValueRef): TableShape | undefined {
  if (!isObject(reader, ref.value)) return undefined;
  const lists = columnsOfStore(reader, ref);
  if (!lists) return shapeOfMembers(reader, ref, ref.value);
  const refs = [...lists.values()];
  return {
    kind: 'columns',
    resizable: refs.every(({ value }) => holdsValues(reader.kind(value as Node))),
    size: Math.max(...refs.map(({ value }) => reader.length(value as Node))),
    columns: [...lists.keys()],
    label: String,
    member: () => undefined,
    cell: (row, column) => follow(reader, refs[column], { type: 'name', name: String(row) })[0],
  };
}

/** The lists of an ECS store, by column name: `{ x: Float32Array, y: Float32Array }`, or an object of several such. */
export function columnsOfStore(reader: NodeReader, ref: ValueRef): Map<string, ValueRef> | undefined {
  const lists = new Map<string, ValueRef>();
  function gather(owner: ValueRef, name: string, depth: number): boolean {
    if (!isObject(reader, owner.value)) return depth > 0;
    const kind = reader.kind(owner.value);
    if (kind === Kind.Array || kind === Kind.Sparse || kind === Kind.View) {
      const holdsObjects = reader.entryCount(owner.value) > 0 && isObject(reader, reader.entry(owner.value, 0).value);
      return depth > 0 && !holdsObjects && lists.set(name, owner).size <= MAX_COLUMNS;
    }
    if (kind !== Kind.Object || depth === MAX_SPREAD_DEPTH || reader.entryCount(owner.value) > MAX_COLUMNS)
      return false;
    return childrenOf(reader, owner).every((child) =>
      gather(child, appendSegment(name, segmentOf(reader, child)), depth + 1),
    );
  }
  if (!gather(ref, '', 0)) return undefined;
  const lengths = new Set([...lists.values()].map(({ value }) => reader.length(value as Node)));
  const isAllOfIt = lists.size > 1 || reader.entryCount(ref.value as Node) === 1;
  return lengths.size === 1 && isAllOfIt ? lists : undefined;
}

function shapeOfMembers(reader: NodeReader, ref: ValueRef, node: Node): TableShape {
  const kind = reader.kind(node);
  const isRecord = !isCollection(reader, node);
  const first = isRecord ? 0 : reader.fieldCount(node);
  const size = reader.entryCount(node) - first;
  const member = (row: number): ValueRef => childRef(reader, ref, reader.entry(node, first + row));
  const routes = new Map<string, Segment[]>();

  function spread(at: ValueRef, route: Segment[]): void {
    const { value } = at;
    const count = isObject(reader, value) && reader.kind(value) !== Kind.Date ? reader.entryCount(value) : 0;
    const isVector = count <= MAX_SPREAD_FIELDS && route.length < MAX_SPREAD_DEPTH && !isCollection(reader, value);
    if (count > 0 && (route.length === 0 ? count <= MAX_COLUMNS * 4 : isVector)) {
      for (const child of childrenOf(reader, at)) spread(child, [...route, segmentOf(reader, child)]);
    } else if (routes.size < MAX_COLUMNS && value !== HOLE)
      routes.set(route.reduce(appendSegment, '') || '(value)', route);
  }
  const samples = Math.min(size, SAMPLED_ROWS);
  for (let at = 0; at < samples; at++) spread(member(Math.round((at * (size - 1)) / Math.max(1, samples - 1))), []);

  const segments = [...routes.values()];
  return {
    kind: isRecord ? 'record' : kind === Kind.Map ? 'map' : kind === Kind.Set ? 'set' : 'list',
    resizable: holdsValues(kind),
    size,
    columns: [...routes.keys()],
    label: (row) => labelOf(reader, member(row).entry!),
    member,
    cell: (row, column) =>
      segments[column].reduce<ValueRef | undefined>((at, segment) => at && follow(reader, at, segment)[0], member(row)),
  };
}

/** True for a collection, a store of columns, and an object that is a lookup table. */
export function isTabular(reader: NodeReader, ref: ValueRef): boolean {
  if (!isObject(reader, ref.value)) return false;
  if (isCollection(reader, ref.value) || reader.kind(ref.value) === Kind.Table) return true;
  return columnsOfStore(reader, ref) !== undefined;
}

/** Lists the collections of a frame. It skips a table's members, or it would list each entity's own lists. */
export function* findTables(reader: NodeReader): Task<{ path: string; size: number }[]> {
  const tables: { path: string; size: number }[] = [];
  const queue = childrenOf(reader, topOf(reader));
  const seen = new Set<Node>();
  for (const ref of queue) {
    const { value } = ref;
    if (!isObject(reader, value) || seen.has(value)) continue;
    if (seen.add(value).size > MAX_VISITED || tables.length === MAX_TABLES) break;
    const shape = isTabular(reader, ref) ? shapeOf(reader, ref) : undefined;
    if (shape) tables.push({ path: pathOf(reader, ref), size: shape.size });
    const children = !shape || shape.kind === 'columns' ? childrenOf(reader, ref) : [];
    for (const child of children) if (!shape || !isCollection(reader, child.value)) queue.push(child);
    yield;
  }
  return tables;
}
