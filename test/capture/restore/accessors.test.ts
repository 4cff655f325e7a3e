import { createRewind } from 'tickback';
import { SIZES, start, WAYS_AND_SIZES } from '../ways-in.js';

/** Each has a value at `key`, and enough others like it for generated code. */
const OWNERS = {
  'an object in a crowd': { key: 'hp', create: () => Array.from({ length: 300 }, (_, hp) => ({ hp })) },
  'a lone object': { key: 'hp', create: () => [{ hp: 0 }] },
  'a table': { key: '7', create: () => [{ 7: 0, 9: 0 }] },
  'an array of numbers': { key: '0', create: () => [[0, 1]] },
  'an array of objects': { key: '0', create: () => [[{}, {}]] },
};

describe.each(WAYS_AND_SIZES)('under %s, in a %s state', (way, size) => {
  describe.each(Object.keys(OWNERS))('a value of %s that is redefined', (name) => {
    test.each([
      ['before the pause', ['get', 'set'], false],
      ['before the pause', ['set'], false],
      ['during the pause', ['get', 'set'], true],
    ])('%s with %s is restored, and no accessor runs', (_, parts, isPaused) => {
      const { key, create } = OWNERS[name];
      const owners = create();
      const first = owners[0][key];
      const { rewind, game, frame } = start(way, owners, { size });
      frame(() => (game[0][key] = -1));
      if (isPaused) rewind.seek(1);
      const accessor = jest.fn();
      Object.defineProperty(game[0], key, Object.fromEntries(parts.map((part) => [part, accessor])));
      rewind.seek(0);
      expect(Object.getOwnPropertyDescriptor(owners[0], key)!.value).toBe(first);
      expect(accessor).not.toHaveBeenCalled();
    });
  });
});

test.each(SIZES)('a getter at an index comes back with its frame, in a %s state', (size) => {
  const list = [1, 2];
  const get = () => 3;
  const { rewind, frame } = start('track', list, { size });
  Object.defineProperty(list, 1, { get });
  rewind.pause();
  rewind.resume();
  frame();
  rewind.seek(0);
  expect(list[1]).toBe(2);
  rewind.seek(1);
  expect(Object.getOwnPropertyDescriptor(list, 1)!.get).toBe(get);
});

test('a prototype that was set through a proxy between updates is recorded again by a replay', () => {
  class Egg {}
  class Hen {}
  const rewind = createRewind();
  const farm = rewind.proxy('farm', { bird: new Egg(), flock: [] });
  const tick = rewind.loop(() => undefined);
  class Flock extends Array {}
  tick();
  Object.setPrototypeOf(farm.bird, Hen.prototype);
  Object.setPrototypeOf(farm.flock, Flock.prototype);
  tick();
  expect(rewind.replay().ok).toBe(true);
  rewind.replay({ compare: false });
  rewind.resume();
  tick();
  rewind.seek(0);
  rewind.seek(3);
  expect([farm.bird instanceof Hen, farm.flock instanceof Flock]).toEqual([true, true]);
});
