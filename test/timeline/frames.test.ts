import { createRewind, readRecording } from 'tickback';
import { internalsOf } from '../../lib/rewind/internals.js';
import { expectRefusal } from '../base/refusals.js';
import { DRIVERS, startCounter } from './counter.js';

test('the first record is frame 0', () => {
  const rewind = createRewind();
  rewind.track('game', {});
  expect([rewind.frame, rewind.history.series('game'), rewind.history.bytes]).toEqual([-1, [], 0]);
  rewind.record();
  expect([rewind.frame, rewind.history.first, rewind.history.last]).toEqual([0, 0, 0]);
});

test('the first call of a looped function also stores the state before it', () => {
  const { history, run } = startCounter('loop');
  run(1);
  expect(history.series('game.n')).toEqual([0, 1]);
});

test('a looped function forwards this, its arguments and its result, and gives undefined in a pause', () => {
  const rewind = createRewind();
  const keys = {};
  const scene = {
    update: rewind.loop(function (this: unknown, given: object) {
      return [this === scene, given === keys];
    }),
  };
  expect(scene.update(keys)).toEqual([true, true]);
  rewind.pause();
  expect(scene.update(keys)).toBeUndefined();
});

test('a second loop replaces the update, for the first looped function too', () => {
  const { rewind, game, run } = startCounter('loop');
  run(1);
  rewind.loop(() => (game.n += 10));
  expect(run(2)).toEqual([11, 21]);
});

describe.each(DRIVERS)('afterUpdate, with %s,', (driver) => {
  test('runs after each live update and before its frame is stored, until it is removed', () => {
    const { rewind, history, game, run } = startCounter(driver);
    const remove = rewind.afterUpdate(() => (game.note += game.n));
    run(2);
    rewind.pause();
    run(2);
    rewind.resume();
    remove();
    run(1);
    expect(history.series('game.note')).toEqual(['', '1', '12', '12']);
  });

  test('passes its error on, with the frame stored and the other hooks run', () => {
    const { rewind, history, game, run } = startCounter(driver);
    rewind.afterUpdate(() => {
      throw new Error('Oops');
    });
    rewind.afterUpdate(() => (game.note = 'ran'));
    expect(() => run(1)).toThrow('Oops');
    expect(history.get('game', 1)).toEqual({ n: 1, note: 'ran' });
  });
});

test.each(DRIVERS)('after dispose the game goes on unrecorded, with %s', (driver) => {
  const { rewind, history, run } = startCounter(driver);
  run(3);
  rewind.seek(1);
  rewind.dispose();
  rewind.dispose();
  expect([run(2), rewind.paused, history.bytes]).toEqual([[2, 3], false, 0]);
  expectRefusal(() => rewind.seek(0), 'DISPOSED');
});

test('two rewinds do not disturb each other', () => {
  const [first, second] = [startCounter('loop', { seed: 1 }), startCounter('loop', { seed: 1 })];
  first.run(5);
  second.run(3);
  first.rewind.seek(1);
  expect([second.run(1), second.rewind.paused, first.game.n]).toEqual([[4], false, 1]);
  expect(first.rewind.random()).toBe(second.rewind.random());
});

test("one rewind records what another's seek writes into a shared proxy", () => {
  const [first, second] = [createRewind(), createRewind()];
  const state = { n: 0 };
  const game = first.proxy('game', state);
  second.proxy('game', state);
  for (; game.n < 2; game.n++) [first, second].forEach((rewind) => rewind.record());
  first.seek(0);
  second.record();
  expect(second.history.series('game.n')).toEqual([0, 1, 0]);
});

test('beforeUpdate is a part of the update, so a replay runs it again', () => {
  const { rewind, history, game, run } = startCounter();
  const hook = jest.fn(() => (game.note += game.n));
  const remove = rewind.beforeUpdate(hook);
  run(2);
  expect([rewind.replay().ok, hook.mock.calls.length]).toEqual([true, 4]);
  remove();
  rewind.resume();
  run(1);
  expect(history.series('game.note')).toEqual(['', '0', '01', '01']);
});

test("what is written after beginUpdate is the update's own work, which a replay expects it to do", () => {
  const { rewind, game, run } = startCounter();
  run(1);
  rewind.beginUpdate();
  game.note = 'early';
  run(1);
  expect(rewind.replay().divergence).toEqual({ frame: 2, path: 'game.note', recorded: 'early', actual: '' });
});

test('an update can dispose of its own rewind', () => {
  const { rewind, history, game, run } = startCounter();
  rewind.afterUpdate(() => undefined);
  rewind.loop(() => ++game.n === 2 && rewind.dispose());
  expect([run(3), history.bytes]).toEqual([[1, 2, 3], 0]);
});

test('dispose removes the afterUpdate hooks', () => {
  const calls = DRIVERS.map((driver) => {
    const { rewind, run } = startCounter(driver);
    const hook = jest.fn();
    rewind.afterUpdate(hook);
    rewind.dispose();
    run(1);
    return hook.mock.calls.length;
  });
  expect(calls).toEqual([0, 0]);
});

test('a tool can number the history from a later frame', () => {
  const { rewind, history, game, run } = startCounter();
  const internals = internalsOf(rewind, 'test');
  internals.startAt(500);
  expect(rewind.frame).toBe(-1);
  run(5);
  expect([history.first, history.last, history.find('game.n == 2')]).toEqual([500, 505, 502]);
  expect(readRecording(rewind.save()).series('game.n')).toEqual([0, 1, 2, 3, 4, 5]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 5 });
  rewind.seek(503);
  expect(game.n).toBe(3);
  expect(() => internals.startAt(0)).toThrow('has frames already');
});
