// The shapes that a game draws, and the flat rows in which a frame stores them.
import { isObject } from './check.js';
import { describe, TickbackError } from './errors.js';

export type Point = readonly [x: number, y: number, z?: number];

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

interface Look {
  /** A CSS colour. Default: the layer's. */
  color?: string;
  label?: string;
  /** What a click on the shape selects. */
  path?: string;
}

/** `at` is the centre, and `angle` a turn in radians. A sphere in a flat world is a circle. */
type ShapeWith<P> = Look &
  (
    | { type: 'point'; at: P }
    | { type: 'sphere'; at: P; radius: number }
    | { type: 'box'; at: P; size: P; angle?: number }
    | { type: 'line'; points: readonly P[] }
    | { type: 'ray'; from: P; to: P }
    | { type: 'label'; at: P; label: string }
  );

/** Something in the world view, in the game's own units. */
export type Shape = ShapeWith<Point>;

/** What `rewind.draw` takes: a shape in the game's own units, whose points are lists or vectors. */
export type DebugShape = ShapeWith<ArrayLike<number | undefined> | Vector>;

/** A row starts with the type, the colour, the label and the path. Three cells follow for each point. */
const HEADER = 4;
const MAX_LINE_POINTS = 10_000;

/** Writes into the row of the frame before, so that only what has changed is stored. */
export function packShape(shape: DebugShape, row: unknown[]): unknown[] {
  let end = HEADER;
  const number = (name: string, value: unknown): void => {
    row[end++] = typeof value === 'number' ? value : refuse(name, value, 'a number');
  };
  const point = (name: string, value: unknown): void => {
    const parts = (isObject(value) ? value : {}) as Record<string, unknown>;
    const [x, y, z] = 'x' in parts ? [parts.x, parts.y, parts.z] : [parts[0], parts[1], parts[2]];
    if (typeof x !== 'number' || typeof y !== 'number') refuse(name, value, '[x, y], [x, y, z] or { x, y }');
    row[end++] = x;
    row[end++] = y;
    row[end++] = typeof z === 'number' ? z : undefined;
  };

  row[0] = shape?.type;
  row[1] = textOf(shape?.color);
  row[2] = textOf(shape?.label);
  row[3] = textOf(shape?.path);
  switch (shape?.type) {
    case 'point':
    case 'label':
      point('at', shape.at);
      break;
    case 'sphere':
      point('at', shape.at);
      number('radius', shape.radius);
      break;
    case 'box':
      point('at', shape.at);
      point('size', shape.size);
      number('angle', shape.angle ?? 0);
      break;
    case 'ray':
      point('from', shape.from);
      point('to', shape.to);
      break;
    case 'line':
      if (!Array.isArray(shape.points) || shape.points.length > MAX_LINE_POINTS)
        refuse('points', shape.points, `a list of up to ${MAX_LINE_POINTS} points`);
      for (const each of shape.points) point('point', each);
      break;
    default:
      refuse('type', row[0], 'point, sphere, box, line, ray or label');
  }
  row.length = end;
  return row;
}

/** A file's row can hold anything, so check the result before drawing it. */
export function unpackShape(row: readonly unknown[]): Shape {
  const [type, color, label, path] = row as [Shape['type'], string?, string?, string?];
  const numbers = row.slice(HEADER) as number[];
  const point = (index: number): Point => {
    const [x, y, z] = numbers.slice(index * 3, index * 3 + 3);
    return typeof z === 'number' ? [x, y, z] : [x, y];
  };
  const look = { color, label, path };
  if (type === 'sphere') return { ...look, type, at: point(0), radius: numbers[3] };
  if (type === 'box') return { ...look, type, at: point(0), size: point(1), angle: numbers[6] };
  if (type === 'ray') return { ...look, type, from: point(0), to: point(1) };
  if (type === 'line')
    return { ...look, type, points: Array.from({ length: numbers.length / 3 }, (_, at) => point(at)) };
  return { ...look, type, at: point(0) } as Shape;
}

function textOf(value: string | undefined): string | undefined {
  return value === undefined || value === null ? undefined : String(value);
}

function refuse(field: string, value: unknown, expected: string): never {
  throw new TickbackError('BAD_ARGUMENT', `A shape's ${field} is ${describe(value)}. Use ${expected}.`);
}
