import { createRewind } from 'tickback';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { collectWarnings, expectRefusal } from '../base/refusals.js';
import { DRIVERS, startCounter } from './counter.js';

const warnings = collectWarnings();
const maxBytes = 500_000;

/** A game whose frames cannot be predicted, so that each costs over a kilobyte. */
function startNoise(options) {
  const counter = startCounter('loop', options);
  const noise = counter.rewind.track('noise', Array(200).fill(0));
  const random = seededRandom(1);
  counter.rewind.afterUpdate(() => noise.forEach((_, at) => (noise[at] = random() / 3)));
  return counter;
}

test.each([1, 2, 17, 2048, 2500])('a full history shows exactly maxFrames frames: %i', (maxFrames) => {
  const { rewind, history, game, run } = startCounter('loop', { maxFrames });
  run(maxFrames);
  const sizes = new Set(Array.from({ length: 4200 }, () => (run(1), history.last - history.first + 1)));
  expect([...sizes]).toEqual([maxFrames]);
  expectRefusal(() => rewind.seek(history.first - 1), 'FRAME_OUTSIDE_HISTORY', 'maxFrames');
  rewind.seek(history.first);
  expect(game.n).toBe(4201);
});

test('the history grows only as it fills', () => {
  const { history, run } = startCounter();
  run(10);
  expect(history.bytes).toBeLessThan(100_000);
});

test('the history stays within maxBytes, and uses most of it', () => {
  const { history, run } = startNoise({ maxBytes });
  run(1000);
  const sizes = Array.from({ length: 1000 }, () => (run(1), history.bytes));
  expect(Math.max(...sizes)).toBeLessThanOrEqual(maxBytes);
  expect(Math.min(...sizes)).toBeGreaterThan(maxBytes / 2);
});

test('discarded counts against the budget, and is evicted first', () => {
  const { rewind, history, run } = startNoise({ maxBytes });
  run(100);
  rewind.seek(10);
  rewind.resume();
  expect(rewind.discarded.last).toBe(100);
  for (let tick = 0; tick < 1000 && rewind.discarded; tick++) {
    expect(history.first).toBe(0);
    expect(history.bytes + rewind.discarded.bytes).toBeLessThanOrEqual(maxBytes);
    run(1);
  }
  expect(rewind.discarded).toBeUndefined();
});

test('a resume from the past of a full history still keeps the last frames in discarded', () => {
  const { rewind, history, run } = startNoise({ maxBytes });
  run(2000);
  rewind.seek(history.last - 30);
  rewind.resume();
  expect(rewind.discarded.get('game.n')).toBe(2000);
});

test.each(DRIVERS)('a first frame too big for maxBytes is refused, and can be mended, with %s', (driver) => {
  const rewind = createRewind({ maxBytes });
  const game = rewind.track('game', { n: 0, tiles: new Uint8Array(maxBytes) });
  const tick = driver === 'loop' ? rewind.loop(() => game.n++) : rewind.record;
  expectRefusal(tick, 'STATE_TOO_LARGE', /game\.tiles.*Raise maxBytes/);
  expect([game.n, rewind.frame]).toEqual([0, -1]);
  game.tiles = new Uint8Array(1);
  tick();
  expect(rewind.history.get('game.tiles.length', 0)).toBe(1);
});

describe.each(DRIVERS)('with %s, a state that grows too big', (driver) => {
  describe.each([
    ['a buffer', () => new Uint8Array(maxBytes)],
    ['a string', () => 'x'.repeat(maxBytes)],
    ['many objects', () => Array.from({ length: 50_000 }, () => ({}))],
  ])('by %s', (_, create) => {
    function overgrown() {
      const counter = startCounter(driver, { maxBytes });
      counter.run(3);
      counter.game.note = create() as string;
      return counter;
    }

    test('stops the recording and says so once, and the game goes on', () => {
      const { history, run } = overgrown();
      expect([run(3), history.series('game.n')]).toEqual([
        [4, 5, 6],
        [0, 1, 2, 3],
      ]);
      expect(warnings).toEqual([expect.stringContaining('game.note')]);
    });

    test('is recorded again after a resume from the past', () => {
      const { rewind, history, game, run } = overgrown();
      run(3);
      rewind.seek(2);
      rewind.resume();
      run(3);
      expect([game.note, history.series('game.n')]).toEqual(['', [0, 1, 2, 3, 4, 5]]);
    });
  });
});

test('a state of over half the budget that changes wholly each tick is still recorded within it', () => {
  const { rewind, history, game, run } = startCounter('loop', { maxBytes });
  const pixels = rewind.track('pixels', new Int32Array(maxBytes * 0.15));
  const random = seededRandom(1);
  rewind.afterUpdate(() => pixels.forEach((_, at) => (pixels[at] = random() * 2 ** 32)));
  const sizes = Array.from({ length: 8 }, () => (run(1), history.bytes));
  expect(Math.max(...sizes)).toBeLessThanOrEqual(maxBytes);
  expect([history.get('pixels.-1'), history.last, game.n, warnings]).toEqual([pixels.at(-1), 8, 8, []]);
});

test('one level can replace another, though the budget has no room for both', () => {
  const { rewind, history, run } = startCounter('loop', { maxBytes });
  const world = rewind.track('world', { tiles: new Uint8Array(maxBytes * 0.6).fill(1) });
  run(3);
  world.tiles = new Uint8Array(maxBytes * 0.6).fill(2);
  run(3);
  expect([history.last, history.get('world.tiles.0'), warnings]).toEqual([6, 2, []]);
  expect(history.bytes).toBeLessThanOrEqual(maxBytes);
});

test('a state that has shrunk makes room for frames again', () => {
  const { rewind, history, run } = startNoise({ maxBytes });
  const world = rewind.track('world', { tiles: new Uint8Array(maxBytes * 0.8).fill(1) });
  run(3);
  world.tiles = null;
  run(1000);
  expect(history.last - history.first).toBeGreaterThan(100);
});
