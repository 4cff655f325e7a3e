import { createRewind, tracked } from 'tickback';
import { parsePath } from '../../lib/base/path.js';
import { LiveState } from '../../lib/edit/live-state.js';

class Orc {
  @tracked accessor hp = 3;
  mood = tracked('calm');
  pos = { x: 1, y: 2 };
  think = () => 'hm';
  constructor(public name) {}
}

function world() {
  const key = { id: 1 };
  return {
    n: 0,
    flag: false,
    big: 5n,
    orcs: [new Orc('a'), new Orc('b')],
    items: new Map<unknown, unknown>([
      ['iron key', 1],
      [1, 'one'],
      ['1', 'text'],
      ['size', 9],
      [key, 4],
    ]),
    tags: new Set(['x', 'y']),
    bytes: Uint8Array.of(1, 2),
    table: { 5: 'five', 'a b': 2 },
    holes: [1, , 3],
  };
}

function start(way = 'track', options = {}) {
  const rewind = createRewind(options);
  const game = rewind[way]('game', world());
  const tick = rewind.loop(() => void (game.n += game.orcs[0].hp));
  tick();
  const state = new LiveState(rewind);
  return { rewind, game, tick, state, read: (path) => state.resolve(parsePath(path)).map(({ value }) => value) };
}

describe.each(['track', 'proxy'])('under %s', (way) => {
  test.each([
    'game.orcs.0.hp',
    'game.orcs[1].mood',
    'game.orcs.-1.name',
    'game.orcs.length',
    'game.items["iron key"]',
    'game.items[1]',
    'game.items["1"]',
    'game.items.1',
    'game.items.size',
    'game.tags.1',
    'game.tags.size',
    'game.bytes.-1',
    'game.bytes.length',
    'game.table.5',
    'game.table["a b"]',
    'game.holes.2',
  ])('%s is what the recording has there', (path) => {
    const { rewind, read } = start(way);
    expect(read(path)).toEqual([rewind.history.get(path)]);
  });

  test('every printed path leads back to its place, live and in the recording', () => {
    const { rewind, state, read } = start(way);
    const places = ['game.*', 'game.*.*', 'game.orcs.*.*'].flatMap((path) => state.resolve(parsePath(path)));
    expect(places.length).toBeGreaterThan(30);
    for (const place of places) {
      const path = state.reader.pathOf(place);
      expect(read(path)).toEqual([place.value]);
      if (!place.kind) expect(rewind.history.get(path)).toBe(place.value);
    }
  });

  test('edits are recorded with outsideWrites off, and replay', () => {
    const { rewind, game, tick, state } = start(way, { outsideWrites: false });
    state.set('game.orcs.*.hp', '2 * 5');
    state.set('game.orcs.0.pos', '{"x": "7", "z": 1}');
    state.set('game.flag', 'on');
    state.set('game.bytes.0', '257');
    state.insert('game.tags', 'z');
    state.insert('game.items', '3', 'gem');
    state.remove('game.orcs.1', 'game.items[1]', 'game.tags.0', 'game.table.5');
    tick();
    const { orcs, flag, bytes, tags, items, table, n } = rewind.history.get('game') as typeof game;
    expect([orcs.length, orcs[0].hp, orcs[0].pos, flag, bytes[0], n]).toEqual([1, 10, { x: 7, z: 1 }, true, 1, 13]);
    expect([[...tags], items.get('gem'), items.has(1), table]).toEqual([['y', 'z'], 3, false, { 'a b': 2 }]);
    expect(rewind.replay()).toMatchObject({ ok: true });
    rewind.seek(1);
    expect([game.orcs.length, game.orcs[0].hp, game.orcs[0].pos, game.flag]).toEqual([2, 3, { x: 1, y: 2 }, false]);
  });

  test('a new member takes after the last', () => {
    const { game, state } = start(way);
    state.insert('game.orcs', '{"name": "c"}');
    const orc = game.orcs[2];
    expect(orc).toBeInstanceOf(Orc);
    expect([orc.name, orc.hp, orc.mood.value, orc.think(), orc.pos]).toEqual(['c', 3, 'calm', 'hm', { x: 1, y: 2 }]);
    expect(orc.pos).not.toBe(game.orcs[1].pos);
  });
});

test('a new member shares the link back to its world', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { list: [] as { world: unknown; hp: number }[] });
  game.list.push({ world: game, hp: 2 });
  new LiveState(rewind).insert('game.list');
  expect([game.list[1].hp, game.list[1].world === game]).toEqual([2, true]);
});

