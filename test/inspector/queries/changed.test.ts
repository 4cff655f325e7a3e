import { ALL, inspected } from '../fixture.js';

const deep = (leaf) => ({ a: { b: { c: { d: leaf } } } });

async function changedRows({ inspector }, open = ['game']) {
  const { rows } = await inspector.tree({ open, ...ALL });
  return rows.filter(({ changed, path }) => changed && path.startsWith('game.')).map(({ path }) => path);
}

test.each([
  ['a value below the preview', () => deep(1), (it) => it.a.b.c.d++],
  ['a digit that the preview rounds away', () => ({ x: 0.5 }), (it) => (it.x += 1e-9)],
  ['the last of many members', () => Array.from({ length: 5000 }, () => ({ hp: 1 })), (it) => it[4999].hp++],
  ['an element of a typed array', () => deep(new Float32Array(50_000)), (it) => it.a.b.c.d[49_999]++],
  ['a value in a Map', () => deep(new Map([['k', 1]])), (it) => it.a.b.c.d.set('k', 2)],
  ['a Date', () => deep(new Date(0)), (it) => it.a.b.c.d.setTime(1)],
  ['the sign of a zero', () => deep(0), (it) => (it.a.b.c.d = -0)],
  ['a key', () => deep({ old: 1 }), (it) => (it.a.b.c.d = { new: 1 })],
  ['the order of a list', () => deep([{ n: 1 }, { n: 2 }]), (it) => it.a.b.c.d.reverse()],
])('a closed row is marked for a change in %s, and only in that frame', async (_, make, change) => {
  const it = inspected({ moving: make(), still: make() }, (game, _rewind, now) => now && change(game.moving));
  it.run(2, false);
  it.run(1, true);
  expect(await changedRows(it)).toEqual(['game.moving']);
  it.run(1, false);
  expect(await changedRows(it)).toEqual([]);
});

test('an equal copy is no change, and nor is a link back to an owner that changed', async () => {
  const state = { time: 0, copied: deep(NaN), units: [] };
  state.units.push({ hp: 1, game: state }, { hp: 1, game: state });
  const it = inspected(state, (game) => {
    game.time++;
    game.copied = deep(NaN);
    game.units[1].hp++;
  });
  it.run(3);
  expect(await changedRows(it, ['game', 'game.units'])).toEqual(['game.time', 'game.units', 'game.units.1']);
});

test("a table's cell is marked for a change under it", async () => {
  const units = [0, 1].map(() => ({ bag: [deep(1)] }));
  const { inspector, run } = inspected({ units }, (game) => game.units[1].bag[0].a.b.c.d++);
  run(2);
  const { rows } = await inspector.table({ path: 'game.units', ...ALL });
  expect(rows.map(({ cells }) => cells[0].changed)).toEqual([false, true]);
});
