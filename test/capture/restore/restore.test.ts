import { collectWarnings } from '../../base/refusals.js';
import { differenceBetween, snapshot } from '../../support/snapshot.js';
import { define } from '../stories.js';
import { start, WAYS_AND_SIZES } from '../ways-in.js';

const warnings = collectWarnings();

describe.each(WAYS_AND_SIZES)('under %s, in a %s state, a restore', (way, size) => {
  test('compares against the live values, so it undoes what a pause changed', () => {
    const state = { a: 1, b: 2, list: [1, 2], map: new Map([[1, 2]]), grid: new Uint8Array(2), date: new Date(1) };
    const { rewind, idle } = start(way, state, { size });
    const expected = snapshot(state);
    idle(2);
    rewind.seek(1);
    // A renderer holds raw references, even under `proxy`.
    delete state.a;
    Object.assign(state, { a: 1, b: 3, extra: true });
    state.list.push(3);
    state.map.clear();
    state.grid[1] = state.date.setTime(9);
    rewind.seek(1);
    expect(differenceBetween(expected, snapshot(state))).toBeUndefined();
  });

  test('writes only what differs', () => {
    const written = [];
    const note =
      (trap) =>
      (target, key, ...rest) => {
        written.push(key);
        return Reflect[trap](target, key, ...rest.slice(0, 1));
      };
    const traps = { set: note('set'), defineProperty: note('defineProperty'), deleteProperty: note('deleteProperty') };
    const raw = { same: 1, nan: NaN, moved: 1 };
    const { rewind, game, frame } = start(way, { spied: new Proxy(raw, traps) }, { size });
    frame(() => game.spied.moved++);
    written.length = 0;
    rewind.seek(0);
    expect([raw.moved, written]).toEqual([1, ['moved']]);
  });

  test('runs no getter or setter, and neither do recording and reading', () => {
    const touched = jest.fn(() => {
      throw new Error('An accessor ran');
    });
    const accessor = { get: touched, set: touched, enumerable: true, configurable: true };
    const prototype = Object.defineProperties({}, { inherited: accessor, shadowed: accessor });
    const owner = define(Object.defineProperty(Object.create(prototype), 'own', accessor), 'shadowed', 1);
    const list = Object.defineProperty([1], 'top', accessor);
    const { rewind, history, game, frame, idle } = start(way, { owner, list }, { size });
    idle(300);
    frame(() => delete game.owner.shadowed);
    frame(() => delete game.owner.own);
    rewind.seek(0);
    history.get('game', 0);
    history.diff(0, 302);
    history.coverage(0);
    history.costs();
    expect(Object.getOwnPropertyDescriptor(owner, 'own')).toEqual(accessor);
    expect(Object.getOwnPropertyDescriptor(owner, 'shadowed').value).toBe(1);
    expect(touched).not.toHaveBeenCalled();
  });

  test('runs no getter at an index of an array', () => {
    const get = jest.fn();
    const list = Object.defineProperty([1, 2], 1, { get, enumerable: true, configurable: true });
    const { rewind, game, frame } = start(way, { list }, { size });
    frame(() => game.list[0]++);
    rewind.seek(0);
    expect([list[0], get.mock.calls.length]).toEqual([1, 0]);
  });

  test("runs no method that a subclass has put in place of a collection's own", () => {
    class Locked extends Map {}
    class LockedList extends Array {}
    const state = { map: new Locked([[1, 1]]), list: LockedList.of(1) };
    const override = jest.fn();
    for (const name of ['set', 'delete', 'clear', 'forEach', 'entries', 'keys', 'push', 'splice', Symbol.iterator])
      Locked.prototype[name] = LockedList.prototype[name] = override;
    const { rewind, game, frame } = start(way, state, { size });
    frame(() => Map.prototype.set.call(state.map, (game.list[1] = 2), 2));
    rewind.seek(0);
    expect([state.map.size, state.list.length, override.mock.calls.length]).toEqual([1, 1, 0]);
  });

  test('revives an object with the fields that it had, whatever befell it outside the graph', () => {
    const orc = { hp: 3, bag: ['axe'] };
    const expected = snapshot(orc);
    const state = { orcs: [orc] };
    const { rewind, game, frame, idle } = start(way, state, { size });
    frame(() => game.orcs.pop());
    idle(2);
    orc.bag.pop();
    delete orc.hp;
    orc[Symbol('pooled')] = true;
    rewind.seek(0);
    expect(state.orcs[0]).toBe(orc);
    expect(differenceBetween(expected, snapshot(orc))).toBeUndefined();
  });

  test('tells apart the lives of a pooled object', () => {
    const bullet = { x: 1 };
    const state = { bullets: [bullet] };
    const { rewind, game, frame } = start(way, state, { size });
    frame(() => game.bullets.pop());
    frame(() => game.bullets.push(Object.assign(bullet, { x: 2 })));
    const seen = [0, 2, 1, 0].map((at) => (rewind.seek(at), state.bullets.map(({ x }) => x)));
    expect(seen).toEqual([[1], [2], [], [1]]);
    expect(state.bullets[0]).toBe(bullet);
  });

  test('survives a buffer that has been detached', () => {
    const grid = new Uint8Array(8).fill(1);
    const state = { n: 0, grid, data: new DataView(grid.buffer), buffer: grid.buffer };
    const { rewind, history, game, frame } = start(way, state, { size });
    frame(() => structuredClone(grid.buffer, { transfer: [grid.buffer] }));
    frame(() => game.n++);
    rewind.seek(0);
    expect(state.n).toBe(0);
    expect([history.get('game.grid.7', 0), history.get('game.grid.length', 2)]).toEqual([1, 0]);
    expect(warnings).toEqual([expect.stringContaining('detached')]);
  });

  test('says once which object has been frozen since, and restores the rest', () => {
    const state = { config: { n: 0 }, n: 0 };
    const { rewind, game, frame } = start(way, state, { size });
    frame(() => Object.freeze(Object.assign(game.config, { n: ++game.n })));
    rewind.seek(0);
    rewind.seek(0);
    expect(state).toEqual({ config: { n: 1 }, n: 0 });
    expect(warnings).toEqual([expect.stringContaining('game.config')]);
  });

  test('keeps functions and host objects by reference', () => {
    const things = [() => 1, new WeakMap(), Promise.resolve(), new URL('https://example.com'), /x/, new Error('x')];
    const state = { thing: null };
    const { rewind, game, frame } = start(way, state, { size });
    things.forEach((thing) => frame(() => void (game.thing = thing)));
    things.forEach((thing, index) => {
      rewind.seek(index + 1);
      expect(state.thing).toBe(thing);
    });
  });
});
