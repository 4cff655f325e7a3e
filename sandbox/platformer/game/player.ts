import { moveThroughLevel, probesOf } from './collision.js';
import { approach, DT } from './math.js';
import { LONG_AGO, type Game, type Keys, type Player } from './state.js';
import { addBurst } from './surroundings.js';

const RUN_SPEED = 260;
const GROUND_ACCELERATION = 2600;
const AIR_ACCELERATION = 1700;
const JUMP_SPEED = 700;
/** How much heavier the player gets on letting go of the jump key on the way up. */
const SHORT_HOP_GRAVITY = 3;
const MAX_FALL_SPEED = 820;
/** A jump still counts this long after running off an edge. */
const COYOTE_TICKS = 6;
/** A jump pressed this long before landing is remembered. */
const JUMP_BUFFER_TICKS = 7;
const DASH_SPEED = 680;
const DASH_TICKS = 10;
const DASH_COOLDOWN_TICKS = 28;

export function isDashing(player: Player, time: number): boolean {
  return time - player.dashedAt < DASH_TICKS;
}

export function updatePlayer(game: Game, keys: Keys): void {
  const { player, world } = game;
  const direction = Number(keys.right) - Number(keys.left);
  if (direction !== 0 && !isDashing(player, world.time)) player.facing = direction;
  if (keys.jump && !player.held.jump) player.jumpPressedAt = world.time;
  if (keys.dash && !player.held.dash) dash(game);
  player.held.jump = keys.jump;
  player.held.dash = keys.dash;

  if (isDashing(player, world.time)) {
    if (world.time % 2 === 0) addBurst(game, 'dash', player.pos);
  } else {
    run(game, direction);
    jump(game);
    fall(game);
  }
  move(game);
}

function dash(game: Game): void {
  const { player, world } = game;
  if (!player.canDash || world.time - player.dashedAt < DASH_COOLDOWN_TICKS) return;
  const heading = game.bugs.has('nan') ? player.vel.x / Math.abs(player.vel.x) : player.facing;
  player.vel.x = heading * DASH_SPEED;
  player.vel.y = 0;
  player.dashedAt = world.time;
  player.canDash = false;
}

function run({ player, weather }: Game, direction: number): void {
  const wanted = direction * RUN_SPEED + (player.grounded ? 0 : weather.wind.value);
  const acceleration = player.grounded ? GROUND_ACCELERATION : AIR_ACCELERATION;
  // Speed left over from a dash wears off sooner, or the player would skid past every ledge.
  const drag = Math.abs(player.vel.x) > RUN_SPEED * 1.3 ? 3 : 1;
  player.vel.x = approach(player.vel.x, wanted, acceleration * drag * DT);
}

function jump(game: Game): void {
  const { player, world } = game;
  const wanted = world.time - player.jumpPressedAt <= JUMP_BUFFER_TICKS;
  const able = player.grounded || world.time - player.leftGroundAt <= COYOTE_TICKS;
  if (!wanted || !able) return;
  launch(player, JUMP_SPEED);
  player.jumping = true;
  addBurst(game, 'dust', player.pos);
}

/** Throws the player upwards, with the dash ready again and no jump left to take in mid-air. */
export function launch(player: Player, speed: number): void {
  player.vel.y = -speed;
  player.grounded = player.jumping = false;
  player.jumpPressedAt = player.leftGroundAt = LONG_AGO;
  player.canDash = true;
}

function fall({ player, weather, bugs }: Game): void {
  if (player.vel.y >= 0) player.jumping = false;
  const weight = player.jumping && !player.held.jump ? SHORT_HOP_GRAVITY : 1;
  const speed = player.vel.y + weather.gravity.value * weight * DT;
  player.vel.y = bugs.has('floor') ? speed : Math.min(speed, MAX_FALL_SPEED);
}

function move(game: Game): void {
  const { player, world } = game;
  const grounded = moveThroughLevel(player.pos, player.vel);
  game.draw('player probes', () => probesOf(player.pos, player.vel));
  if (grounded && !player.grounded) {
    player.landedAt = world.time;
    addBurst(game, 'dust', player.pos);
  }
  if (!grounded && player.grounded) player.leftGroundAt = world.time;
  if (grounded) player.canDash = true;
  player.grounded = grounded;
}
