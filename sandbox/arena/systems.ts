import { query } from 'bitecs';
import type { Rewind } from 'tickback';
import {
  type Arena,
  type Command,
  despawn,
  FULL_HEALTH,
  HALF_DEPTH,
  HALF_WIDTH,
  isInWall,
  nameOf,
  PLAYER_RADIUS,
  spawn,
  TICK_RATE,
} from './world.js';

const RUN_SPEED = 7;
const SHOT_SPEED = 24;
const SHOT_DAMAGE = 20;
const RELOAD_TICKS = 14;
const MEDKITS = 4;
/** A buffer deeper than this is only lag, so a second command is taken from it. */
const TARGET_DEPTH = 4;

/** The commands that reached the server since the last tick, by entity. */
export type Arrivals = Record<number, Command[]>;

type System = (arena: Arena, rewind: Rewind, arrivals: Arrivals) => void;

function freeSpot(rewind: Rewind): [x: number, y: number] {
  for (;;) {
    const [x, y] = [(rewind.random() * 2 - 1) * HALF_WIDTH, (rewind.random() * 2 - 1) * HALF_DEPTH];
    if (!isInWall(x, y, PLAYER_RADIUS * 2)) return [x, y];
  }
}

export function addPlayer(arena: Arena, [x, y]: [number, number]): void {
  const { Player, Velocity } = arena.components;
  const entity = spawn(arena, x, y, Player, Velocity);
  if (entity === undefined) return;
  Player.team[entity] = entity % 2;
  Player.health[entity] = FULL_HEALTH;
  arena.buffers[entity] = [];
}

export function addMedkit(arena: Arena, [x, y]: [number, number]): void {
  const entity = spawn(arena, x, y, arena.components.Medkit);
  if (entity !== undefined) arena.components.Medkit.heals[entity] = 40;
}

function obey(arena: Arena, player: number, command: Command | undefined): void {
  const { Position, Velocity, Player, Shot } = arena.components;
  Velocity.x[player] = (command?.moveX ?? 0) * RUN_SPEED;
  Velocity.y[player] = (command?.moveY ?? 0) * RUN_SPEED;
  if (Player.reload[player] > 0) Player.reload[player]--;
  if (!command?.fires || Player.reload[player] > 0) return;
  const shot = spawn(arena, Position.x[player], Position.y[player], Shot, Velocity);
  if (shot === undefined) return;
  Player.reload[player] = RELOAD_TICKS;
  Shot.owner[shot] = player;
  Velocity.x[shot] = Math.cos(command.aim) * SHOT_SPEED;
  Velocity.y[shot] = Math.sin(command.aim) * SHOT_SPEED;
}

const input: System = (arena, rewind, arrivals) => {
  for (const player of [...query(arena, [arena.components.Player])]) {
    const buffer = arena.buffers[player];
    buffer.push(...(arrivals[player] ?? []).map((command) => ({ ...command })));
    rewind.plot(`input buffer::${nameOf(player)}`, buffer.length);
    if (buffer.length > TARGET_DEPTH) buffer.shift();
    obey(arena, player, buffer.shift());
  }
};

const movement: System = (arena) => {
  const { Position, Velocity, Player, Shot } = arena.components;
  for (const player of query(arena, [Player])) {
    const [x, y] = [
      Position.x[player] + Velocity.x[player] / TICK_RATE,
      Position.y[player] + Velocity.y[player] / TICK_RATE,
    ];
    const isStuck = isInWall(Position.x[player], Position.y[player], PLAYER_RADIUS);
    if (isStuck || !isInWall(x, Position.y[player], PLAYER_RADIUS + 0.01)) Position.x[player] = x;
    if (isStuck || !isInWall(Position.x[player], y, PLAYER_RADIUS + 0.01)) Position.y[player] = y;
  }
  for (const shot of [...query(arena, [Shot])]) {
    const [x, y] = [
      (Position.x[shot] += Velocity.x[shot] / TICK_RATE),
      (Position.y[shot] += Velocity.y[shot] / TICK_RATE),
    ];
    if (isInWall(x, y, 0) || !(Math.abs(x) < HALF_WIDTH && Math.abs(y) < HALF_DEPTH)) despawn(arena, shot);
  }
};

function touching(arena: Arena, player: number, component: object): number[] {
  const { x, y } = arena.components.Position;
  const touches = (other: number): boolean =>
    Math.hypot(x[other] - x[player], y[other] - y[player]) < PLAYER_RADIUS * 1.5;
  return [...query(arena, [component])].filter(touches);
}

const combat: System = (arena, rewind) => {
  const { Position, Player, Shot } = arena.components;
  for (const player of [...query(arena, [Player])]) {
    for (const shot of touching(arena, player, Shot)) {
      const owner = Shot.owner[shot];
      if (Player.team[owner] === Player.team[player]) continue;
      despawn(arena, shot);
      if ((Player.health[player] -= SHOT_DAMAGE) > 0) continue;
      rewind.log(`${nameOf(owner)} took down ${nameOf(player)}`, { kills: ++Player.kills[owner] });
      Player.health[player] = FULL_HEALTH;
      [Position.x[player], Position.y[player]] = freeSpot(rewind);
    }
  }
};

const medkits: System = (arena, rewind) => {
  const { Player, Medkit } = arena.components;
  for (const player of [...query(arena, [Player])]) {
    for (const medkit of touching(arena, player, Medkit)) {
      Player.health[player] = Math.min(FULL_HEALTH, Player.health[player] + Medkit.heals[medkit]);
      despawn(arena, medkit);
    }
  }
  if (query(arena, [Medkit]).length < MEDKITS) addMedkit(arena, freeSpot(rewind));
};

export const SYSTEMS: Readonly<Record<string, System>> = { input, movement, combat, medkits };
