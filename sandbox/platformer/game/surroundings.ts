import { LEVEL_HEIGHT, LEVEL_WIDTH } from './level.js';
import { approach, clamp, DT, type Point } from './math.js';
import type { Burst, Game, Player } from './state.js';

export const VIEW = { width: 800, height: 450 };
export const BURST_TICKS = 36;

const MAX_WIND = 60;
const GUST_TICKS = 240;

/** Moves the air, the camera and the particles on by a tick. */
export function updateSurroundings(game: Game): void {
  const { time, bursts, camera } = game.world;
  const { wind, gust, drift } = game.weather;
  if (time % GUST_TICKS === 1) gust.value = Math.round((game.random() * 2 - 1) * MAX_WIND);
  wind.value = approach(wind.value, gust.value, 1);
  drift.value += wind.value * DT;

  const target = cameraTarget(game.player);
  camera.x = ease(camera.x, target.x);
  camera.y = ease(camera.y, target.y);

  while (bursts.length > 0 && time - bursts[0].bornAt >= BURST_TICKS) bursts.shift();
}

export function addBurst(game: Game, kind: Burst['kind'], { x, y }: Point): void {
  game.world.bursts.push({ kind, x, y, bornAt: game.world.time, seed: Math.floor(game.random() * 1000) });
}

/** A little ahead of the player, and never past the level's sides or bottom. */
export function cameraTarget({ pos, facing }: Player): Point {
  return {
    x: clamp(pos.x + facing * 50, VIEW.width / 2, LEVEL_WIDTH - VIEW.width / 2),
    y: Math.min(pos.y - 20, LEVEL_HEIGHT - VIEW.height / 2),
  };
}

/** The least step lets the camera arrive, where a share of the distance alone would creep for ever. */
function ease(value: number, target: number): number {
  return approach(value, target, Math.abs(target - value) * 0.08 + 0.05);
}
