// From the game's axes to those of three.js, where y is up.
import { Box3, Vector3 } from 'three';
import type { Point } from '../../../base/shapes.js';
import type { Axes, Body } from '../../../inspector/world/types.js';
import { strokesOf } from '../../canvas/strokes.js';

export function toScene([x, y, z = 0]: Point, axes: Axes): Vector3 {
  return axes === 'y-up' ? new Vector3(x, y, z) : new Vector3(x, z, axes === 'z-up' ? -y : y);
}

/** A body's size along the scene's axes, before rotation. `dot` is the radius for a body with no size of its own. */
export function sizeOf(body: Body, axes: Axes, dot: number): Vector3 {
  if (body.type !== 'box') return new Vector3().setScalar(2 * Math.abs(body.type === 'sphere' ? body.radius : dot));
  const { x, y, z } = toScene(body.size, axes);
  return new Vector3(Math.abs(x) || dot / 2, Math.abs(y) || dot / 2, Math.abs(z) || dot / 2);
}

export function boundsOf(bodies: readonly Body[], axes: Axes): Box3 {
  const bounds = new Box3();
  for (const body of bodies) {
    if (!('at' in body)) for (const point of strokesOf(body).flat()) bounds.expandByPoint(toScene(point, axes));
    else bounds.union(new Box3().setFromCenterAndSize(toScene(body.at, axes), sizeOf(body, axes, 0)));
  }
  if (bounds.isEmpty()) bounds.expandByPoint(new Vector3());
  return bounds.min.equals(bounds.max) ? bounds.expandByScalar(10) : bounds;
}
