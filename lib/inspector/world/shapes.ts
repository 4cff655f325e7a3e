import { describe, messageOf, TickbackError } from '../../base/errors.js';
import type { Point } from '../../base/shapes.js';
import { MAX_BODIES } from './positions.js';
import type { Bodies, Body } from './types.js';

const MAX_LABEL = 200;

/** Rounds to the thousandth, which keeps the messages to a viewer short. Undefined for a point that cannot be drawn. */
export function rounded(point: Point): Point | undefined {
  const [x, y, z] = [round(point[0]), round(point[1]), point[2] === undefined ? undefined : round(point[2])];
  if (!Number.isFinite(x + y + (z ?? 0))) return undefined;
  return z === undefined ? [x, y] : [x, y, z];
}

function round(value: number): number {
  return Math.round(value * 1000) / 1000;
}

/** Where a shape's ring and trail are. */
export function originOf(body: Body): Point {
  return body.type === 'line' ? (body.points[0] ?? [0, 0]) : body.type === 'ray' ? body.from : body.at;
}

/** Copies a layer into plain data. It never throws: what cannot be drawn is left out, and named. */
export function layerOf(name: string, shapes: () => Iterable<Body>): Bodies {
  const bodies: Body[] = [];
  let problem: string | undefined;
  try {
    for (const shape of shapes()) {
      if (bodies.length === MAX_BODIES) return { name, bodies, problem: `Only the first ${MAX_BODIES} are drawn.` };
      const body = copyOf(shape);
      if (body) bodies.push(body);
      else problem ??= `${shape.path ?? `A ${shape.type}`} has a position or a size that is not a finite number.`;
    }
  } catch (error) {
    problem = messageOf(error);
  }
  return { name, bodies, problem };
}

function copyOf(shape: Body): Body | undefined {
  const body: Body | undefined = formOf(shape);
  if (!body) return undefined;
  if (shape.color) body.color = String(shape.color);
  if (shape.label) body.label = String(shape.label).slice(0, MAX_LABEL);
  if (shape.path) body.path = String(shape.path);
  if (shape.key) body.key = String(shape.key);
  return body;
}

function formOf(shape: Body): Body | undefined {
  if (shape.type === 'line') {
    const points = shape.points.map(rounded);
    return points.every((point) => point !== undefined) ? { type: 'line', points } : undefined;
  }
  if (shape.type === 'ray') {
    const [from, to] = [rounded(shape.from), rounded(shape.to)];
    return from && to && { type: 'ray', from, to };
  }
  const at = shape.at && rounded(shape.at);
  if (shape.type === 'point') return at && { type: 'point', at };
  if (shape.type === 'label') return at && { type: 'label', at, label: '' };
  if (shape.type === 'sphere')
    return at && Number.isFinite(shape.radius) ? { type: 'sphere', at, radius: shape.radius } : undefined;
  if (shape.type === 'box') {
    const size = shape.size && rounded(shape.size);
    return at && size && { type: 'box', at, size, angle: round(shape.angle ?? 0) || 0 };
  }
  const { type } = shape as { type: unknown };
  throw new TickbackError(
    'BAD_OPTION',
    `A shape's type is ${describe(type)}. Use point, sphere, box, line, ray or label.`,
  );
}
