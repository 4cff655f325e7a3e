import { readRecording } from 'tickback';
import { explore, shrink } from 'tickback/node';
import { createBot } from '../../sandbox/platformer/game/bot.js';
import { createPlatformer, names } from '../../sandbox/platformer/game/index.js';
import { playSteps } from '../../sandbox/platformer/game/scripts.js';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { gameOf, held, recordingOf } from './games.js';
import { createMaze, MOVES, shortestWay } from './maze.js';

const LONG = { seconds: 250, timeout: 60 };
const TWO_SECONDS = playSteps([[40, 'right'], [20, 'right', 'jump'], [30, 'left'], [30]]);

function platformer(bug, keys, options = {}) {
  const build = (rewind) => createPlatformer(rewind, { bugs: [bug] }).tick;
  return [recordingOf(build, keys, { names, ...options }), { game: gameOf(build, { names }), ...LONG }];
}

test("two seconds of play lead to the sandbox's NaN", async () => {
  const [recording, options] = platformer('nan', TWO_SECONDS);
  const { findings } = await explore(recording, { ...options, maxFailures: 1 });
  expect(findings).toMatchObject([{ message: 'player.pos.x becomes NaN' }]);
});

test("two seconds of play lead through the sandbox's floor", async () => {
  const [recording, options] = platformer('floor', TWO_SECONDS);
  const { findings } = await explore(recording, { ...options, until: 'player.pos.y > 600' });
  expect(readRecording(findings[0].recording).get('player.pos.y')).toBeGreaterThan(600);
});

test('ten minutes that end in a NaN shrink to one press', async () => {
  const bot = createBot(1);
  const keys = Array.from({ length: 35_900 }, () => ({ ...bot(), dash: false }));
  const [recording, options] = platformer('nan', [...keys, ...playSteps([[99], [1, 'dash']])], { maxFrames: 40_000 });
  expect(await shrink(recording, options)).toMatchObject({ framesBefore: 36_000, frames: 1, steps: ['press dash'] });
});

describe('a maze with a key and a door', () => {
  const game = () => createMaze().rewind;

  test('is not solved by random keys', () => {
    const { maze, tick } = createMaze({ enabled: false });
    const random = seededRandom(1);
    const moves = Object.keys(MOVES).map((name) => held(1, name)[0]);
    for (let run = 0; run < 200; run++) {
      Object.assign(maze, { player: { x: 1, y: 1 }, hasKey: false });
      for (let index = 0; index < 2000; index++) tick(moves[Math.floor(random() * 4)]);
    }
    expect(maze.won).toBe(false);
  });

  test('is solved with no hint, and the way shrinks to 1.25 times the shortest', async () => {
    const { rewind, tick } = createMaze();
    for (const keys of [...held(2, 'right'), ...held(2, 'left')]) tick(keys);
    const { findings, spread } = await explore(rewind.save(), { game, until: 'maze.won', ...LONG });
    expect(spread).toEqual(['maze.player.x', 'maze.player.y', 'maze.hasKey']);
    const { frames } = await shrink(findings[0].recording, { game, until: 'maze.won', ...LONG });
    expect(frames).toBeLessThanOrEqual(shortestWay() * 1.25);
  });
});
