import { createRewind } from 'tickback';
import { start } from '../ways-in.js';

class Purse {
  #coins = 3;
  opened = 0;
  count() {
    this.opened++;
    return this.#coins;
  }
}

test('a method that reads a #private field works, and its public writes are recorded', () => {
  const { history, game, frame } = start('proxy', { purse: new Purse() });
  expect(frame(() => game.purse.count())).toBe(3);
  expect(history.series('game.purse.opened')).toEqual([0, 1]);
});

test('an object with #private fields can be the root', () => {
  const { history, game, frame } = start('proxy', new Purse());
  expect(frame(() => game.count())).toBe(3);
  expect(history.series('game.opened')).toEqual([0, 1]);
});

test.each(['raw', 'proxied'])('searches find a %s member, as they do without the proxy', (form) => {
  const raw = { id: 1 };
  const { game } = start('proxy', { list: [{}, raw], set: new Set([raw]), map: new Map([[raw, 'found']]) });
  const item = form === 'raw' ? raw : game.list[1];
  expect([game.list.includes(item), game.list.indexOf(item), game.list.lastIndexOf(item)]).toEqual([true, 1, 1]);
  expect([game.set.has(item), game.map.has(item), game.map.get(item)]).toEqual([true, true, 'found']);
  expect([game.set.add(item).size, game.map.set(item, 'again').size]).toEqual([1, 1]);
  expect([game.set.delete(item), game.map.delete(item)]).toEqual([true, true]);
});

test('an object has one proxy, however it is reached', () => {
  const orc = {};
  const { game } = start('proxy', { target: orc, list: [orc], set: new Set([orc]), map: new Map([[orc, orc]]) });
  const reached = [game.list[0], game.list.find(Boolean), ...game.set, ...[...game.map][0], game.list.pop()];
  expect(reached.map((each) => each === game.target)).toEqual(Array(6).fill(true));
});

test.each<[string, (game) => { hp: number }]>([
  ['for...of', ({ list }) => [...list][0]],
  ['filter', ({ list }) => list.filter(Boolean)[0]],
  ['at', ({ list }) => list.at(-1)],
  ['pop', ({ list }) => list.pop()],
  ['splice', ({ list }) => list.splice(0)[0]],
  ['a spread', (game) => ({ ...game }).orc],
  ['Object.values', (game) => Object.values(game)[0]],
  ['a descriptor', (game) => Object.defineProperties({}, Object.getOwnPropertyDescriptors(game))['orc']],
  ['Map.get', ({ map }) => map.get(1)],
  ['Map.values', ({ map }) => map.values().next().value],
  ['Set.entries', ({ set }) => [...set.entries()][0][1]],
  ['a frozen holder', ({ frozen }) => frozen.orc],
])('a write to an object got by %s is seen', (_, reach) => {
  const orc = { hp: 1 };
  const state = { orc, list: [orc], map: new Map([[1, orc]]), set: new Set([orc]), frozen: Object.freeze({ orc }) };
  const { history, game, frame } = start('proxy', state);
  frame(() => reach(game).hp++);
  expect(history.series('game.orc.hp')).toEqual([1, 2]);
});

test("a setter's and a method's own writes are seen", () => {
  class Tank {
    litres = 0;
    set gallons(gallons) {
      this.litres = gallons * 4;
    }
    drain() {
      this.litres = 0;
    }
  }
  const { history, game, frame } = start('proxy', { tank: new Tank() });
  frame(() => (game.tank.gallons = 2));
  frame(() => game.tank.drain());
  expect(history.series('game.tank.litres')).toEqual([0, 8, 0]);
});

test('a proxy passes for its target', () => {
  const state = { list: [1], map: new Map([[1, 2]]), date: new Date(0) };
  const { game } = start('proxy', state);
  expect([Array.isArray(game.list), game.map instanceof Map, game.map.size]).toEqual([true, true, 1]);
  expect(JSON.stringify(game)).toBe(JSON.stringify(state));
});

test('a write through a raw reference is missed', () => {
  const orc = { hp: 1 };
  const { history, frame } = start('proxy', { orc });
  frame(() => orc.hp++);
  expect(history.series('game.orc.hp')).toEqual([1, 1]);
});

test.each(['raw', 'proxied'])('once track reaches a %s object, raw writes to it and under it are seen', (form) => {
  const orc = { hp: 1, pos: { x: 1 } };
  const { rewind, history, game, frame } = start('proxy', { orc });
  rewind.track('scanned', { orc: form === 'raw' ? orc : game.orc });
  frame();
  frame(() => orc.hp++ && orc.pos.x++);
  expect(history.get('game.orc')).toEqual({ hp: 2, pos: { x: 2 } });
});

test('a proxy and its target are one node, and each holder gets back the form that it had', () => {
  const rewind = createRewind();
  const raw = { hp: 1 };
  const proxied = rewind.proxy('orc', raw);
  const holder = rewind.track('holder', { first: raw, second: proxied });
  rewind.record();
  holder.first = holder.second = null;
  rewind.record();
  rewind.seek(0);
  expect([holder.first === raw, holder.second === proxied]).toEqual([true, true]);
  const copy = rewind.history.get('holder', 0) as typeof holder;
  expect(copy.first).toBe(copy.second);
});

describe('objects that hold each other by their proxies, and leave between two updates', () => {
  function leave() {
    const { rewind, game, frame } = start('proxy', { orc: { hp: 1 } });
    frame(() => (game.orc.pet = { owner: game.orc }));
    game.orc = null;
    return { rewind, game, frame };
  }

  test('leave again in a replay', () => {
    const { rewind, game, frame } = leave();
    frame();
    expect([rewind.replay(), game.orc]).toEqual([{ ok: true, frames: 2 }, null]);
  });

  test('leave again when the game goes back to live', () => {
    const { rewind, game } = leave();
    rewind.seek(1);
    expect(game.orc.pet.owner).toBe(game.orc);
    rewind.resume();
    expect(game.orc).toBeNull();
  });
});

test('a replay repeats new keys, given between two updates, on an object and on one that holds its proxy', () => {
  const { rewind, game, frame } = start('proxy', { orc: { hp: 1 } });
  frame(() => (game.pet = { owner: game.orc }));
  game.orc.mana = 2;
  game.pet.name = 'Rex';
  frame();
  expect(rewind.replay()).toEqual({ ok: true, frames: 2 });
  expect([game.pet.name, game.pet.owner.mana]).toEqual(['Rex', 2]);
});
