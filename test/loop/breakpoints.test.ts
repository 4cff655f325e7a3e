import { DRIVERS, startCounter } from '../timeline/counter.js';

describe.each(DRIVERS)('with %s', (driver) => {
  describe.each(['a condition', 'a function'])('breakWhen of %s', (form) => {
    function breakingAtThree() {
      const counter = startCounter(driver);
      const remove = counter.rewind.breakWhen(form === 'a condition' ? 'game.n >= 3' : () => counter.game.n >= 3);
      return { ...counter, remove };
    }

    test('pauses on the first frame where it holds', () => {
      const { rewind, run } = breakingAtThree();
      expect([run(5), rewind.frame, rewind.paused]).toEqual([[1, 2, 3, 3, 3], 3, true]);
    });

    test('lets the game resume while it still holds', () => {
      const { rewind, run } = breakingAtThree();
      run(3);
      rewind.resume();
      expect(run(2)).toEqual([4, 5]);
    });

    test.each([1, 2])('pauses there again after a resume from frame %i', (frame) => {
      const { rewind, run } = breakingAtThree();
      run(3);
      rewind.seek(frame);
      rewind.resume();
      expect(run(4).at(-1)).toBe(3);
    });

    test('can be removed', () => {
      const { remove, run } = breakingAtThree();
      remove();
      expect(run(4)).toEqual([1, 2, 3, 4]);
    });
  });

  test.each<[string, (world) => unknown]>([
    ['a field', (world) => (world.pos.x = NaN)],
    ['an array', (world) => world.list.push(NaN)],
    ['a Map', (world) => world.map.set('a', NaN)],
    ['a typed array', (world) => (world.grid[1] = NaN)],
    ['a new object', (world) => (world.pos = { x: NaN })],
  ])('"any number became NaN" passes over an old NaN, and stops at a new one in %s', (_, write) => {
    const { rewind, run } = startCounter(driver);
    const state = { unset: NaN, pos: { x: 0 }, list: [], map: new Map(), grid: new Float32Array(2) };
    rewind.track('world', state);
    run(1);
    rewind.breakWhen('any number became NaN');
    run(1);
    write(state);
    expect(run(3)).toEqual([3, 3, 3]);
  });

  test('a function that throws passes its error on, with the frame stored', () => {
    const { rewind, history, run } = startCounter(driver);
    run(1);
    const remove = rewind.breakWhen(() => JSON.parse('{'));
    expect(() => run(1)).toThrow('JSON');
    remove();
    run(1);
    expect(history.series('game.n')).toEqual([0, 1, 2, 3]);
  });
});

test('a NaN that the state began with is no NaN that a number became', () => {
  const { rewind, history, run } = startCounter();
  rewind.track('engine', { unset: NaN });
  rewind.breakWhen('any number became NaN');
  expect([run(2), history.find('any number became NaN')]).toEqual([[1, 2], undefined]);
});

test("a breakpoint that throws does not hide the update's own error", () => {
  const { rewind, run } = startCounter();
  run(1);
  rewind.breakWhen(() => JSON.parse('{'));
  expect(rewind.loop(() => BigInt(0.5))).toThrow('BigInt');
});
