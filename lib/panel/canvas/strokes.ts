// Shapes as lines, for drawing their outlines and for finding what a click hits.
import type { Point, Shape } from '../../base/shapes.js';
import type { Axes } from '../../inspector/world/types.js';

const RING_STEPS = 32;
const AROUND = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

/**
 * The lines that outline a shape. A point and a label give one line of one point.
 * With no `axes`, a flat box turns in its own plane, and a solid one about y.
 */
export function strokesOf(shape: Shape, axes?: Axes): (readonly Point[])[] {
  if (shape.type === 'line') return [shape.points];
  if (shape.type === 'ray') return [[shape.from, shape.to]];
  if (shape.type === 'sphere') return ringsOf(shape.at, shape.radius);
  if (shape.type !== 'box') return [[shape.at]];
  const { at, size, angle = 0 } = shape;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turnsAboutY = axes ? axes === 'y-up' : Boolean(size[2]);
  const face = (side: number): Point[] =>
    AROUND.map(([across, along]) => {
      const [x, y, z] = [(across * size[0]) / 2, (along * size[1]) / 2, (side * (size[2] ?? 0)) / 2];
      return moved(
        at,
        turnsAboutY ? [x * cos + z * sin, y, z * cos - x * sin] : [x * cos - y * sin, x * sin + y * cos, z],
      );
    });
  if (!size[2]) return [face(0)];
  const [back, front] = [face(-1), face(1)];
  return [back, front, ...back.slice(1).map((corner, index) => [corner, front[index + 1]])];
}

function ringsOf(centre: Point, radius: number): Point[][] {
  const ring = (place: (cos: number, sin: number) => Point): Point[] =>
    Array.from({ length: RING_STEPS + 1 }, (_, step) => {
      const angle = (step * 2 * Math.PI) / RING_STEPS;
      return moved(centre, place(Math.cos(angle) * radius, Math.sin(angle) * radius));
    });
  const flat = ring((cos, sin) => [cos, sin]);
  return centre[2] === undefined
    ? [flat]
    : [flat, ring((cos, sin) => [cos, 0, sin]), ring((cos, sin) => [0, cos, sin])];
}

function moved([x, y, z = 0]: Point, [byX, byY, byZ = 0]: Point): Point {
  return [x + byX, y + byY, z + byZ];
}
