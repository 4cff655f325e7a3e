import { ALL, inspected } from '../fixture.js';

class Orc {
  constructor(hp, x) {
    Object.assign(this, { hp, pos: { x, y: 0 } });
  }
}
const orcs = () => ({ orcs: [new Orc(5, 10), new Orc(2, 20), new Orc(9, 30)] });
const texts = (table) => table.rows.map(({ cells }) => cells.map((cell) => cell?.value.text));

describe('the tree', () => {
  test('says what each value is, and runs no getter', async () => {
    const getter = jest.fn();
    const state = {
      ...{ nan: NaN, zero: -0, big: 5n, low: -Infinity, none: undefined, text: 'a"\n', holes: [1, , 3] },
      ...{ map: new Map([['k', 1]]), set: new Set([1, 2]), bytes: new Uint8Array([7, 8]), orc: new Orc(1, 2) },
      ...{ when: new Date(0), act() {} },
    };
    Object.defineProperty(state, 'lazy', { get: getter, enumerable: true });
    state.self = state;
    const { inspector, run } = inspected(state);
    run(1);
    const { rows } = await inspector.tree({ open: ['game'], ...ALL });
    const row = (label) => rows.find((each) => each.label === label);
    expect(rows.map(({ value }) => value.text)).toEqual([
      ...['Object', 'NaN', '-0', '5n', '-Infinity', 'undefined', '"a\\"\\n"', 'Array(3)', 'Map(1)', 'Set(2)'],
      ...['Uint8Array(2)', 'Orc', 'Date 1970-01-01T00:00:00.000Z', 'function act', 'getter', 'Object'],
    ]);
    expect(['holes', 'map', 'orc'].map((label) => row(label).value.preview)).toEqual([
      '[1, empty, 3]',
      '{"k" => 1}',
      '{hp: 1, pos: {x: 2, y: 0}}',
    ]);
    expect(rows.filter(({ cycle }) => cycle)).toEqual([row('self')]);
    expect(rows.filter(({ changed }) => changed)).toEqual([]);
    expect(getter).not.toHaveBeenCalled();
  });

  test('every window is a part of the whole, with the row of each parent', async () => {
    const { inspector, run } = inspected({
      ...orcs(),
      odd: new Map([
        [1, { 'a.b': [4] }],
        ['1', {}],
      ]),
    });
    run(1);
    const open = [
      'game',
      'game.orcs',
      'game.orcs.2',
      'game.orcs.0',
      'game.orcs.2.pos',
      'game.odd',
      'game.odd[1]',
      'game.gone',
    ];
    const { rows, total } = await inspector.tree({ open, ...ALL });
    expect(rows.map(({ path }) => path.replace('game', ''))).toEqual([
      ...['', '.orcs', '.orcs.0', '.orcs.0.hp', '.orcs.0.pos', '.orcs.1', '.orcs.2', '.orcs.2.hp', '.orcs.2.pos'],
      ...['.orcs.2.pos.x', '.orcs.2.pos.y', '.odd', '.odd[1]', '.odd[1]["a.b"]', '.odd["1"]'],
    ]);
    expect(rows.map(({ parent }) => parent)).toEqual([undefined, 0, 1, 2, 2, 1, 1, 6, 6, 8, 8, 0, 11, 12, 11]);
    for (let from = 0; from < total; from++) {
      const part = await inspector.tree({ open, from, to: from + 1, reveal: rows[from].path });
      expect(part).toMatchObject({ rows: [rows[from]], revealed: from, total });
    }
  });

  test('a buffer of millions of elements is read a window at a time', async () => {
    const state = { tiles: new Uint8Array(5_000_000) };
    state.tiles[4_999_999] = 3;
    const { inspector, run } = inspected(state);
    run(1);
    const { total, rows } = await inspector.tree({ open: ['game', 'game.tiles'], from: 9e9, to: 9e9 + 1 });
    expect([total, rows[0].path, rows[0].value.text]).toEqual([5_000_002, 'game.tiles.4999999', '3']);
  });

  test('marks what changed, and not what only moved in its list', async () => {
    const { inspector, run } = inspected(orcs(), ({ orcs }) => orcs.reverse()[0].hp++);
    run(1, { left: true });
    run(1, { left: true });
    const { rows } = await inspector.tree({
      open: ['game.orcs', 'game.orcs.0', 'game.orcs.2'],
      tops: ['game.orcs', '$args'],
      ...ALL,
    });
    const changed = rows.filter((row) => row.changed).map(({ path }) => path);
    expect(changed).toEqual(['game.orcs', 'game.orcs.0', 'game.orcs.0.hp']);
  });

  test('is searched by key, value, class and path, and finds an entity by its id', async () => {
    const { inspector, run } = inspected(orcs(), ({ orcs }) => orcs.push(orcs.shift()));
    run(3);
    const found = async (text) => (await inspector.search({ text })).paths;
    expect(await found('30')).toEqual(['game.orcs.2.pos.x']);
    expect(await found('HP')).toHaveLength(3);
    expect(await found('1.pos')).toEqual(['game.orcs.1.pos']);
    expect(await found('game.orcs.*.pos.y')).toHaveLength(3);
    expect(await found('"[')).toEqual([]);
    const { anchor } = await inspector.locate({ path: 'game.orcs.0.pos.x' });
    expect(await inspector.locate({ path: anchor, frame: 2 })).toEqual({
      anchor,
      path: 'game.orcs.1.pos.x',
      ancestors: ['game', 'game.orcs', 'game.orcs.1', 'game.orcs.1.pos'],
    });
  });
});

