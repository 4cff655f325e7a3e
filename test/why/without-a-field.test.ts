import { createRewind } from 'tickback';
import { start, WAYS, WAYS_AND_SIZES } from '../capture/ways-in.js';

const topOf = (write) => write.stack?.split('\n')[0];

describe.each(WAYS)('under %s, a later line that changes nothing is not blamed', (way) => {
  test.each<[string, string, (game) => unknown, (game) => unknown]>([
    ['a typed array', 'game.grid.0', (game) => game.grid[0]++, (game) => game.n++],
    ['a new length', 'game.list.1', (game) => (game.list.length = 1), (game) => game.list.sort()],
    ['a delete', 'game.pos.x', (game) => delete game.pos.x, (game) => Object.assign(game, { pos: game.pos })],
  ])('for %s', (_, path, write, later) => {
    const { rewind, game, frame } = start(way, { grid: new Uint8Array(1), list: [1, 2], pos: { x: 1 }, n: 0 });
    const culprit = () => write(game);
    frame(() => {
      culprit();
      later(game);
    });
    expect(rewind.why(path).stack).toContain('culprit');
  });

  test('for a write through a variable of the game, which has no line', () => {
    const grid = new Uint8Array(1);
    const { rewind, game, frame } = start(way, { grid, n: 0 });
    frame(() => (grid[0]++, game.n++, (game.grid[0] += 0)));
    const reason = expect.stringContaining('tracked state');
    expect(rewind.why('game.grid.0')).toStrictEqual({ frame: 1, path: 'game.grid.0', before: 0, after: 1, reason });
  });
});

describe.each(WAYS_AND_SIZES)('under %s, in a %s state, the proxy that finds a delete', (way, size) => {
  test('is one object wherever the state and the arguments hold it', () => {
    const orc = { shield: 1 };
    const state = { orcs: [orc], target: orc, seen: new Set([orc]), byOrc: new Map([[orc, 1]]) };
    const { rewind, game } = start(way, state, { size });
    const disarm = (given) =>
      given === game.target && game.seen.has(given) && game.byOrc.has(given) && delete game.target.shield;
    rewind.loop(disarm)(game.target);
    expect(topOf(rewind.why('game.orcs.0.shield'))).toContain('disarm');
    const held = [state.orcs[0], state.target, ...state.seen, ...state.byOrc.keys()];
    expect([held.map((each) => each === orc), rewind.replay().ok]).toEqual([[true, true, true, true], true]);
  });

  test("is not left in the game's own variables and caches", () => {
    const { rewind, game, frame } = start(way, { bag: { key: 1 } }, { size });
    let latest, cached;
    frame(() => ((latest = game.bag), (cached ??= game.bag), delete game.bag.key));
    cached = undefined;
    expect(topOf(rewind.why('game.bag.key'))).toContain('without-a-field');
    expect([latest === game.bag, cached === game.bag]).toEqual([true, true]);
  });
});

test('a proxy that the game has collected all the same reads and writes the real array', () => {
  const { rewind, game, frame } = start('track', { grid: new Uint8Array(1) });
  const collected = [];
  frame(() => collected.push(game.grid) && game.grid[0]++);
  rewind.why('game.grid.0');
  collected.forEach((grid) => grid.set([grid[0] + 1]));
  expect([game.grid[0], Object.getOwnPropertyDescriptor(game, 'grid').writable]).toEqual([1 + collected.length, true]);
});

test('an update that can tell the proxy from its object gets no line', () => {
  const bag = { key: 1 };
  const { rewind, game, frame } = start('track', { bag });
  frame(() => game.bag === bag && delete game.bag.key);
  expect(rewind.why('game.bag.key')).toEqual(expect.not.objectContaining({ stack: expect.anything() }));
  expect(game.bag).toBe(bag);
});

describe.each([false, true])('bound with copy: %s,', (copy) => {
  function bound(initial) {
    const rewind = createRewind();
    const box = { value: initial };
    const set = (value) => (box.value = value);
    rewind.bind('state', () => box.value, set, { copy });
    return { rewind, box };
  }

  test('a field of the object that the getter returns has a line, also by its id', () => {
    const { rewind, box } = bound({ orcs: [{ hp: 3 }] });
    const wound = () => box.value.orcs[0].hp--;
    const tick = rewind.loop(wound);
    [1, 2].forEach(() => tick());
    expect(topOf(rewind.why('state.orcs.0.hp'))).toContain('wound');
    expect(box.value).toEqual({ orcs: [{ hp: 1 }] });
  });

  test('a variable has none, and is placed between the writes around it', () => {
    const { rewind, box } = bound(0);
    const game = rewind.track('game', { a: 0, b: 0, c: 0, d: 0 });
    rewind.loop(() => (game.a++, box.value++, game.b++, (box.value += 10), game.c++, game.d++))();
    const reason =
      'No trap can be set on a bound variable. It changed after a write to game.b and before a write to game.c.';
    expect(rewind.why('state')).toStrictEqual({ frame: 1, path: 'state', before: 0, after: 11, reason });
    expect([box.value, Object.getOwnPropertyDescriptor(game, 'a').value]).toEqual([11, 1]);
  });

  test('a variable that is given a new object is not blamed on a write to the old one', () => {
    const { rewind, box } = bound({ hp: 3 });
    rewind.loop(() => (box.value.hp--, (box.value = { hp: 9 })))();
    expect(rewind.why('state.hp')).toMatchObject({ after: 9, reason: 'No trap can be set on a bound variable.' });
  });
});

test('a list in a bound variable has a line for its new length', () => {
  const rewind = createRewind();
  const original = [1];
  let list = original;
  const set = (restored) => (list = restored);
  rewind.bind('list', () => list, set);
  const clear = () => (list.length = 0);
  rewind.loop(clear)();
  expect([topOf(rewind.why('list.0')), list === original]).toEqual([expect.stringContaining('clear'), true]);
});

test('a bound value that is derived from a tracked field has the line that wrote the field', () => {
  const { rewind, game, frame } = start('track', { hp: 3 });
  const isHurt = () => game.hp < 3;
  rewind.bind('isHurt', isHurt, () => undefined);
  frame();
  const wound = () => game.hp--;
  frame(wound);
  expect(topOf(rewind.why('isHurt'))).toContain('wound');
});

test.each<[string, (begun) => unknown]>([
  ['afterUpdate hook', ({ rewind, game, frame }) => (rewind.afterUpdate(() => game.pair.reverse()), frame())],
  ['outside the update', ({ game, frame }) => (game.pair.reverse(), frame())],
  ['no update', ({ rewind, game }) => (game.pair.reverse(), rewind.record())],
])('a write that no re-run makes has its reason: %s', (words, write) => {
  const begun = start('track', { pair: [{}, {}] });
  write(begun);
  expect(begun.rewind.why('game.pair').reason).toContain(words);
});

test('a re-run that reaches the same value by other draws gets no line', () => {
  const { rewind, game, frame } = start('track', { isOver: false });
  let runs = 0;
  frame(() => (runs++ ? (game.isOver = rewind.random() < 1) : (game.isOver = true)));
  expect(rewind.why('game.isOver').reason).toContain('another course');
});
