import { createActions, createRewind, tracked } from 'tickback';
import { dump } from 'tickback/text';
import { tableLines } from '../../../lib/recording/text/table.js';
import { errorOf } from '../file/runs.js';

class Orc {
  constructor(public hp) {}
}

function historyOf(roots) {
  const rewind = createRewind();
  for (const [name, root] of Object.entries(roots)) rewind.track(name, root);
  rewind.record();
  return rewind.history;
}

const stateOf = (roots, options) => [...dump(historyOf(roots), options)].slice(3).map((line) => line.trim());

describe('dump', () => {
  function recordFight() {
    const rewind = createRewind({ label: 'build 7', tickRate: 10 });
    const game = rewind.track('game', { gold: tracked(0), orcs: [new Orc(2), new Orc(5)] });
    const tick = rewind.loop((keys) => {
      if (keys.loot) game.gold.value += 10;
      if (keys.hit && --game.orcs[0].hp === 0) rewind.log('killed', { orc: game.orcs.shift().hp });
      if (keys.hit) rewind.plot('orcs', game.orcs.length);
      if (keys.quit) throw new Error('no door');
    });
    const press = (...names) =>
      tick(Object.fromEntries(['hit', 'loot', 'quit'].map((name) => [name, names.includes(name)])));
    for (const names of [['hit'], ['hit', 'loot'], [], [], []]) press(...names);
    errorOf(() => press('quit'));
    return rewind.history;
  }

  test("has a header, then each tick's inputs, events and state", () => {
    expect([...dump(recordFight(), { from: 2, to: 2 })]).toEqual([
      'Ticks 2 to 2 (0.200 s to 0.200 s), 10 a second',
      'Label: build 7',
      'Crash at tick 6: Error: no door',
      '',
      'tick 2 (0.200 s)',
      '  $args.0: held hit, loot; pressed loot',
      '  log: killed { orc: 0 }',
      '  $plots.orcs: 1',
      '  game: { gold: 10, … 1 more }',
      '  game.orcs: [… 1]',
      '  game.orcs.0: Orc { hp: 5 }',
    ]);
  });

  test('with changes, shows only those, and skips the ticks that have none', () => {
    const lines = [...dump(recordFight(), { from: 1, changes: true })].filter(Boolean);
    expect(lines.slice(lines.indexOf('tick 2 (0.200 s)') + 4)).toEqual([
      '  game.gold: 0 → 10',
      '  game.orcs.0: removed Orc { hp: 1 }',
      'tick 3 (0.300 s)',
      '  $args.0: released hit, loot',
      'tick 4 (0.400 s)',
      '  $args.0: nothing held',
      'tick 6 (0.600 s)',
      '  $args.0: held quit; pressed quit',
      '  threw: Error: no door',
    ]);
  });

  test('shows a tap of an action, a Set of keys, and other inputs as they are', () => {
    const rewind = createRewind();
    const actions = createActions(['jump', 'fire']);
    const mouse = rewind.input('mouse', () => [3, 4]);
    const tick = rewind.loop(() => void mouse());
    actions.set('jump', true);
    actions.set('jump', false);
    tick(0.5, actions.sample(), new Set(['KeyW']));
    expect([...dump(rewind.history, { from: 1 })].slice(3)).toEqual([
      '  $args.0: 0.5',
      '  $args.1: held jump; pressed jump; released jump',
      '  $args.2: held KeyW; pressed KeyW',
      '  $inputs.mouse.0: [3, 4]',
    ]);
  });

  test('writes an entity in its list, and points to it from elsewhere', () => {
    const orc = new Orc(1);
    const game = { target: orc, level: { orcs: [orc] } };
    game.self = game;
    expect(stateOf({ game })).toEqual([
      'game: { target: → game.level.orcs.0, self: → game, … 1 more }',
      'game.level: { … 1 }',
      'game.level.orcs: [… 1]',
      'game.level.orcs.0: Orc { hp: 1 }',
    ]);
  });

  test('writes every kind of value', () => {
    const game = { 'a b': [-0, , 1n], map: new Map([[1, NaN]]), set: new Set(['x']), at: new Date(0), run: historyOf };
    expect(stateOf({ game })).toEqual([
      'game: { ["a b"]: [-0, 2: 1n], map: Map { [1]: NaN }, set: Set ["x"], at: Date 1970-01-01T00:00:00.000Z, run: [function historyOf] }',
    ]);
  });

  test('shortens a typed array unless it is asked for', () => {
    const roots = { level: { tiles: new Uint8Array(40).fill(1) } };
    expect(stateOf(roots)).toEqual([`level: { tiles: Uint8Array [${'1, '.repeat(32)}… 8 more] }`]);
    expect(stateOf(roots, { paths: ['level.tiles'] })).toEqual([`level.tiles: Uint8Array [${'1, '.repeat(39)}1]`]);
  });

  test('lets no control character through, wherever the text is', () => {
    const nasty = '\u001b[2J\u009b\r\n\u202e';
    const rewind = createRewind({ label: nasty, names: { [nasty]: Orc } });
    rewind.track(nasty, { [nasty]: new Orc(nasty), symbol: Symbol(nasty) });
    const tick = rewind.loop(() => {
      rewind.log(nasty, nasty);
      rewind.plot(nasty, nasty);
      throw new Error(nasty);
    });
    errorOf(() => tick({ [nasty]: true }));
    const text = [...dump(rewind.history)].join('');
    expect(text).toContain('log: \\u001b[2J');
    expect(text).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test('says so when there is nothing, and refuses what is not a recording', () => {
    for (const enabled of [true, false])
      expect([...dump(createRewind({ enabled }).history)]).toEqual(['No ticks were recorded.']);
    expect(errorOf(() => dump(createRewind())).message).toContain('rewind.history');
  });
});

describe('a table', () => {
  const linesOf = (roots, format = 'csv') => [...tableLines(historyOf(roots), { paths: ['*'], plots: [], format })];
  const cellOf = (value, format) => linesOf({ game: { value } }, format)[1].slice(4);

  test.each([
    ['=SUM(A1)', "'=SUM(A1)"],
    ['+1', "'+1"],
    ['-1', "'-1"],
    ['@x', "'@x"],
    [' =1', "' =1"],
    ['\t=1', "'\\u0009=1"],
    ['a;=1', '"a;=1"'],
    ['"=1"', '"""=1"""'],
    ['a,\nb\u001b', '"a,\nb\\u001b"'],
    ['', '""'],
    [null, ''],
    [-1.5, '-1.5'],
    [NaN, 'NaN'],
    [2n ** 70n, '1180591620717411303424'],
    [new Date(0), '1970-01-01T00:00:00.000Z'],
  ])('writes %p as %s', (value, cell) => {
    expect([cellOf(value, 'csv'), cellOf(value, 'tsv')]).toEqual([cell, cell]);
  });

  test('in JSON Lines keeps what JSON has no word for', () => {
    const [line] = linesOf({ list: [NaN, -0, 1n, '\u009b', undefined] }, 'jsonl');
    expect(Object.values(JSON.parse(line))).toEqual([0, 0, 'NaN', -0, '1n', '\u009b', null]);
    expect(line).not.toContain('\u009b');
  });

  test('follows a cycle once, and does not let a root take the name of the frame column', () => {
    const rewind = createRewind();
    const game = { hp: 1 };
    rewind.track('game', Object.assign(game, { self: game }));
    rewind.bind(
      'frame',
      () => 'gilt',
      () => undefined,
    );
    rewind.record();
    const [line] = tableLines(rewind.history, { paths: ['*'], plots: [], format: 'jsonl' });
    expect(JSON.parse(line)).toEqual({
      frame: 0,
      seconds: 0,
      'game.hp': 1,
      'game.self': expect.stringMatching(/^#\d+$/),
      '["frame"]': 'gilt',
    });
  });

  test('refuses more columns than a spreadsheet opens', () => {
    expect(errorOf(() => linesOf({ tiles: new Uint8Array(20_000) })).code).toBe('TOO_MANY_COLUMNS');
  });
});
