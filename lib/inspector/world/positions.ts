// Finds what has a position in a frame, by the names that games and engines commonly use.
import { ecsOf } from '../../base/ecs.js';
import { parsePath } from '../../base/path.js';
import type { Point } from '../../base/shapes.js';
import type { Task } from '../../base/task.js';
import type { FrameView } from '../../recording/frame-view.js';
import { childrenOf, FrameReader, pathOf, type ValueRef } from '../../recording/query/value-ref.js';
import { walk } from '../../recording/query/walk.js';
import { Kind } from '../../store/format.js';
import { Node, type NodeReader, type Value } from '../../store/node-reader.js';
import { ecsRowOf, isListed, livesByRow } from '../queries/anchors.js';
import { isCollection } from '../queries/describe.js';
import { childNamed, rowsInUse } from '../queries/rows-in-use.js';
import type { Bodies, Body } from './types.js';

export const MAX_BODIES = 20_000;
const STEP = 32;

const POSITION = ['position', 'pos', 'translation', 'location', 'transform', 'xf', 'p'];
const NOT_A_POSITION = /vel|speed|acc|force|impulse|gravity|size|scale|dir|normal|offset|rot|input|aim|^(min|max)$/i;

/** Reads an object's field by its plain name. */
type Fields = (name: string) => Value;

const NO_FIELDS: Fields = () => undefined;
const slotsByShape = new WeakMap<object, Map<string, number>>();

/** In lower case, and without the prefixes that engines put on private fields. */
function plainName(key: unknown): string {
  return typeof key === 'string' ? key.replace(/^m?_/, '').toLowerCase() : '';
}

function fieldsOf(reader: NodeReader, value: Value): Fields {
  if (!(value instanceof Node) || reader.kind(value) !== Kind.Object) return NO_FIELDS;
  const shape = reader.shape(value);
  if (!slotsByShape.has(shape)) slotsByShape.set(shape, new Map(shape.keys.map((key, slot) => [plainName(key), slot])));
  const slots = slotsByShape.get(shape)!;
  return (name) => {
    const slot = slots.get(name);
    return slot === undefined ? undefined : reader.unwrap(reader.slotOf(value, slot));
  };
}

function pointFrom([x, y, z]: readonly unknown[]): Point | undefined {
  if (typeof x !== 'number' || typeof y !== 'number') return undefined;
  return typeof z === 'number' ? [x, y, z] : [x, y];
}

function ownPoint(fields: Fields): Point | undefined {
  return pointFrom([fields('x'), fields('y'), fields('z')]);
}

function vectorOf(reader: NodeReader, value: Value): Point | undefined {
  if (!isCollection(reader, value)) return ownPoint(fieldsOf(reader, value));
  const length = reader.length(value);
  return length > 3 ? undefined : pointFrom(Array.from({ length }, (_, index) => reader.entry(value, index).value));
}

function heldPoint(reader: NodeReader, fields: Fields, depth = 2): Point | undefined {
  for (const name of depth > 0 ? POSITION : []) {
    const value = fields(name);
    if (!(value instanceof Node)) continue;
    const point = vectorOf(reader, value) ?? heldPoint(reader, fieldsOf(reader, value), depth - 1);
    if (point) return point;
  }
  return undefined;
}

function bodyOf(reader: NodeReader, fields: Fields, at: Point): Body {
  const number = (name: string, otherName: string): number | undefined => {
    const value = fields(name) ?? fields(otherName);
    return typeof value === 'number' && value !== 0 ? value : undefined;
  };
  const name = fields('name');
  const label = typeof name === 'string' && name ? name : undefined;
  const radius = number('radius', 'circleradius');
  if (radius) return { type: 'sphere', at, radius, label };
  const size = pointFrom([number('width', 'w'), number('height', 'h')]) ?? vectorOf(reader, fields('size'));
  return size ? { type: 'box', at, size, angle: number('angle', 'rotation'), label } : { type: 'point', at, label };
}

function hasColumns(reader: NodeReader, fields: Fields): boolean {
  return isCollection(reader, fields('x')) && isCollection(reader, fields('y'));
}

function nameOf({ entry }: ValueRef): string {
  return typeof entry?.key === 'string' ? entry.key : '';
}

/** Reads rows of an ECS store whose `x` and `y` are columns. */
function rowReader(reader: NodeReader, store: ValueRef): (row: number) => Point | undefined {
  const columns = ['x', 'y', 'z'].map((name) => childNamed(reader, store, name));
  const isInUse = rowsInUse(reader, store);
  return (row) => {
    const point = pointFrom(columns.map((column) => childNamed(reader, column, row)?.value));
    // Without a list of the rows in use, a row of zeros counts as unused.
    return (isInUse?.(row) ?? point?.some(Boolean)) ? point : undefined;
  };
}

