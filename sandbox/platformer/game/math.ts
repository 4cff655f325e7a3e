// The simulation keeps to arithmetic and square roots. Math.sin and its kin may differ in the last bit from one
// JavaScript engine to the next, and a recording made in a browser has to replay in Node.

export interface Point {
  x: number;
  y: number;
}

/** Seconds a tick. Speeds are in pixels a second, and times in ticks. */
export const DT = 1 / 60;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Moves towards the target by at most `step`, and lands on it exactly. */
export function approach(value: number, target: number, step: number): number {
  return clamp(target, value - step, value + step);
}

export function isNear(a: Point, b: Point, reachX: number, reachY: number): boolean {
  return Math.abs(a.x - b.x) < reachX && Math.abs(a.y - b.y) < reachY;
}
