import { tracked, type Rewind } from 'tickback';
import type { Bug } from './bugs.js';
import { updateEnemies } from './enemies.js';
import { placesOf } from './level.js';
import { touchThings } from './contacts.js';
import { updatePlayer } from './player.js';
import { Bat, Player, Score, Slime, type Game, type Keys, type Nest, type Pickup } from './state.js';
import { cameraTarget, updateSurroundings } from './surroundings.js';

/** For `createRewind({ names })`, so that a saved run loads in another process. */
export const names = { Player, Slime, Bat, Score };

export interface Platformer {
  game: Game;
  /** Runs one tick, unless the rewind is paused. */
  tick(keys: Keys): void;
}

/** Builds the game on a rewind. It needs no DOM. */
export function createPlatformer(rewind: Rewind, { bugs = [] }: { bugs?: readonly Bug[] } = {}): Platformer {
  const player = new Player();
  const nests = [...nestsOf('slime', 's'), ...nestsOf('bat', 'b')];
  const weather = { gravity: tracked(2000), wind: tracked(0), gust: tracked(0), drift: tracked(0) };

  const game: Game = {
    // What is always on the move is simply compared each tick.
    player: rewind.track('player', player),
    world: rewind.track('world', { time: 0, enemies: [], nests, bursts: [], camera: cameraTarget(player) }),
    // Pickups lie still, so behind a proxy they cost nothing until one is taken.
    pickups: rewind.proxy('pickups', [...pickupsOf('gem', '*'), ...pickupsOf('heart', '+')]),
    // Tracked fields report their own writes.
    weather: rewind.track('weather', weather, { trackedOnly: true }),
    score: rewind.track('score', new Score(), { trackedOnly: true }),
    bugs: new Set(bugs),
    random: () => rewind.random(),
    draw: rewind.draw,
  };

  return { game, tick: rewind.loop((keys: Keys) => update(game, keys)) };
}

function update(game: Game, keys: Keys): void {
  game.world.time++;
  updatePlayer(game, keys);
  updateEnemies(game);
  touchThings(game);
  updateSurroundings(game);
}

function nestsOf(kind: Nest['kind'], tile: string): Nest[] {
  return placesOf(tile).map((place) => ({ kind, ...place, hatchAt: 0 }));
}

function pickupsOf(kind: Pickup['kind'], tile: string): Pickup[] {
  return placesOf(tile).map((place) => ({ kind, ...place, taken: false }));
}
