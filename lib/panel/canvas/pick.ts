// Finds what a click hits, among things that have been projected to the screen.
import type { Point, Shape } from '../../base/shapes.js';
import type { Axes } from '../../inspector/world/types.js';
import { strokesOf } from './strokes.js';

/** How far beside a thing a click still takes it, in pixels. */
const REACH = 6;
/** A pointer that moves further than this between press and release has dragged. */
const CLICK_PIXELS = 4;

export interface Pixel {
  x: number;
  y: number;
}

/** What a thing covers on the screen: a line through `points`, or else all that lies between them. */
export interface Footprint {
  points: Pixel[];
  isLine?: boolean;
  /** Widens it on every side. */
  radius?: number;
}

export function isClick(press: Pixel | null | undefined, release: Pixel): boolean {
  return Boolean(press) && distanceBetween(press!, release) <= CLICK_PIXELS;
}

/** `dot` is the radius in pixels of a shape that has no size. */
export function footprintOf(
  shape: Shape,
  project: (point: Point) => Pixel | undefined,
  dot: number,
  axes?: Axes,
): Footprint {
  const points = strokesOf(shape, axes).flatMap((stroke) => stroke.flatMap((point) => project(point) ?? []));
  return { points, isLine: shape.type === 'line' || shape.type === 'ray', radius: points.length === 1 ? dot : 0 };
}

/** The smallest thing at a pixel, so that what stands on the ground is taken before the ground. */
export function pick<T>(
  things: Iterable<T>,
  measure: (thing: T) => Footprint | undefined,
  click: Pixel,
): T | undefined {
  let best: { thing: T; score: number } | undefined;
  for (const thing of things) {
    const { points = [], isLine, radius = 0 } = measure(thing) ?? {};
    if (points.length === 0) continue;
    const outline = isLine ? points : closedHull(points);
    const edges = outline.slice(1).map((end, index): [Pixel, Pixel] => [outline[index], end]);
    const area = isLine ? 0 : edges.reduce((sum, [start, end]) => sum + cross(outline[0], start, end) / 2, 0);
    const isInside = area > 0 && edges.every(([start, end]) => cross(start, end, click) >= 0);
    const toOutline = edges.reduce(
      (least, edge) => Math.min(least, distanceToEdge(edge, click)),
      distanceBetween(outline[0], click),
    );
    const miss = isInside ? 0 : Math.max(0, toOutline - radius);
    const score = (area + Math.PI * (radius + 1) ** 2) * (1 + miss) + toOutline * (isInside ? -1 : 1);
    if (miss <= REACH && score < (best?.score ?? Infinity)) best = { thing, score };
  }
  return best?.thing;
}

function cross(origin: Pixel, a: Pixel, b: Pixel): number {
  return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

function distanceBetween(a: Pixel, b: Pixel): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function distanceToEdge([start, end]: [Pixel, Pixel], point: Pixel): number {
  const [x, y] = [end.x - start.x, end.y - start.y];
  const along = ((point.x - start.x) * x + (point.y - start.y) * y) / (x * x + y * y) || 0;
  const share = Math.max(0, Math.min(1, along));
  return distanceBetween({ x: start.x + x * share, y: start.y + y * share }, point);
}

/** The convex hull, by Andrew's monotone chain. Its first point is repeated at its end. */
function closedHull(points: Pixel[]): Pixel[] {
  const sorted = [...points].sort((a, b) => a.x - b.x || a.y - b.y);
  const half = (run: Pixel[]): Pixel[] => {
    const chain: Pixel[] = [];
    for (const point of run) {
      while (chain.length > 1 && cross(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  return [...half(sorted), ...half(sorted.reverse()).slice(1)];
}
