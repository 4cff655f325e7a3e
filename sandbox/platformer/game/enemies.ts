import { isFloor } from './collision.js';
import { tileAtPoint } from './level.js';
import { approach, DT, isNear } from './math.js';
import { Bat, Slime, type Enemy, type Game } from './state.js';
import { addBurst } from './surroundings.js';

/** Enemies farther than this from the player are out of view, and wait. */
const AWAKE_RANGE = 900;
const RESPAWN_TICKS = 300;
const SLIME_SPEED = { patrol: 45, chase: 120, return: 120 };
const PATROL_RANGE = 48;
const SIGHT = { across: 170, up: 70 };
/** A slime chases no farther than this from its nest. */
const LEASH = 112;
const SULK_TICKS = 45;
const BAT_SPEED = 70;

export function updateEnemies(game: Game): void {
  hatch(game);
  for (const enemy of game.world.enemies) {
    if (!isNear(enemy.pos, game.player.pos, AWAKE_RANGE, Infinity)) continue;
    if (enemy instanceof Slime) crawl(game, enemy);
    if (enemy instanceof Bat) flutter(game, enemy);
  }
}

export function killEnemy(game: Game, enemy: Enemy): void {
  const { enemies, nests, time } = game.world;
  enemies.splice(enemies.indexOf(enemy), 1);
  const nest = nests.find(({ x, y }) => x === enemy.home.x && y === enemy.home.y);
  if (nest) nest.hatchAt = time + RESPAWN_TICKS + Math.floor(game.random() * RESPAWN_TICKS);
  game.score.kills++;
  addBurst(game, enemy instanceof Slime ? 'slime' : 'bat', enemy.pos);
}

function hatch(game: Game): void {
  const { enemies, nests, time } = game.world;
  for (const nest of nests) {
    if (nest.hatchAt === null || time < nest.hatchAt || isNear(nest, game.player.pos, 80, 80)) continue;
    const Kind = nest.kind === 'slime' ? Slime : Bat;
    enemies.push(new Kind({ x: nest.x, y: nest.y }, time));
    nest.hatchAt = null;
    addBurst(game, nest.kind, nest);
  }
}

function crawl(game: Game, slime: Slime): void {
  think(game, slime);
  const { pos, home, state } = slime;
  const speed = SLIME_SPEED[state] * DT;
  if (state === 'patrol') {
    if (Math.abs(pos.x - home.x) > PATROL_RANGE) slime.facing = Math.sign(home.x - pos.x);
    pos.x += slime.facing * speed;
  } else {
    const goal = state === 'chase' ? game.player.pos.x : home.x;
    slime.facing = goal < pos.x ? -1 : 1;
    pos.x = approach(pos.x, goal, speed);
  }
}

function think({ player, world, bugs, draw }: Game, slime: Slime): void {
  const { pos, home } = slime;
  const seesPlayer = isNear(pos, player.pos, SIGHT.across, SIGHT.up);
  draw('slime sight', { type: 'box', at: pos, size: [SIGHT.across * 2, SIGHT.up * 2], label: slime.state });
  if (seesPlayer) draw('slime sight', { type: 'ray', from: pos, to: player.pos, color: '#ff7480' });
  if (slime.state === 'chase') {
    if (seesPlayer && canGoOn(slime)) return;
    slime.state = 'return';
    slime.gaveUpAt = world.time;
  } else if (seesPlayer && (slime.state === 'patrol' || bugs.has('flicker'))) {
    slime.state = 'chase';
  } else if (slime.state === 'return' && pos.x === home.x && world.time - slime.gaveUpAt > SULK_TICKS) {
    slime.state = 'patrol';
  }
}

function canGoOn({ pos, home, facing }: Slime): boolean {
  const ahead = pos.x + facing * 16;
  return Math.abs(pos.x - home.x) < LEASH && isFloor(ahead, pos.y) && tileAtPoint(ahead, pos.y - 1) !== 'J';
}

function flutter(game: Game, bat: Bat): void {
  const { pos, target, home } = bat;
  const [dx, dy] = [target.x - pos.x, target.y - pos.y];
  const distance = Math.sqrt(dx * dx + dy * dy);
  if (distance < 4) {
    target.x = home.x + Math.round((game.random() - 0.5) * 200 + game.weather.wind.value);
    target.y = home.y + Math.round((game.random() - 0.5) * 90);
    return;
  }
  bat.facing = dx < 0 ? -1 : 1;
  pos.x += (dx / distance) * BAT_SPEED * DT;
  pos.y += (dy / distance) * BAT_SPEED * DT;
}
