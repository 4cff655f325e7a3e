import { start, WAYS } from '../capture/ways-in.js';

const topOf = (write) => write.stack?.split('\n')[0];
const createState = () => ({ orcs: [{ hp: 1 }, { hp: 2 }, { hp: 3 }], names: new Set(['a', 'b', 'c']) });

describe.each(WAYS)('under %s, why of a collection names the line', (way) => {
  test.each<[string, string, (game) => unknown, (game) => unknown]>([
    ['removed a member', 'game.orcs', ({ orcs }) => orcs.shift(), ({ orcs }) => orcs.reverse()],
    ['added a member', 'game.orcs', ({ orcs }) => orcs.push({ hp: 4 }), ({ orcs }) => orcs.reverse()],
    ['overwrote a member', 'game', ({ orcs }) => (orcs[0] = orcs[2]), ({ orcs }) => orcs.pop()],
    ['cut a member off', 'game.orcs', ({ orcs }) => (orcs.length = 2), ({ orcs }) => orcs.reverse()],
    ["removed a Set's member", 'game.names', ({ names }) => names.delete('a'), ({ names }) => names.delete('b')],
  ])('that %s, not a later one that moved the rest', (_, path, write, later) => {
    const { rewind, game, frame } = start(way, createState());
    const culprit = () => write(game);
    frame(() => {
      culprit();
      later(game);
    });
    expect(rewind.why(path).stack).toContain('culprit');
  });

  test('that last wrote a position, if that is what was asked', () => {
    const { rewind, game, frame } = start(way, createState());
    const turn = () => game.orcs.reverse();
    frame(() => game.orcs.shift() && turn());
    expect(topOf(rewind.why('game.orcs.0'))).toContain('turn');
  });

  test('of no member that left between updates, though the update moved the rest', () => {
    const { rewind, game, frame } = start(way, createState());
    game.orcs.shift();
    frame(() => game.orcs.reverse());
    expect(rewind.why('game.orcs').reason).toContain('outside');
  });
});

test("a root that an update adds or removes has the game's line", () => {
  const { rewind, frame } = start('track', {});
  const enter = () => rewind.track('level', { age: 0 });
  const leave = () => rewind.untrack('level');
  [enter, leave].forEach((write) => frame(write));
  expect([topOf(rewind.why('level.age', 1)), topOf(rewind.why('level'))]).toEqual([
    expect.stringContaining('enter'),
    expect.stringContaining('leave'),
  ]);
});

test('a first write over an inherited default has a line', () => {
  const { rewind, game, frame } = start('track', Object.create({ hp: 3 }));
  const wound = () => game.hp--;
  frame(wound);
  expect(topOf(rewind.why('game.hp'))).toContain('wound');
});

test("what a binding's getter fills in is not blamed on a line", () => {
  const { rewind, frame } = start('track', {});
  const table = { height: 0 };
  let height = 0;
  rewind.bind(
    'table',
    () => Object.assign(table, { height }),
    (restored) => ({ height } = restored),
  );
  [undefined, () => height++].forEach((write) => frame(write));
  expect([rewind.why('table.height').reason, height]).toEqual([expect.stringContaining('getter'), 1]);
});

test('with outsideWrites: false, the reason allows for a write between updates', () => {
  const { rewind, game, frame } = start('track', { n: 0 }, { outsideWrites: false });
  game.n++;
  frame();
  expect(rewind.why('game.n').reason).toContain('between two updates');
});