test('no getter runs, and no path reaches a prototype or Function', () => {
  const rewind = createRewind();
  const getter = jest.fn();
  const game = { list: [], Orc, proto: Object.prototype, make: Function, orc: new Orc('a') };
  rewind.track('game', Object.defineProperty(game, 'lazy', { get: getter, enumerable: true }));
  const state = new LiveState(rewind);
  for (const path of [
    '__proto__',
    'constructor',
    'list.push',
    'Orc.prototype',
    'proto',
    'make',
    'orc.constructor',
    'lazy.x',
  ])
    expect(state.resolve(parsePath(`game.${path}`))).toEqual([]);
  expect(() => state.set('game.lazy', '1')).toThrow(/getter/);
  expect(() => state.insert('game', '1', '__proto__')).toThrow(/Choose another name/);
  expect(getter).not.toHaveBeenCalled();
});

test('an id follows its object, also into a frame from before it was removed', () => {
  const { rewind, game, tick, state } = start();
  const [first, second] = game.orcs;
  const { id } = state.reader.segmentTo({ key: second } as never) as { id: number };
  game.orcs.reverse();
  state.set(`#${id}.hp`, '8');
  expect([first.hp, second.hp]).toEqual([3, 8]);
  state.remove(`game.orcs[#${id}]`);
  tick();
  expect(() => state.set(`#${id}.hp`, '9')).toThrow(/has no #/);
  rewind.seek(1);
  state.set(`#${id}.hp`, '9');
  expect(second.hp).toBe(9);
});

test('a bound value goes through its setter, and a copy is handed over whole', () => {
  const rewind = createRewind();
  let score = 1;
  let store = Object.freeze({ list: Object.freeze([{ hp: 1 }]) });
  const before = store;
  rewind.bind(
    'score',
    () => score,
    (value) => (score = value),
  );
  rewind.bind(
    'store',
    () => store,
    (value) => (store = value),
    { copy: true },
  );
  const tick = rewind.loop(() => undefined);
  tick();
  const state = new LiveState(rewind);
  state.set('score', 'score + 4');
  state.set('store.list.0.hp', '7');
  const edited = store;
  state.insert('store.list', '{"hp": 2}');
  tick();
  expect([score, store, edited, before]).toEqual([
    5,
    { list: [{ hp: 7 }, { hp: 2 }] },
    { list: [{ hp: 7 }] },
    { list: [{ hp: 1 }] },
  ]);
  expect(rewind.history.get('store')).toEqual(store);
  expect(rewind.replay().ok).toBe(true);
});

test('an edit in a pause lets the game redraw', () => {
  const rewind = createRewind();
  const afterRestore = jest.fn();
  rewind.track('game', { x: 1 }, { afterRestore });
  rewind.record();
  const state = new LiveState(rewind);
  state.set('game.x', '2');
  expect(afterRestore).toHaveBeenCalledTimes(0);
  rewind.pause();
  state.set('game.x', '3');
  expect(afterRestore).toHaveBeenCalledTimes(1);
});

test('under trackedOnly a plain field is refused, and a Tracked or a member is not', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { orcs: [new Orc('a'), new Orc('b')] }, { trackedOnly: true });
  rewind.record();
  const state = new LiveState(rewind);
  expect(() => state.set('game.orcs.0.pos.x', '5')).toThrow(/game.orcs.0.pos.x is a plain field under trackedOnly/);
  state.set('game.orcs.0.hp', '5');
  state.remove('game.orcs.1');
  rewind.record();
  expect(rewind.history.get('game.orcs.*.hp')).toEqual([5]);
  expect(game.orcs[0].pos.x).toBe(1);
});

test('a refusal of one member changes none', () => {
  const { game, state } = start();
  Object.freeze(game.orcs[1].pos);
  expect(() => state.set('game.orcs.*.pos.x', '9')).toThrow(/game.orcs.1.pos.x is frozen/);
  expect(game.orcs[0].pos.x).toBe(1);
});

test('an immutable state is given anew, and shares what the edit did not touch', () => {
  const rewind = createRewind();
  const freeze = (value) => Object.freeze(value);
  let store = freeze({ list: freeze([freeze({ hp: 1 }), freeze({ hp: 2 }), freeze({ hp: 3 })]), other: {} });
  const before = store;
  rewind.bind(
    'store',
    () => store,
    (value) => (store = value),
    { immutable: true },
  );
  rewind.record();
  const state = new LiveState(rewind);
  state.set('store.list.1.hp', '7');
  state.remove('store.list.0');
  rewind.record();
  expect(before.list).toEqual([{ hp: 1 }, { hp: 2 }, { hp: 3 }]);
  expect(rewind.history.get('store.list')).toEqual([{ hp: 7 }, { hp: 3 }]);
  expect(store.other).toBe(before.other);
  expect(store.list[1]).toBe(before.list[2]);
  expect(Object.isFrozen(store.list[0])).toBe(true);
});
