import { createRewind } from 'tickback';
import { createBot } from '../../sandbox/platformer/game/bot.js';
import { BUGS, parseBugs } from '../../sandbox/platformer/game/bugs.js';
import { createPlatformer, names } from '../../sandbox/platformer/game/index.js';
import { placesOf, TILE, tileAtPoint } from '../../sandbox/platformer/game/level.js';
import { keysThatReach, playSteps } from '../../sandbox/platformer/game/scripts.js';
import { Slime } from '../../sandbox/platformer/game/state.js';

function start(bugs = []) {
  const rewind = createRewind({ seed: 1, names });
  const { game, tick } = createPlatformer(rewind, { bugs });
  /** Plays the keys, and returns what `read` saw after each tick. */
  const play = (allKeys, read = () => undefined) => allKeys.map((keys) => (tick(keys), read()));
  return { rewind, game, tick, play };
}

/** Accessors are not own fields, so they are read by name. */
function snapshot({ player, world, pickups, weather, score }) {
  const { gems, kills, deaths, wonAt } = score;
  return JSON.stringify([player, player.hp, world, pickups, weather, gems, kills, deaths, wonAt]);
}

const isInGround = ({ player }) => tileAtPoint(player.pos.x, player.pos.y - 1) === '#';

describe('controls', () => {
  function jumpHeight(heldTicks) {
    const { game, play } = start();
    const floor = game.player.pos.y;
    return floor - Math.min(...play(playSteps([[heldTicks, 'jump'], [40]]), () => game.player.pos.y));
  }

  test('a held jump clears three tiles, and a tap less than two', () => {
    expect(jumpHeight(30)).toBeGreaterThan(3 * TILE);
    expect(jumpHeight(2)).toBeLessThan(2 * TILE);
  });

  test.each([
    [4, true],
    [12, false],
  ])('%i ticks after running off an edge, whether a jump works is %s', (ticks, works) => {
    const { game, play } = start();
    Object.assign(game.player.pos, placesOf('=')[0]);
    while (game.player.grounded) play(playSteps([[1, 'left']]));
    play(playSteps([[ticks - 1], [1, 'jump']]));
    expect(game.player.vel.y < 0).toBe(works);
  });

  test('a dash kills the slime that would hurt a runner, and its nest hatches another', () => {
    const runner = start();
    runner.play(playSteps([[80, 'right']]));
    expect([runner.game.player.hp, runner.game.score.kills]).toEqual([2, 0]);

    const { game, play } = start();
    play(
      playSteps([
        [52, 'right'],
        [12, 'right', 'dash'],
      ]),
    );
    expect([game.player.hp, game.score.kills]).toEqual([3, 1]);
    expect(game.world.enemies).toHaveLength(game.world.nests.length - 1);
    play(playSteps([[60, 'left'], [600]]));
    expect(game.world.enemies).toHaveLength(game.world.nests.length);
  });
});

describe('planted bugs', () => {
  const symptoms = {
    floor: (game, play, keys) => play(keys, () => isInGround(game)).includes(true),
    nan: (game, play, keys) => play(keys, () => game.player.pos.x).includes(NaN),
    flicker: (game, play, keys) =>
      play(keys, () => game.world.enemies.find((enemy) => enemy instanceof Slime).state)
        .join(' ')
        .includes('chase return chase return chase return'),
  };

  test.each(BUGS)('%s shows with its own switch on, and only then', (bug) => {
    const shows = (bugs) => {
      const { game, play } = start(bugs);
      return symptoms[bug](game, play, keysThatReach(bug));
    };
    expect(shows([bug])).toBe(true);
    expect(shows([...BUGS])).toBe(true);
    expect(shows(BUGS.filter((other) => other !== bug))).toBe(false);
  });

  test('the switch takes a list or all, and refuses other names', () => {
    expect([parseBugs(''), parseBugs('nan, floor'), parseBugs('all')]).toEqual([[], ['nan', 'floor'], BUGS]);
    expect(() => parseBugs('flor')).toThrow('Choose from floor, nan, flicker');
  });
});

describe('two minutes of random keys', () => {
  const TICKS = 7200;
  let run, keys, snapshots, everInGround;

  beforeEach(() => {
    run = start();
    const bot = createBot(3);
    keys = Array.from({ length: TICKS }, () => ({ ...bot() }));
    everInGround = false;
    const read = () => ((everInGround ||= isInGround(run.game)), snapshot(run.game));
    snapshots = [read(), ...run.play(keys, read)];
  });

  test('meet gems, enemies and death, and no bug', () => {
    const { gems, kills, deaths } = run.game.score;
    expect(Math.min(gems, kills, deaths)).toBeGreaterThan(0);
    expect(everInGround).toBe(false);
    expect(run.rewind.history.find('player.pos.x is NaN')).toBeUndefined();
  });

  test('restore to any frame', () => {
    for (let i = 0; i < 300; i++) {
      const frame = (i * 2731) % (TICKS + 1);
      run.rewind.seek(frame);
      expect(snapshot(run.game)).toBe(snapshots[frame]);
    }
  });

  test('run on from the past as they did the first time', () => {
    run.rewind.seek(1000);
    run.rewind.resume();
    const again = run.play(keys.slice(1000), () => snapshot(run.game));
    expect(again.findIndex((state, i) => state !== snapshots[1001 + i])).toBe(-1);
  });
});
