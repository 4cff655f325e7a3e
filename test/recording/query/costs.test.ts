import { createRewind } from 'tickback';
import { seededRandom } from '../../../sandbox/seeded-random.js';
import { start } from '../../capture/ways-in.js';

test('costs names the costliest path first, with * for the members of a collection', () => {
  const random = seededRandom(1);
  const sparks = Array.from({ length: 100 }, () => ({ x: 0, size: 1 }));
  const { history, game, frame } = start('track', { time: 0, sparks });
  for (let tick = 0; tick < 300; tick++) frame(() => sparks.forEach((spark) => (spark.x = random() / ++game.time)));
  const costs = history.costs();
  expect(costs[0].path).toBe('game.sparks.*.x');
  expect(costs[0].bytes).toBeGreaterThan(history.bytes / 2);
  expect(costs[0].bytes).toBeLessThan(history.bytes);
  expect(costs).toEqual([...costs].sort((a, b) => b.bytes - a.bytes));
});

test('costs names a large value that never changes', () => {
  const { history, idle } = start('track', { level: { tiles: new Uint8Array(1e6).fill(1) } });
  idle(10);
  expect(history.costs()[0].path).toMatch(/^game\.level\.tiles/);
});

test('an empty history costs nothing', () => {
  expect(createRewind().history.costs()).toEqual([]);
});

test('coverage says what each root reached and what it could not enter', () => {
  class Purse {
    #coins = 0;
    count() {
      return this.#coins;
    }
  }
  const rewind = createRewind();
  const texture = {};
  const state = {
    onHit() {},
    cache: new WeakMap(),
    texture,
    purse: new Purse(),
    get speed() {
      return 1;
    },
  };
  rewind.track('game', state, { opaque: (value) => value === texture });
  rewind.track('other', { state, list: [{}] });
  rewind.record();
  const [game, other] = rewind.history.coverage();
  expect(Object.fromEntries(game.notEntered.map(({ path, reason }) => [path, reason]))).toEqual({
    'game.onHit': 'function',
    'game.cache': 'host',
    'game.texture': 'opaque',
    'game.purse': 'private',
    'game.speed': 'getter',
  });
  expect([game.objects, other]).toEqual([2, { root: 'other', objects: 3, bytes: expect.any(Number), notEntered: [] }]);
});
