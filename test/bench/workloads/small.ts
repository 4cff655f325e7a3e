import { DT, FLOOR, GRAVITY, aboveFloor, createEntities, fallAll, pastWall, rebound } from './physics.js';
import type { Entity, Vector, Workload } from './workload.js';

export interface Player extends Vector {
  vx: number;
  vy: number;
  hp: number;
  onGround: boolean;
  dashTimer: number;
  dashCharges: number;
  invTimer: number;
  coyote: number;
  aim: number;
  anim: string;
}

export interface Platformer {
  entities: Entity[];
  player: Player;
  camera: Vector;
}

function createPlayer(): Player {
  return {
    x: 100.5,
    y: 200.5,
    vx: 120.3,
    vy: -50.1,
    hp: 3,
    onGround: false,
    dashTimer: 0.5,
    dashCharges: 2,
    invTimer: 1.5,
    coyote: 0.1,
    aim: 0,
    anim: 'fall',
  };
}

function movePlayer(player: Player, tick: number): void {
  const falling = player.vy + GRAVITY * DT;
  const x = player.x + player.vx * DT;
  const y = player.y + falling * DT;
  const landed = y > FLOOR;
  const vy = rebound(y, falling);
  if (pastWall(x)) player.vx = -player.vx;
  player.x = x;
  player.y = aboveFloor(y);
  player.vy = vy;
  player.onGround = landed;
  player.anim = vy < 0 ? 'jump' : 'fall';
  player.dashTimer = player.dashTimer > 0 ? player.dashTimer - DT : 0.5;
  player.invTimer = player.invTimer > 0 ? player.invTimer - DT : 1.5;
  player.coyote = landed ? 0.1 : player.coyote - DT;
  player.aim = (tick >> 5) % 8;
  player.hp = 1 + ((tick >> 8) % 3);
  player.dashCharges = (tick >> 7) % 4;
}

function platformer(name: string, count: number): Workload<Platformer> {
  return {
    name,
    kind: 'entities',
    ticks: 24_000,
    batch: 100,
    create: (): Platformer => ({ entities: createEntities(count), player: createPlayer(), camera: { x: 0.5, y: 0.5 } }),
    step({ entities, player, camera }: Platformer, tick: number): void {
      fallAll(entities);
      movePlayer(player, tick);
      camera.x += (player.x - camera.x) * 0.1;
      camera.y += (player.y - camera.y) * 0.1;
    },
  };
}

export const small = platformer('small', 10);
export const small50 = platformer('small-50', 50);
