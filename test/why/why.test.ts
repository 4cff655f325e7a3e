import { createRewind } from 'tickback';
import { start, WAYS } from '../capture/ways-in.js';
import { differenceBetween, snapshot } from '../support/snapshot.js';
import { VARIABLES } from '../timeline/variables.js';

const topOf = (write) => write.stack?.split('\n')[0];

/** These two read a variable that only their getter can reach, so there is no field to trap. */
const THROUGH_COPIES = ['bind of a fresh object', 'bind with copy'];

describe.each(Object.keys(VARIABLES))('under %s', (way) => {
  function twoWriters() {
    const rewind = createRewind();
    const box = VARIABLES[way](rewind);
    const writers = { heal: () => (box.value += 10), hurt: () => (box.value -= 1), keep: () => (box.value += 0) };
    const tick = rewind.loop((names: string[]) => names.forEach((name) => writers[name]()));
    [[], ['heal'], [], ['heal', 'hurt', 'keep'], ['keep']].forEach((names) => tick(names));
    return { rewind, box, tick };
  }

  test('why gives the last change up to a frame', () => {
    const { rewind } = twoWriters();
    expect(rewind.why('game.value')).toMatchObject({ frame: 4, path: 'game.value', before: 10, after: 19 });
    expect(rewind.why('game.value', 3)).toMatchObject({ frame: 2, before: 0, after: 10 });
    expect(rewind.why('game.value', 1)).toBeUndefined();
  });

  test('its stack starts at the last line that changed the value', () => {
    const { rewind } = twoWriters();
    const line = (name) => (THROUGH_COPIES.includes(way) ? undefined : expect.stringMatching(`${name} .*why.test.ts`));
    expect([topOf(rewind.why('game.value')), topOf(rewind.why('game.value', 2))]).toEqual([line('hurt'), line('heal')]);
  });

  test('it leaves a live game as it was, pending writes included', () => {
    const { rewind, box, tick } = twoWriters();
    box.value = 50;
    rewind.why('game.value', 2);
    expect([box.value, rewind.paused, rewind.frame]).toEqual([50, false, 5]);
    tick(['hurt']);
    expect([rewind.history.series('game.value'), rewind.replay().ok]).toEqual([[0, 0, 10, 10, 19, 19, 49], true]);
  });

  test('in a pause it asks about the frame shown, and keeps edits', () => {
    const { rewind, box } = twoWriters();
    rewind.seek(3);
    box.value = 50;
    expect([rewind.why('game.value').frame, box.value, rewind.frame, rewind.paused]).toEqual([2, 50, 3, true]);
  });

  test('a write from outside the update has no stack', () => {
    const { rewind, box, tick } = twoWriters();
    box.value = 50;
    tick(['keep']);
    expect(rewind.why('game.value')).toStrictEqual({
      frame: 6,
      path: 'game.value',
      before: 19,
      after: 50,
      reason: 'It was written outside the update.',
    });
  });
});

const WRITES: [string, string, (game) => unknown][] = [
  ['an element', 'game.list.1', (game) => (game.list[1] = 9)],
  ['an element past the end', 'game.list.3', (game) => (game.list[3] = 9)],
  ['push', 'game.list.3', (game) => game.list.push(9)],
  ['pop', 'game.list.2', (game) => game.list.pop()],
  ['pop, for the length', 'game.list.length', (game) => game.list.pop()],
  ['shift', 'game.list.0', (game) => game.list.shift()],
  ['sort', 'game.list.0', (game) => game.list.sort()],
  ['push, for the whole array', 'game.list', (game) => game.list.push(9)],
  ['Map.set', 'game.map.gold', (game) => game.map.set('gold', 9)],
  ['Map.set of a new key', 'game.map[7]', (game) => game.map.set(7, 9)],
  ['Map.delete', 'game.map.gold', (game) => game.map.delete('gold')],
  ['Set.add', 'game.set', (game) => game.set.add(9)],
  ['Set.clear', 'game.set.size', (game) => game.set.clear()],
  ['a new key', 'game.pos.z', (game) => (game.pos.z = 9)],
  ['a new key in a bare object', 'game.bare.z', (game) => (game.bare.z = 9)],
  ['Object.assign', 'game.pos.x', (game) => Object.assign(game.pos, { x: 9 })],
  ['a replaced owner', 'game.pos.x', (game) => (game.pos = { x: 9 })],
  ['a write under the path', 'game.pos', (game) => game.pos.x++],
  ['a spawn', 'game.orcs.1.hp', (game) => game.orcs.push({ hp: 9 })],
  ['a despawn', 'game.orcs.0', (game) => game.orcs.splice(0, 1)],
  ['a wildcard', 'game.orcs.*.hp', (game) => game.orcs[0].hp--],
  ['a Date', 'game.date', (game) => game.date.setTime(9)],
  ['a delete', 'game.pos.x', (game) => delete game.pos.x],
  ['a delete of the owner', 'game.orcs.0.hp', (game) => delete game.orcs[0]],
  ['defineProperty', 'game.pos.x', (game) => Object.defineProperty(game.pos, 'x', { value: 9 })],
  ['a new length', 'game.list.length', (game) => (game.list.length = 0)],
  ['a new length, for a member', 'game.orcs.0.hp', (game) => (game.orcs.length = 0)],
  ['a borrowed method', 'game.list.2', (game) => Array.prototype.pop.call(game.list)],
  ['a write to a sealed object', 'game.sealed.x', (game) => game.sealed.x++],
  ['a write to a typed array', 'game.grid.1', (game) => (game.grid[game.grid.length - 1] = 9)],
  ["a typed array's method", 'game.grid', (game) => game.grid.fill(9)],
  ["a DataView's method", 'game.bytes', (game) => game.bytes.setUint16(0, 9)],
  ['a new order', 'game.pair', (game) => game.pair.reverse()],
  ['a swap', 'game.pair', ({ pair }) => ([pair[0], pair[1]] = [pair[1], pair[0]])],
];

