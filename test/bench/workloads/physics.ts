import { fraction } from './chance.js';
import type { Entity } from './workload.js';

export const DT = 1 / 60;
export const GRAVITY = 700;
export const FLOOR = 1000;
const WIDTH = 2000;
const TYPES = ['grunt', 'flyer', 'turret', 'bullet'];

export function createEntity(id: number): Entity {
  return {
    id,
    type: TYPES[id % TYPES.length],
    hp: 100,
    alive: true,
    pos: { x: fraction(id, 1) * WIDTH, y: fraction(id, 2) * 900 },
    vel: { x: fraction(id, 3) * 300 - 150, y: fraction(id, 4) * 300 - 150 },
  };
}

export function createEntities(count: number): Entity[] {
  return Array.from({ length: count }, (_: unknown, id: number): Entity => createEntity(id));
}

/**
 * The downward speed at height `y`, reversed below the floor. A slow body is kicked up again, so none comes to rest.
 * The test is in here because V8 does not inline a rare call, and would box every double that passed by one.
 */
export function rebound(y: number, speed: number): number {
  return y > FLOOR ? speed * (speed > 220 ? -0.9 : -2.7) : speed;
}

/** Mirrors a height below the floor to above it. */
export function aboveFloor(y: number): number {
  return y > FLOOR ? 2 * FLOOR - y : y;
}

export function pastWall(x: number): boolean {
  return x < 0 || x > WIDTH;
}

/** Moves a body at the given speed for one tick, bouncing it off the floor and the walls. */
export function fly({ pos, vel }: Pick<Entity, 'pos' | 'vel'>, vx: number, vy: number): void {
  const x = pos.x + vx * DT;
  const y = pos.y + vy * DT;
  if (pastWall(x)) vel.x = -vx;
  pos.x = x;
  pos.y = aboveFloor(y);
  vel.y = rebound(y, vy);
}

export function fall(entity: Entity): void {
  const { vel } = entity;
  fly(entity, vel.x, vel.y + GRAVITY * DT);
}

export function fallAll(entities: readonly Entity[]): void {
  for (let index = 0, count = entities.length; index < count; index++) fall(entities[index]);
}
