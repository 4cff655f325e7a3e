import { expectRefusal } from '../../base/refusals.js';
import { AWKWARD_VALUES } from '../../capture/stories.js';
import { start, WAYS } from '../../capture/ways-in.js';
import { differenceBetween, snapshot } from '../../support/snapshot.js';

describe.each(WAYS)('under %s', (way) => {
  /** The player is hit in frames 1 and 3, and the orc lives in frames 2 and 3. */
  function skirmish() {
    const state = { player: { hp: 3, luck: NaN }, orcs: [] };
    const run = start(way, state);
    const { game, frame } = run;
    frame(() => game.player.hp--);
    frame(() => game.orcs.push({ hp: 9 }));
    frame(() => game.player.hp-- && game.orcs[0].hp--);
    frame(() => game.orcs.pop());
    return { ...run, state };
  }

  test('get reads the last frame unless given one', () => {
    const { rewind, history } = skirmish();
    rewind.seek(0);
    expect([history.get('game.player.hp'), history.get('game.player.hp', 1)]).toEqual([1, 2]);
  });

  test('get gives a detached copy', () => {
    const { history, game } = skirmish();
    history.get('game.player')['hp'] = 99;
    expect([game.player.hp, history.get('game.player')]).toEqual([1, { hp: 1, luck: NaN }]);
  });

  test('a path that a frame lacks is an error, and in a series is undefined', () => {
    const { history } = skirmish();
    expect(expectRefusal(() => history.get('game.orcs.0.hp', 1), 'PATH_NOT_FOUND').frame).toBe(1);
    expect(history.series('game.orcs.0.hp')).toEqual([undefined, undefined, 9, 8, undefined]);
  });

  test('a range includes both its ends', () => {
    const { history } = skirmish();
    const range = { from: 1, to: 3 };
    expect(history.series('game.player.hp', range)).toEqual([2, 2, 1]);
    expect(history.changes('game.player.hp', range).map(({ frame }) => frame)).toEqual([1, 3]);
    expect([history.find('game.player.hp > 0', range), history.find('game.player.hp < 2', range)]).toEqual([1, 3]);
  });

  test('changes lists writes, spawns and despawns, and no NaN that stays', () => {
    expect(skirmish().history.changes('game')).toEqual([
      { frame: 1, path: 'game.player.hp', before: 3, after: 2 },
      { frame: 2, path: 'game.orcs.0', before: undefined, after: { hp: 9 } },
      { frame: 3, path: 'game.player.hp', before: 2, after: 1 },
      { frame: 3, path: 'game.orcs.0.hp', before: 9, after: 8 },
      { frame: 4, path: 'game.orcs.0', before: { hp: 8 }, after: undefined },
    ]);
  });

  test('diff compares two frames in either order, whatever lay between', () => {
    const { history } = skirmish();
    expect(history.diff(0, 4)).toEqual([{ frame: 4, path: 'game.player.hp', before: 3, after: 1 }]);
    expect(history.diff(4, 0)).toEqual([{ frame: 0, path: 'game.player.hp', before: 1, after: 3 }]);
  });

  test('reading never touches the game', () => {
    const { rewind, history, state, frame } = skirmish();
    const before = snapshot(state);
    history.get('game', 2);
    history.series('game.orcs');
    history.changes('game');
    history.diff(0, 3);
    history.find('game.orcs.*.hp < 9');
    history.costs();
    history.coverage(2);
    expect([differenceBetween(before, snapshot(state)), rewind.paused]).toEqual([undefined, false]);
    frame();
    expect(history.diff(4, 5)).toEqual([]);
  });

  test('awkward values are read as what they are, and each is a change', () => {
    const { history, game, frame } = start(way, { value: 1 as unknown });
    AWKWARD_VALUES.forEach((value) => frame(() => (game.value = value)));
    expect(history.series('game.value', { from: 1 })).toEqual(AWKWARD_VALUES);
    expect(history.changes('game.value').map(({ after }) => after)).toEqual(AWKWARD_VALUES);
  });

  test('a copy keeps contents, holes, cycles and sharing', () => {
    const shared = { n: 1 };
    const state = { map: new Map([[shared, shared]]), set: new Set([2, 1]), date: new Date(5), list: [, undefined] };
    Object.assign(state, { self: state, grid: Float32Array.of(0.5) });
    const copy = start(way, state).history.get('game') as typeof state;
    expect(copy).toStrictEqual(state);
    const [[key, value]] = copy.map;
    expect([copy['self'] === copy, key === value, key === shared]).toEqual([true, true, false]);
  });

  test('a key named __proto__ is data in a copy', () => {
    const copy = start(way, JSON.parse('{ "__proto__": { "n": 1 } }')).history.get('game');
    expect([Object.keys(copy), copy['n']]).toEqual([['__proto__'], undefined]);
  });

  test('push, pop and unshift leave every earlier frame exact', () => {
    const { history, game: list, frame } = start(way, []);
    frame(() => list.push(1, 2, 3, 4, 5));
    frame(() => list.pop() && list.pop());
    frame(() => list.push(9));
    frame(() => list.unshift(8));
    expect(history.series('game')).toEqual([[], [1, 2, 3, 4, 5], [1, 2, 3], [1, 2, 3, 9], [8, 1, 2, 3, 9]]);
  });
});

test.each(['series', 'changes', 'find', 'plot'])('%s refuses a range that is wrong', (method) => {
  const { history, idle } = start('track', { n: 0 });
  idle(3);
  expectRefusal(() => history[method]('game.n', { to: 4 }), 'FRAME_OUTSIDE_HISTORY');
  expectRefusal(() => history[method]('game.n', { from: 2, to: 1 }), 'BAD_RANGE');
  expectRefusal(() => history[method]('game.n', 2), 'BAD_OPTION');
});

test('the history can be read from inside an update', () => {
  const { history, game, frame } = start('track', { n: 0 });
  expect([1, 2].map(() => frame(() => ++game.n && history.get('game.n')))).toEqual([0, 1]);
});
