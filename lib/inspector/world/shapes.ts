import { describe, messageOf, TickbackError } from '../../base/errors.js';
import { MAX_BODIES } from './positions.js';
import type { Bodies, Body, Point } from './types.js';

const MAX_TEXT = 200;

/** To the thousandth, which keeps the changes short. Undefined for a point that cannot be drawn. */
export function rounded(point: Point): Point | undefined {
  const parts = Array.from(point ?? [], (part) => Math.round(part! * 1000) / 1000).slice(0, 3);
  return parts.length >= 2 && parts.every(Number.isFinite) ? (parts as unknown as Point) : undefined;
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
  const text = (value: unknown): string | undefined => (value ? String(value).slice(0, MAX_TEXT) : undefined);
  const drawn = { color: text(shape.color), label: text(shape.label), path: text(shape.path), key: shape.key };
  if (shape.type === 'line') {
    const points = shape.points.map(rounded);
    return points.every((point) => point !== undefined) ? { type: 'line', points, ...drawn } : undefined;
  }
  const at = rounded(shape.at);
  if (shape.type === 'point') return at && { type: 'point', at, ...drawn };
  if (shape.type === 'sphere')
    return at && Number.isFinite(shape.radius) ? { type: 'sphere', at, radius: shape.radius, ...drawn } : undefined;
  if (shape.type === 'box') {
    const size = rounded(shape.size);
    return at && size && { type: 'box', at, size, angle: rounded([shape.angle ?? 0, 0])?.[0], ...drawn };
  }
  const { type } = shape as { type: unknown };
  throw new TickbackError('BAD_OPTION', `A shape's type is ${describe(type)}. Use point, sphere, box or line.`);
}