describe.each(WAYS)('under %s, why names the line', (way) => {
  const createState = () => ({
    ...{ list: [3, 2, 1], orcs: [{ hp: 1 }], pos: { x: 1 }, bare: Object.create(null) },
    ...{ map: new Map([['gold', 1]]), set: new Set([1]), date: new Date(1), grid: new Uint8Array(2) },
    ...{ sealed: Object.seal({ x: 1 }), bytes: new DataView(new ArrayBuffer(2)), pair: [{}, {}] },
  });

  test.each(WRITES)('of %s', (_, path, write) => {
    const state = createState();
    const { rewind, game, frame, idle } = start(way, state);
    frame(() => write(game));
    idle(2);
    const before = snapshot(state);
    const found = rewind.why(path);
    expect([found.frame, topOf(found)]).toEqual([1, expect.stringContaining('why.test.ts')]);
    expect(differenceBetween(before, snapshot(state))).toBeUndefined();
  });

  test('of a write to an object that was spawned earlier in that tick', () => {
    const { rewind, game, frame } = start(way, createState());
    const wound = (orc) => orc.hp--;
    frame(() => game.orcs.push({ hp: 9 }) && wound(game.orcs[1]));
    expect(topOf(rewind.why('game.orcs.1.hp'))).toContain('wound');
  });
});

test('why looks back over many chunks', () => {
  const { rewind, game, frame, idle } = start('track', { n: 0 });
  frame(() => game.n++);
  idle(5000);
  expect(rewind.why('game.n').frame).toBe(1);
});

test('why finds a change at any distance', () => {
  const { rewind, game, frame, idle } = start('track', { n: 0 }, { maxFrames: 400 });
  idle(20);
  frame(() => game.n++);
  idle(200);
  const found = Array.from({ length: 201 }, (_, distance) => rewind.why('game.n', 21 + distance).frame);
  expect(new Set(found)).toEqual(new Set([21]));
});

test('a re-run that takes another course names no line', () => {
  const { rewind, game, frame } = start('track', { n: 0 });
  frame(() => (game.n = Math.random()));
  expect(rewind.why('game.n')).toStrictEqual({
    frame: 1,
    path: 'game.n',
    before: 0,
    after: game.n,
    reason: expect.stringContaining('another course'),
  });
});

test('a key that the update adds only if it is missing is traced', () => {
  const { rewind, game, frame } = start('track', { scores: {} });
  frame(() => 'ann' in game.scores || (game.scores['ann'] = 1));
  expect(topOf(rewind.why('game.scores.ann'))).toEqual(expect.stringContaining('why.test.ts'));
});

test('a field that the update freezes after writing it is put back as a field', () => {
  const { rewind, game, frame } = start('track', { pos: null });
  frame(() => {
    game.pos = { x: 1 };
    game.pos.x++;
    Object.freeze(game.pos);
  });
  const before = snapshot(game);
  expect(rewind.why('game.pos.x')).toMatchObject({ after: 2, stack: expect.stringContaining('why.test.ts') });
  expect(differenceBetween(before, snapshot(game))).toBeUndefined();
});

test('a field that the update writes after sealing its object is traced', () => {
  const { rewind, game, frame } = start('track', { pos: null });
  const move = () => game.pos.x++;
  frame(() => Object.seal((game.pos = { x: 1 })) && move());
  expect(topOf(rewind.why('game.pos.x'))).toContain('move');
});

test("the stack ends at the update, with none of tickback's own lines", () => {
  const { rewind, game, frame } = start('track', { hp: 3 });
  frame(() => game.hp--);
  const lines = rewind.why('game.hp').stack.split('\n');
  expect(lines[0]).toContain('why.test.ts');
  expect(lines.filter((line) => /[/\\]lib[/\\]replay/.test(line))).toEqual([]);
});
