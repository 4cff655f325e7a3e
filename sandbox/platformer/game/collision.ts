import type { DebugShape } from 'tickback';
import { TILE, tileAtPoint } from './level.js';
import { DT, type Point } from './math.js';

const HALF_WIDTH = 9;
const HEIGHT = 26;
/** Feet this far into a floor are lifted onto it. It has to be more than the longest fall of one tick. */
const LANDING_DEPTH = 14;

/** Moves a body for one tick, and stops it at walls, ceilings and floors. Returns whether it stands on a floor. */
export function moveThroughLevel(pos: Point, vel: Point): boolean {
  moveAcross(pos, vel);
  pos.y += vel.y * DT;
  if (vel.y >= 0) return land(pos, vel);
  if (underOrOver(pos).some((x) => tileAtPoint(x, pos.y - HEIGHT) === '#')) {
    pos.y = tileStart(pos.y - HEIGHT) + TILE + HEIGHT;
    vel.y = 0;
  }
  return false;
}

/** A body's hit box, and the points at which the level is tested for it. Those that touch something are red. */
export function probesOf(pos: Point, vel: Point): DebugShape[] {
  const probe = (x: number, y: number, touches = tileAtPoint(x, y) === '#'): DebugShape => ({
    type: 'point',
    at: [x, y],
    color: touches ? '#ff7480' : undefined,
  });
  return [
    { type: 'box', at: [pos.x, pos.y - HEIGHT / 2], size: [HALF_WIDTH * 2, HEIGHT], path: 'player' },
    ...underOrOver(pos).map((x) => (vel.y >= 0 ? probe(x, pos.y, isFloor(x, pos.y)) : probe(x, pos.y - HEIGHT))),
    ...(vel.x === 0 ? [] : [1, HEIGHT].map((up) => probe(frontOf(pos, vel), pos.y - up))),
  ];
}

/** Whether the tile at this point can be stood on. Planks can be jumped through from below. */
export function isFloor(x: number, y: number): boolean {
  const tile = tileAtPoint(x, y);
  return tile === '=' || (tile === '#' && tileAtPoint(x, y - TILE) !== '#');
}

function moveAcross(pos: Point, vel: Point): void {
  if (vel.x === 0) return;
  const front = frontOf(pos, vel);
  if (tileAtPoint(front, pos.y - 1) === '#' || tileAtPoint(front, pos.y - HEIGHT) === '#') {
    pos.x = vel.x > 0 ? tileStart(front) - HALF_WIDTH : tileStart(front) + TILE + HALF_WIDTH;
    vel.x = 0;
  } else {
    pos.x += vel.x * DT;
  }
}

function frontOf(pos: Point, vel: Point): number {
  return pos.x + vel.x * DT + Math.sign(vel.x) * HALF_WIDTH;
}

function land(pos: Point, vel: Point): boolean {
  const top = tileStart(pos.y);
  if (pos.y - top > LANDING_DEPTH || !underOrOver(pos).some((x) => isFloor(x, pos.y))) return false;
  pos.y = top;
  vel.y = 0;
  return true;
}

/** A pixel in from each side, so that a wall beside the body is neither its floor nor its ceiling. */
function underOrOver(pos: Point): number[] {
  return [pos.x - HALF_WIDTH + 1, pos.x + HALF_WIDTH - 1];
}

function tileStart(coordinate: number): number {
  return Math.floor(coordinate / TILE) * TILE;
}