/** Makes a layer for each list or store, and one for the objects of each root that are in no list. */
export function* findBodies(view: FrameView, onFound?: (body: Body, object: Value) => void): Task<Bodies[]> {
  const { reader } = view;
  const layers = new Map<string, Body[]>();
  const drawn = new Set<Value>();
  let count = 0;
  const add = (layer: string, body: Body, object?: Node): void => {
    if (++count > MAX_BODIES) return;
    onFound?.(body, object);
    if (!layers.has(layer)) layers.set(layer, []);
    layers.get(layer)!.push(body);
  };
  const isPartOfABody = ({ parent }: ValueRef): boolean =>
    [parent, parent?.parent].some((owner) => owner && drawn.has(owner.value) && (owner === parent || owner.depth > 1));

  /** Members of one list come one after another, and share all of their path but its end. */
  let owner: { ref: ValueRef; path: string; layer: string } | undefined;
  let visited = 0;

  for (const ref of walk(reader)) {
    if (++visited % STEP === 0) yield;
    if (count > MAX_BODIES) break;
    const { parent, entry, value } = ref;
    if (!parent || reader.kind(value) !== Kind.Object) continue;
    const key = nameOf(ref);
    if (drawn.has(parent.value) && POSITION.includes(plainName(key))) {
      drawn.add(value);
      continue;
    }
    const fields = fieldsOf(reader, value);
    const mayBeOwn = !isPartOfABody(ref) && !NOT_A_POSITION.test(key);
    if (mayBeOwn && hasColumns(reader, fields)) {
      const [store, pointAt] = [pathOf(reader, ref), rowReader(reader, ref)];
      const ecs = ecsOf(new FrameReader(reader), ref);
      const lives = ecs && livesByRow(view, ecs);
      for (let row = 0, rows = reader.length(fields('x') as Node); row < rows && count <= MAX_BODIES; row++) {
        const [at, life] = [pointAt(row), lives?.get(row)];
        if (at) add(store, { type: 'point', at, path: `${store}.x.${row}`, key: life && `${store}.x[#${life.id}]` });
        if (row % STEP === 0) yield;
      }
    }
    const at = heldPoint(reader, fields) ?? (mayBeOwn ? ownPoint(fields) : undefined);
    if (!at) continue;
    drawn.add(value);
    if (owner?.ref !== parent) {
      const path = pathOf(reader, parent);
      owner = { ref: parent, path, layer: path.replace(/\.\d+\b/g, '.*') };
    }
    const body = bodyOf(reader, fields, at);
    body.path = entry!.via === 'index' ? `${owner.path}.${String(entry!.key)}` : pathOf(reader, ref);
    body.key = isListed(reader, ref) ? `#${value.id}` : body.path;
    if (entry!.via === 'field' && ref.depth <= 2) body.label ??= key;
    add(owner.layer || body.path, body, value);
  }
  const problem = count > MAX_BODIES ? `Only the first ${MAX_BODIES} things with a position are drawn.` : undefined;
  return [...layers].map(([name, bodies], index) => ({
    name,
    bodies,
    problem: index === layers.size - 1 ? problem : undefined,
  }));
}

/** The body that a path names or leads into, with no search for the others. */
export function locateBody(view: FrameView, path: string): { at: Point; ref: ValueRef } | undefined {
  const { reader } = view;
  const [start] = view.resolve(parsePath(path));
  const inRow = start && locateRow(view, start);
  if (inRow) return inRow;
  let found: { at: Point; ref: ValueRef } | undefined;
  for (let ref: ValueRef | undefined = start; ref; ref = ref.parent) {
    const fields = fieldsOf(reader, ref.value);
    const held = heldPoint(reader, fields);
    // A vector beside the position, such as a target, is a part of the body that holds both.
    if (held && !POSITION.includes(plainName(nameOf(ref)))) return { at: held, ref };
    const own = NOT_A_POSITION.test(nameOf(ref)) ? undefined : (held ?? ownPoint(fields));
    found ??= own && { at: own, ref };
    if (found && isListed(reader, ref)) break;
  }
  return found;
}

/** For a cell of any component, the position of its ECS entity. */
function locateRow(view: FrameView, ref: ValueRef): { at: Point; ref: ValueRef } | undefined {
  const { reader } = view;
  const inEcs = ecsRowOf(view, ref);
  const { parent: column, entry } = inEcs?.cell ?? ref;
  const [own, row] = [inEcs?.ecs.store ?? column?.parent, Number(entry?.key)];
  if (entry?.via !== 'index' || !own || (!inEcs && typeof ref.value !== 'number')) return undefined;
  const stores =
    own.parent && reader.kind(own.parent.value as Node) === Kind.Object ? childrenOf(reader, own.parent) : [];
  const isAsLong = ({ value }: ValueRef): boolean =>
    inEcs !== undefined || reader.length(fieldsOf(reader, value)('x') as Node) === reader.length(column!.value as Node);
  const store = [...stores.filter((each) => POSITION.includes(plainName(nameOf(each)))), own, ...stores].find(
    (each) => !NOT_A_POSITION.test(nameOf(each)) && hasColumns(reader, fieldsOf(reader, each.value)) && isAsLong(each),
  );
  const at = store && rowReader(reader, store)(row);
  return at && { at, ref };
}