describe('a table', () => {
  test.each([
    ['list', (members) => members],
    ['set', (members) => new Set(members)],
    ['map', (members) => new Map(members.map((member, index) => [`o${index}`, member]))],
    ['record', (members) => ({ ...members })],
  ])('of a %s spreads vectors, sorts and filters', async (kind, collect) => {
    const { inspector, run } = inspected({ all: collect(orcs().orcs) });
    run(1);
    const table = (args) => inspector.table({ path: 'game.all', ...ALL, ...args });
    expect(await table({})).toMatchObject({ kind, columns: ['hp', 'pos.x', 'pos.y'], size: 3 });
    expect(texts(await table({ sort: 'hp', descending: true })).map(([hp]) => hp)).toEqual(['9', '5', '2']);
    expect(texts(await table({ filter: 'hp < 9 and pos.x > 10' }))).toEqual([['2', '20', '0']]);
    expect(texts(await table({ filter: '30' }))).toEqual([['9', '30', '0']]);
    await expect(table({ filter: 'mana < 3' })).rejects.toThrow('There is no column mana. Use one of hp, pos.x, pos.y');
  });

  test('sorts thousands of rows as the language does, with NaN last', async () => {
    const values = Array.from({ length: 3001 }, (_, index) => (index * 7919) % 401);
    const { inspector, run } = inspected({ values: [NaN, ...values] });
    run(1);
    const table = await inspector.table({ path: 'game.values', sort: '(value)', from: 2600, to: 3100 });
    expect(texts(table).flat()).toEqual([...values.sort((a, b) => a - b), NaN].slice(-500).map(String));
  });

  test('of an ECS store has a row an index, and edits its columns together', async () => {
    const fixed = { x: new Float32Array([1, 2, 0]), y: new Float32Array([3, 4, 0]) };
    const { inspector, game, run } = inspected({ fixed, loose: { hp: [5, 6], pos: { x: [7, 8] } } });
    run(1);
    expect((await inspector.tables({})).map(({ path }) => path)).toEqual([
      'game.fixed',
      'game.loose',
      'game.loose.pos',
    ]);
    const table = await inspector.table({ path: 'game.fixed', ...ALL });
    expect(table).toMatchObject({ kind: 'columns', resizable: false, columns: ['x', 'y'] });
    await inspector.set({ path: table.rows[1].cells[1].anchor, text: '9' });
    expect([...fixed.y]).toEqual([3, 9, 0]);
    await inspector.insertRow({ path: 'game.loose' });
    await inspector.remove({ path: 'game.loose', index: 0 });
    expect(game.loose).toEqual({ hp: [6, 6], pos: { x: [8, 8] } });
  });

  test('is refused for what has no rows', async () => {
    const { inspector, run } = inspected({ hp: 3 });
    run(1);
    await expect(inspector.table({ path: 'game.hp', ...ALL })).rejects.toMatchObject({ code: 'NOT_A_COLLECTION' });
    await expect(inspector.table({ path: 'game.hq', ...ALL })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' });
  });
});

describe('an edit in a pause', () => {
  test.each(['track', 'proxy'])('under %s shows at once, is kept by a resume, and replays', async (way) => {
    const { inspector, rewind, run } = inspected({}, () => crowd.orcs.forEach((orc) => (orc.pos.x += orc.hp)));
    const crowd = rewind[way]('crowd', orcs());
    const hps = async () => texts(await inspector.table({ path: 'crowd.orcs', ...ALL })).map(([hp]) => hp);
    run(5);
    await inspector.pause({});
    await inspector.set({ path: 'crowd.orcs.0.hp', text: '50' });
    await inspector.insertRow({ path: 'crowd.orcs' });
    await inspector.remove({ path: 'crowd.orcs.1' });
    expect(await hps()).toEqual(['50', '9', '9']);
    expect((await inspector.status()).game.unrecorded).toBe('edits');
    await inspector.live({});
    run(5);
    expect(rewind.history.get('crowd.orcs.*.hp', 6)).toEqual([50, 9, 9]);
    expect(await inspector.replay({ from: 0, to: 10 })).toEqual({ ok: true, frames: 10 });
  });

  test('is dropped by a seek', async () => {
    const { inspector, run } = inspected({ hp: 1 });
    run(3);
    await inspector.seek({ frame: 2 });
    await inspector.set({ path: 'game.hp', text: '2' });
    await inspector.seek({ frame: 2 });
    expect((await inspector.tree({ tops: ['game.hp'], open: [], ...ALL })).rows[0].value.text).toBe('1');
    expect((await inspector.status()).game.unrecorded).toBeUndefined();
  });
});
