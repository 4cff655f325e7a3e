import { killEnemy } from './enemies.js';
import { LEVEL_HEIGHT, placesOf } from './level.js';
import { isNear } from './math.js';
import { isDashing, launch } from './player.js';
import { LONG_AGO, MAX_HP, type Game } from './state.js';
import { addBurst } from './surroundings.js';

const SPRING_SPEED = 1140;
const STOMP_SPEED = 560;
/** A new enemy is harmless while it grows. */
export const HATCH_TICKS = 20;
/** After a hit, the player cannot be hurt for this long. */
export const SAFE_TICKS = 80;

const SPRINGS = placesOf('J');
const SPIKES = placesOf('^');
const LANTERNS = placesOf('L');

/** Acts on whatever the player has run into. */
export function touchThings(game: Game): void {
  touchPickups(game);
  touchEnemies(game);
  touchLevel(game);
  if (game.player.hp <= 0 || game.player.pos.y > LEVEL_HEIGHT + 200) respawn(game);
}

function touchPickups(game: Game): void {
  const { player, pickups, score } = game;
  for (const pickup of pickups) {
    if (pickup.taken || !isNear(pickup, player.pos, 22, 28)) continue;
    if (pickup.kind === 'heart' && player.hp === MAX_HP) continue;
    pickup.taken = true;
    addBurst(game, pickup.kind, pickup);
    if (pickup.kind === 'heart') player.hp++;
    else score.gems++;
    if (pickups.every(({ kind, taken }) => taken || kind !== 'gem')) score.wonAt ??= game.world.time;
  }
}

function touchEnemies(game: Game): void {
  const { player, world } = game;
  const enemy = world.enemies.find(
    ({ pos, bornAt }) => isNear(pos, player.pos, 21, 23) && world.time - bornAt > HATCH_TICKS,
  );
  if (!enemy) return;
  if (isDashing(player, world.time)) {
    killEnemy(game, enemy);
  } else if (player.vel.y > 0 && player.pos.y < enemy.pos.y) {
    killEnemy(game, enemy);
    launch(player, STOMP_SPEED);
  } else {
    hurt(game, player.pos.x < enemy.pos.x ? -1 : 1);
  }
}

function touchLevel(game: Game): void {
  const { player } = game;
  if (player.vel.y >= 0 && SPRINGS.some((spring) => isNear(spring, player.pos, 20, 12))) {
    player.dashedAt = LONG_AGO;
    launch(player, SPRING_SPEED);
    addBurst(game, 'spark', player.pos);
  }
  if (SPIKES.some((spikes) => isNear(spikes, player.pos, 18, 12))) hurt(game, -player.facing);

  const lantern = LANTERNS.find((place) => isNear(place, player.pos, 24, 120));
  if (lantern && lantern.x !== player.checkpoint.x) {
    Object.assign(player.checkpoint, lantern);
    addBurst(game, 'spark', { x: lantern.x, y: lantern.y - 30 });
  }
}

function hurt(game: Game, away: number): void {
  const { player, world } = game;
  if (world.time - player.hurtAt < SAFE_TICKS) return;
  player.hp--;
  player.hurtAt = world.time;
  player.dashedAt = LONG_AGO;
  player.vel.x = away * 320;
  launch(player, 460);
  addBurst(game, 'hurt', player.pos);
}

function respawn(game: Game): void {
  const { player } = game;
  Object.assign(player.pos, player.checkpoint);
  player.vel.x = player.vel.y = 0;
  player.hp = MAX_HP;
  game.score.deaths++;
  addBurst(game, 'spark', player.pos);
}
