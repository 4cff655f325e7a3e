import { differenceBetween, snapshot } from '../../support/snapshot.js';
import { addBallast, start } from '../ways-in.js';

// A large state is scanned and restored with no look at the keys that `for...in` does not show.

const MARK = Symbol('mark');
const hide = (object, value) => Object.defineProperty(object, 'mark', { value, configurable: true, writable: true });
const createState = () => ({ n: 0, unit: { id: 1 }, list: Array.from({ length: 200 }, () => ({})) });

describe.each([
  ['a symbol key', (game, value) => (game.unit[MARK] = value), (game) => delete game.unit[MARK]],
  ['a non-enumerable key', (game, value) => hide(game.unit, value), (game) => delete game.unit.mark],
  ["an array's named key", (game, value) => (game.list.mark = value), (game) => delete game.list.mark],
])('%s in a large state', (_, set, remove) => {
  test.each([
    ['is gone', remove],
    ['has a later value', (game) => set(game, 2)],
  ])('%s after why, as it was before', (_, change) => {
    const { rewind, game, frame } = start('track', createState(), { size: 'large' });
    frame(() => set(game, ++game.n));
    frame(() => change(game));
    const before = snapshot(game);
    expect(rewind.why('game.n')?.stack).toContain('hidden-keys.test');
    expect(differenceBetween(before, snapshot(game))).toBeUndefined();
  });

  test('is taken away again after a seek to a small frame that has it', () => {
    const state = createState();
    set(state, 1);
    const { rewind, game, frame } = start('track', state);
    remove(game);
    rewind.pause();
    rewind.resume();
    addBallast(rewind);
    frame();
    const last = snapshot(game);
    rewind.seek(0);
    rewind.seek(1);
    expect(differenceBetween(last, snapshot(game))).toBeUndefined();
  });
});

test('an empty array that is used as a table has each name in its own frame, behind many other arrays', () => {
  const state = { rows: Array.from({ length: 200 }, () => [1, 2, 3]), sounds: [] };
  const { rewind, game, frame } = start('track', state, { size: 'large' });
  for (const name of ['start', 'die']) frame(() => (game.sounds[name] = { name }));
  frame();
  const names = [0, 1, 2].map((at) => (rewind.seek(at), Object.keys(game.sounds)));
  expect(names).toEqual([[], ['start'], ['start', 'die']]);
});
