import { createRewind, readRecording, TickbackError, tracked } from 'tickback';
import { seededRandom } from '../../../sandbox/seeded-random.js';
import { craftFrom, recordsOf } from '../../recording/file/craft.js';
import { errorOf } from '../../recording/file/runs.js';
import { differenceBetween, snapshot } from '../../support/snapshot.js';
import { listenToWarnings } from './games.js';

// A clock that stands still makes the file, and so each seed's mutation, the same in every run.
jest.mock('../../../lib/base/host.js', () => ({
  ...jest.requireActual('../../../lib/base/host.js'),
  realNow: () => 0,
  realDateNow: () => 0,
}));

listenToWarnings();

class Crab {
  legs = [1, 2];
}

/** It has every kind of node, a proxy and a binding by copy. */
function start() {
  const rewind = createRewind({ seed: 1, names: { Crab } });
  const game = rewind.track('game', {
    time: 0,
    crabs: [new Crab()],
    far: Object.assign([], { 4000: 1 }),
    byId: { 7: 'seven' },
    map: new Map([['a', 1n]]),
    set: new Set([1]),
    date: new Date(0),
    bytes: new Uint16Array(3),
    gold: tracked(0),
    rule: Object.freeze({ [Symbol.for('mark')]: 1 }),
    get twice() {
      return this.time * 2;
    },
  });
  const target = { self: null, inner: {} };
  const watched = rewind.proxy('watched', target);
  const bound = { value: { list: [0], bytes: Float32Array.of(1) } };
  rewind.bind(
    'bound',
    () => bound.value,
    (value) => (bound.value = value),
    { copy: true },
  );
  const tick = rewind.loop(() => {
    const time = (game.gold.value = game.far[4000] = game.bytes[0] = bound.value.list[0] = ++game.time);
    game.crabs = [...game.crabs.slice(-1), new Crab()];
    game.byId[time] = game.map.set(time, `text ${time}`);
    game.set.add(time);
    game.date.setTime(time);
    watched.self = time % 2 ? watched.inner : watched;
  });
  return { rewind, tick, look: () => snapshot(game, bound, target) };
}

test('a crafted file with valid checksums either loads, or fails with nothing changed, for seeded mutations', () => {
  const tester = start();
  for (let count = 0; count < 4; count++) tester.tick();
  const records = recordsOf(tester.rewind.save());
  const firstSeed = Number(process.env.TICKBACK_SEED ?? 1);
  const mutations = Number(process.env.MUTATIONS ?? 800);
  const faults = [];
  let refused = 0;
  let developer;
  for (let seed = firstSeed; seed < firstSeed + mutations; seed++) {
    if (!developer) (developer = start()).tick();
    const { rewind, look } = developer;
    const before = look();
    const bytes = craftFrom(records, seededRandom(seed));
    const error = errorOf(() => rewind.load(readRecording(bytes, { maxBytes: 2 ** 22 })));
    if (error) refused++;
    const hasMoved = rewind.paused || rewind.history.last !== 1 || rewind.discarded !== undefined;
    const change = hasMoved ? 'the history is replaced' : differenceBetween(before, look());
    if (error && (change || !(error instanceof TickbackError)))
      faults.push({ seed, change, error: error.stack.split('\n', 4) });
    if (change) developer = undefined;
  }
  expect(faults).toEqual([]);
  expect(refused / mutations).toBeGreaterThan(0.3);
  expect(refused / mutations).toBeLessThan(0.95);
});
