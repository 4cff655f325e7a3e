import { define } from '../stories.js';
import { start, WAYS_AND_SIZES } from '../ways-in.js';

const tag = Symbol('tag');
/** The rolling check looks at every object in about 1,024 ticks. */
const A_ROUND = 1200;

describe.each(WAYS_AND_SIZES)('under %s, in a %s state', (way, size) => {
  test('an enumerable key is noticed in its own tick', () => {
    const { history, game, frame } = start(way, { a: 1 } as Record<string, number>, { size });
    frame(() => (game.b = 1));
    frame(() => delete game.b && (game.c = 1));
    expect(history.series('game')).toEqual([{ a: 1 }, { a: 1, b: 1 }, { a: 1, c: 1 }]);
  });

  test('symbol keys, hidden keys and named keys of collections are found within a round', () => {
    const state = { object: {}, list: [1], map: new Map() };
    const { rewind, game, frame, idle } = start(way, state, { size });
    const added = () => Object.values(state).map((owner) => [owner[tag], owner['hidden'], owner['named']]);
    frame(() => {
      for (const owner of Object.values(game)) Object.assign(define(owner, 'hidden', 2, false), { [tag]: 1, named: 3 });
    });
    idle(A_ROUND);
    rewind.seek(0);
    expect(added().flat()).toEqual(Array(9).fill(undefined));
    rewind.seek(rewind.history.last);
    expect(added()).toEqual(Array(3).fill([1, 2, 3]));
  });

  test('a field that became a getter is no longer read after a round', () => {
    const { game, frame, idle } = start(way, { speed: 1 }, { size });
    const get = jest.fn(() => 1);
    frame(() => Object.defineProperty(game, 'speed', { get }));
    idle(A_ROUND);
    get.mockClear();
    idle(10);
    expect(get).not.toHaveBeenCalled();
  });
});
