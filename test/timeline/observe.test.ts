import { config, isObservable } from 'rxjs';
import { expectRefusal } from '../base/refusals.js';
import { DRIVERS, startCounter } from './counter.js';

function collect(observable) {
  const seen = [];
  observable.subscribe({ next: (value) => seen.push(value), complete: () => seen.push('complete') });
  return seen;
}

test('frame$ tells of each frame stored and each restored, and ends at dispose', () => {
  const { rewind, run } = startCounter();
  const seen = collect(rewind.frame$);
  run(2);
  rewind.seek(1);
  rewind.play(-1);
  run(2);
  rewind.dispose();
  expect(isObservable(rewind.frame$)).toBe(true);
  expect(seen).toEqual([
    ...[0, 1, 2].map((frame) => ({ frame, cause: 'record' })),
    ...[1, 0].map((frame) => ({ frame, cause: 'restore' })),
    'complete',
  ]);
});

describe.each(DRIVERS)('with %s', (driver) => {
  test('observe emits when the value changes, by play or by restore', () => {
    const { rewind, game, run } = startCounter(driver);
    run(1);
    const seen = collect(rewind.observe('game.note'));
    run(1);
    game.note = 'hit';
    run(2);
    [3, 2, 1].forEach(rewind.seek);
    expect(seen).toEqual(['hit', '']);
  });

  test('observe emits a detached copy for a change deep in an object, and nothing for a NaN that stays', () => {
    const { rewind, run } = startCounter(driver);
    const bag = rewind.track('bag', { weight: NaN, items: [{ n: 1 }] });
    run(1);
    const seen = collect(rewind.observe('bag'));
    bag.items[0].n++;
    run(3);
    bag.items[0].n++;
    expect(seen).toEqual([{ weight: NaN, items: [{ n: 2 }] }]);
  });

  test('a subscriber can seek', () => {
    const { rewind, history, run } = startCounter(driver);
    rewind.frame$.subscribe(({ frame, cause }) => frame === 3 && cause === 'record' && rewind.seek(1));
    expect([run(4), history.series('game.n')]).toEqual([
      [1, 2, 1, 1],
      [0, 1, 2, 3],
    ]);
  });

  test('a subscriber that throws harms neither the history nor the other subscribers', async () => {
    const { rewind, history, game, run } = startCounter(driver);
    run(1);
    const reported = new Promise((resolve) => (config.onUnhandledError = resolve));
    rewind.frame$.subscribe(() => {
      throw new Error('Oops');
    });
    const seen = collect(rewind.observe('game.n'));
    run(1);
    rewind.seek(0);
    expect([game.n, seen, history.series('game.n')]).toEqual([0, [2, 0], [0, 1, 2]]);
    expect(await reported).toEqual(new Error('Oops'));
  });

  test('an afterRestore that throws is reported, with the frame restored and the history whole', () => {
    const { rewind, history, game, run } = startCounter(driver);
    const cause = new Error('Oops');
    const afterRestore = jest.fn().mockImplementationOnce(() => {
      throw cause;
    });
    rewind.track('view', {}, { afterRestore });
    run(3);
    expect(expectRefusal(() => rewind.seek(1), 'HOOK_FAILED', '"view"').cause).toBe(cause);
    expect([game.n, rewind.frame]).toEqual([1, 1]);
    rewind.resume();
    run(1);
    expect(history.series('game.n')).toEqual([0, 1, 2]);
  });
});
