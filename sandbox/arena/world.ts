import { addEntity, createWorld, removeEntity, entityExists } from 'bitecs';

export const TICK_RATE = 30;
export const HALF_WIDTH = 30;
export const HALF_DEPTH = 20;
export const PLAYER_RADIUS = 0.8;
export const FULL_HEALTH = 100;
export const TEAMS = ['red', 'blue'];
export const NAMES = ['Ash', 'Birch', 'Cedar', 'Elm', 'Hazel', 'Oak'];

/** bitecs reuses the ids of removed entities, and the guns fire too slowly to need more. */
const ROWS = 128;

export interface Wall {
  x: number;
  y: number;
  width: number;
  depth: number;
}

export const WALLS: readonly Wall[] = [
  { x: 0, y: 0, width: 5, depth: 5 },
  ...[-1, 1].flatMap((side) => [
    { x: side * 15, y: side * 8, width: 2, depth: 11 },
    { x: side * 12, y: side * -11, width: 9, depth: 2 },
    { x: side * (HALF_WIDTH + 0.5), y: 0, width: 1, depth: HALF_DEPTH * 2 + 2 },
    { x: 0, y: side * (HALF_DEPTH + 0.5), width: HALF_WIDTH * 2, depth: 1 },
  ]),
];

/** What a player asks for in one tick. */
export interface Command {
  moveX: number;
  moveY: number;
  aim: number;
  fires: boolean;
}

export interface Components {
  Position: Record<'x' | 'y', Float32Array>;
  Velocity: Record<'x' | 'y', Float32Array>;
  Player: Record<'team' | 'health' | 'reload' | 'kills', Int16Array>;
  Shot: Record<'owner', Uint8Array>;
  Medkit: Record<'heals', Uint8Array>;
}

export interface Arena {
  components: Components;
  /** By entity, the commands that have arrived and wait for their tick. */
  buffers: Record<number, Command[]>;
}

export function createArena(): Arena {
  const floats = (): Float32Array => new Float32Array(ROWS);
  const shorts = (): Int16Array => new Int16Array(ROWS);
  const components = {
    Position: { x: floats(), y: floats() },
    Velocity: { x: floats(), y: floats() },
    Player: { team: shorts(), health: shorts(), reload: shorts(), kills: shorts() },
    Shot: { owner: new Uint8Array(ROWS) },
    Medkit: { heals: new Uint8Array(ROWS) },
  };
  return createWorld<Arena>({ components, buffers: {} });
}

/** Undefined while every row is taken. */
export function spawn(arena: Arena, x: number, y: number, ...components: object[]): number | undefined {
  const { Position } = arena.components;
  const entity = addEntity(arena, Position, ...components);
  if (entity >= ROWS) return void removeEntity(arena, entity);
  Position.x[entity] = x;
  Position.y[entity] = y;
  return entity;
}

export function despawn(arena: Arena, entity: number): void {
  if (!entityExists(arena, entity)) return;
  removeEntity(arena, entity);
  delete arena.buffers[entity];
  for (const store of Object.values(arena.components) as Record<string, Float32Array>[])
    for (const column of Object.values(store)) column[entity] = 0;
}

export function isInWall(x: number, y: number, radius: number): boolean {
  return WALLS.some(
    (wall) => Math.abs(x - wall.x) < wall.width / 2 + radius && Math.abs(y - wall.y) < wall.depth / 2 + radius,
  );
}

export function nameOf(entity: number): string {
  return NAMES[entity - 1] ?? `Guest ${entity}`;
}
