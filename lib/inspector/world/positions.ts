// Finds what has a position in a frame, by the names that games and engines commonly use.
import { appendStep, parsePath } from '../../base/path.js';
import type { FrameView } from '../../recording/frame-view.js';
import { Kind, Node, type NodeReader, type Value } from '../../recording/nodes.js';
import { pathOf, type Place } from '../../recording/place.js';
import { walk } from '../../recording/walk.js';
import { isCollection, isObject } from '../describe.js';
import { childNamed, rowsInUse } from '../holders.js';
import type { Job } from '../slices.js';
import type { Bodies, Body, Point } from './types.js';

export const MAX_BODIES = 20_000;

const POSITION = ['position', 'pos', 'translation', 'location', 'transform', 'xf', 'p'];
const NOT_A_POSITION = /vel|speed|acc|force|impulse|gravity|size|scale|dir|normal|offset|rot|input|aim|^(min|max)$/i;
const MAX_FIELDS = 200;

/** An object's fields, under names without the prefixes that engines put on private ones. */
function fieldsOf(reader: NodeReader, value: Value): Map<string, Value> {
  const fields = new Map<string, Value>();
  const count = isObject(reader, value) ? Math.min(reader.fieldCount(value), MAX_FIELDS) : 0;
  for (let index = 0; index < count; index++) {
    const { key, value: field } = reader.entry(value as Node, index);
    if (typeof key === 'string') fields.set(key.replace(/^m?_/, '').toLowerCase(), reader.unwrap(field));
  }
  return fields;
}

function pointFrom([x, y, z]: readonly unknown[]): Point | undefined {
  if (typeof x !== 'number' || typeof y !== 'number') return undefined;
  return typeof z === 'number' ? [x, y, z] : [x, y];
}

function ownPoint(fields: Map<string, Value>): Point | undefined {
  return pointFrom([fields.get('x'), fields.get('y'), fields.get('z')]);
}

function vectorOf(reader: NodeReader, value: Value): Point | undefined {
  if (!isCollection(reader, value)) return ownPoint(fieldsOf(reader, value));
  const length = reader.length(value);
  return length > 3 ? undefined : pointFrom(Array.from({ length }, (_, index) => reader.entry(value, index).value));
}

function heldPoint(reader: NodeReader, fields: Map<string, Value>, depth = 2): Point | undefined {
  for (const name of depth > 0 ? POSITION : []) {
    const value = fields.get(name);
    if (!(value instanceof Node)) continue;
    const point = vectorOf(reader, value) ?? heldPoint(reader, fieldsOf(reader, value), depth - 1);
    if (point) return point;
  }
  return undefined;
}

function bodyOf(reader: NodeReader, fields: Map<string, Value>, at: Point): Body {
  const number = (...names: string[]): number | undefined =>
    names.map((name) => fields.get(name)).find((value): value is number => typeof value === 'number' && value !== 0);
  const name = fields.get('name');
  const label = typeof name === 'string' && name ? name : undefined;
  const radius = number('radius', 'circleradius');
  if (radius) return { type: 'sphere', at, radius, label };
  const size = pointFrom([number('width', 'w'), number('height', 'h')]) ?? vectorOf(reader, fields.get('size'));
  return size ? { type: 'box', at, size, angle: number('angle', 'rotation'), label } : { type: 'point', at, label };
}

/** Reads rows of an ECS store whose `x` and `y` are columns. */
function rowReader(reader: NodeReader, store: Place): (row: number) => Point | undefined {
  const columns = ['x', 'y', 'z'].map((name) => childNamed(reader, store, name));
  const isInUse = rowsInUse(reader, store);
  return (row) => {
    const point = pointFrom(columns.map((column) => childNamed(reader, column, row)?.value));
    // With nothing better to go by, a row of zeros is taken as unused.
    return (isInUse?.(row) ?? point?.some(Boolean)) ? point : undefined;
  };
}

/** A layer for each list or store, and one for each root's single things. */
export function* findBodies({ reader }: FrameView): Job<Bodies[]> {
  const layers = new Map<string, Body[]>();
  const drawn = new Set<Value>();
  let count = 0;
  const add = (layer: string, body: Body): void => {
    if (!layers.has(layer)) layers.set(layer, []);
    count++;
    layers.get(layer)!.push(body);
  };
  const isPartOfABody = ({ parent }: Place): boolean =>
    [parent, parent?.parent].some((owner) => owner && drawn.has(owner.value) && (owner === parent || owner.depth > 1));

  for (const place of walk(reader)) {
    yield;
    if (count > MAX_BODIES) break;
    if (!place.parent || reader.kind(place.value) !== Kind.Object) continue;
    const key = String(place.entry!.key);
    const fields = fieldsOf(reader, place.value);
    const mayBeOwn = !NOT_A_POSITION.test(key) && !isPartOfABody(place);
    const [x, y]: Value[] = [fields.get('x'), fields.get('y')];
    if (mayBeOwn && isCollection(reader, x) && isCollection(reader, y)) {
      const [store, pointAt] = [pathOf(reader, place), rowReader(reader, place)];
      for (let row = 0, rows = reader.length(x); row < rows && count <= MAX_BODIES; row++) {
        const at = pointAt(row);
        if (at) add(store, { type: 'point', at, path: appendStep(`${store}.x`, { type: 'name', name: String(row) }) });
        if (row % 64 === 0) yield;
      }
    }
    const isHeld = drawn.has(place.parent.value) && POSITION.includes(key.replace(/^m?_/, '').toLowerCase());
    const at = isHeld ? undefined : (heldPoint(reader, fields) ?? (mayBeOwn ? ownPoint(fields) : undefined));
    if (at || isHeld) drawn.add(place.value);
    if (!at) continue;
    const path = pathOf(reader, place);
    const isListed = place.entry!.place === 'index';
    const layer = place.depth === 1 ? path : pathOf(reader, place.parent).replace(/\.\d+\b/g, '.*');
    add(layer, { ...bodyOf(reader, fields, at), path, key: isListed ? `#${place.value.id}` : path });
  }
  return [...layers].map(([name, bodies]) => ({ name, bodies }));
}

/** Where the body with this key is in a frame, with no search for the others. */
export function foundPoint(view: FrameView, key: string): Point | undefined {
  const [place] = view.resolve(parsePath(key));
  if (typeof place?.value === 'number')
    return place.parent?.parent && rowReader(view.reader, place.parent.parent)(Number(place.entry!.key));
  const fields = fieldsOf(view.reader, place?.value);
  return heldPoint(view.reader, fields) ?? ownPoint(fields);
}
