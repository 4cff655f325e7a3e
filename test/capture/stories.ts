// States that are hard to restore. Each story makes a state, and has one write to it for each frame.
import { runInNewContext } from 'node:vm';

export const AWKWARD_VALUES = [
  ...[NaN, Infinity, -Infinity, 0, -0, 2 ** 53, -(2 ** 31), 2 ** 31, 5e-324, Number.MAX_VALUE, 0.1],
  ...[0n, -1n, 2n ** 200n, undefined, null, true, false, '', '0', '\ud800', '\udfff x \ud83d\ude00', '\ufeff\0'],
];
export const AWKWARD_KEYS = [
  ...['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length', 'size', 'value', 'a.b', '', ' ', '*', '#1'],
  ...['"', "'", '\\', '\n', '\u2028', '`${1}`', '"]; throw 1; //', '*/', '-1', '01', '1.5', 'é', '\ud800', '$args'],
];
const VIEW_TYPES = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array],
  ...[Int32Array, Uint32Array, Float32Array, Float64Array],
];

export function define(object, key, value, enumerable = true) {
  return Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}

class Orc {
  hp = 3;
}
class Ghost {}
class Party extends Array {
  leader = 'none';
}
class Registry extends Map {
  version = 0;
}
const secret = Symbol('secret');
const story = (create, ...writes) => ({ create, writes });
const keysOf = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`key${index}`, index]));

export const STORIES = {
  'a Map whose key is deleted and added again': story(
    () => ({ map: new Map<unknown, unknown>().set('a', 1).set(1, { n: 1 }).set('1', 2).set(NaN, 3), key: {} }),
    ({ map, key }) => map.set(key, key),
    ({ map }) => map.delete('a') && map.set('a', 1),
    ({ map }) => map.get(1).n++,
    ({ map, key }) => map.delete(key) && map.delete(NaN),
    ({ map }) => map.set('1', undefined),
    ({ map }) => map.clear(),
  ),
  'a Set whose member is deleted and added again': story(
    () => ({ set: new Set([1, '1', NaN, undefined, { n: 1 }]), member: { n: 2 } }),
    ({ set, member }) => set.add(member),
    ({ set }) => set.delete(1) && set.add(1),
    ({ set }) => set.forEach((member) => member?.n && member.n++),
    ({ set, member }) => set.delete(member),
    ({ set }) => set.clear(),
  ),
  'instances, prototypes and dates': story(
    () => {
      const orc = new Orc();
      return { orc, heir: Object.create(orc), bare: Object.create(null), date: new Date(5) };
    },
    ({ orc, bare }) => (bare.x = orc.hp--),
    ({ heir }) => (heir.hp = 9),
    ({ orc }) => (orc.mana = 1),
    ({ heir }) => delete heir.hp,
    ({ date }) => date.setFullYear(2040),
    ({ date }) => date.setTime(NaN),
    ({ orc }) => Object.setPrototypeOf(orc, Ghost.prototype),
    ({ bare }) => Object.setPrototypeOf(bare, Orc.prototype),
  ),
  'subclasses of Array and Map with fields': story(
    () => ({ party: new Party(), registry: new Registry() }),
    ({ party }) => party.push((party.leader = new Orc())),
    ({ registry }) => registry.set('a', ++registry.version),
    ({ party, registry }) => party.pop() && registry.version++,
  ),
  'cycles and shared objects': story(
    () => ({ child: {}, list: [] }),
    (game) => (game.child.parent = game),
    (game) => game.list.push(game.child, game.list, game.child),
    (game) => (game.child = { older: game.child }),
    (game) => (game.list.length = 0),
  ),
  'awkward values in a field, an array and a Map': story(
    () => ({ value: 1, list: [1], map: new Map() }),
    ...[...AWKWARD_VALUES, secret, Math.abs, {}, 1].map((value) => (game) => {
      game.value = game.list[0] = value;
      game.map.set('value', value);
    }),
  ),
  'undefined beside a missing key': story(
    () => ({ a: undefined, list: [undefined] }),
    (game) => delete game.a && delete game.list[0],
    (game) => (game.b = game.list[0] = undefined),
  ),
  'typed arrays of each type': story(
    () => ({ views: VIEW_TYPES.map((Type) => new Type(5)), big: [new BigInt64Array(2), new BigUint64Array(2)] }),
    ({ views }) => views.forEach((view) => (view[3] = 123)),
    ({ views }) => views.forEach((view) => (view[4] = -0)),
    ({ views }) => views.forEach((view) => view.fill(NaN, 2)),
    ({ big }) => big.forEach((view) => (view[1] = -1n)),
    ({ views }) => (views[0] = new Int8Array(7).fill(7)),
  ),
  'views that share a buffer': story(
    () => {
      const buffer = new ArrayBuffer(24);
      return { odd: new Uint8Array(buffer, 3, 7), floats: new Float32Array(buffer, 4), data: new DataView(buffer) };
    },
    ({ odd }) => odd.fill(200),
    ({ floats }) => (floats[4] = 1.5),
    ({ data }) => data.setFloat64(1, Math.PI),
    (game) => (game.data = null),
    ({ odd }) => odd.reverse(),
  ),
  'each method of an array': story(
    () => ({ list: [] }),
    ...[1, 2, 3, 4, 5].map((n) => (game) => game.list.push(n)),
    ({ list }) => list.pop() && list.pop(),
    ({ list }) => list.push(9) && list.unshift(8),
    ({ list }) => list.sort(),
    ({ list }) => list.reverse(),
    ({ list }) => list.splice(1, 2, {}, 'x', null),
    ({ list }) => list.copyWithin(0, 3),
    ({ list }) => list.shift(),
    ({ list }) => list.fill(0.5, 1),
    ({ list }) => (list.length = 0),
  ),
  'holes and sparse arrays': story(
    () => ({ list: [1, , 3] }),
    ({ list }) => delete list[0],
    ({ list }) => (list[1] = undefined),
    ({ list }) => (list.length = 6),
    ({ list }) => (list[4_000_000_000] = 'far'),
    ({ list }) => (list[70] = 'near'),
    ({ list }) => (list.length = 100_000),
    ({ list }) => (list.length = 2),
  ),
  'keys that come, go and change places': story(
    () => ({ a: 1, b: 2 }),
    (game) => (game.c = 3),
    (game) => delete game.c,
    (game) => delete game.b && (game.d = 2),
    (game) => delete game.a && (game.a = 1),
    (game) => (game[7] = game[2] = 0),
    (game) => Object.keys(game).forEach((key) => delete game[key]),
  ),
  'a lookup table of many keys': story(
    () => ({ table: keysOf(127) }),
    ({ table }) => Object.assign(table, keysOf(300)),
    ({ table }) => delete table.key0 && (table.key0 = 0),
    ({ table }) => table.key200++,
    ({ table }) => Object.keys(keysOf(298)).forEach((key) => delete table[key]),
  ),
  'symbol and non-enumerable keys': story(
    () => ({ owner: define({ [secret]: 1, shown: 1 }, 'hidden', { n: 1 }, false) }),
    ({ owner }) => owner[secret]++,
    ({ owner }) => owner.hidden.n++,
    ({ owner }) => (owner.hidden = undefined),
    ({ owner }) => delete owner.hidden,
    ({ owner }) => delete owner[secret],
  ),
  'frozen and sealed objects': story(
    () => ({ frozen: Object.freeze({ child: { n: 1 } }), list: Object.freeze([[1]]), sealed: Object.seal({ n: 1 }) }),
    ({ frozen, list }) => list[0].push(frozen.child.n++),
    ({ sealed }) => sealed.n++,
    (game) => (game.frozen = Object.freeze({ ...game.frozen })),
    ({ frozen }) => frozen.child.n++,
  ),
  'awkward keys': story(
    () => ({ old: Object.fromEntries(AWKWARD_KEYS.map((key) => [key, 0])), fresh: {} }),
    ({ old }) => AWKWARD_KEYS.forEach((key) => old[key]++),
    ({ fresh }) => AWKWARD_KEYS.forEach((key) => define(fresh, key, { key })),
    ({ old }) => AWKWARD_KEYS.forEach((key) => delete old[key]),
  ),
  'entities that spawn, despawn, change as they leave and come back': story(
    () => ({ orcs: [new Orc(), new Orc()], target: null }),
    ({ orcs }) => orcs.push(new Orc()),
    ({ orcs }) => Object.assign(orcs.shift(), { hp: 0, dead: true }),
    (game) => (game.target = game.orcs.pop()),
    (game) => game.orcs.unshift(game.target) && (game.target = null),
    (game) => (game.orcs = game.orcs.filter((_, index) => index > 0)),
  ),
  'an object made afresh each tick': story(
    () => ({ pos: { x: 0, y: 0 } }),
    ...Array(5).fill((game) => (game.pos = { x: game.pos.x + 0.1, y: game.pos.y - 1 })),
  ),
  'a buffer that is resized': story(
    () => ({ view: new Uint8Array(Reflect.construct(ArrayBuffer, [4, { maxByteLength: 64 }])).fill(1) }),
    ({ view }) => (view.buffer.resize(40), view.fill(2, 30)),
    ({ view }) => view.buffer.resize(2),
    ({ view }) => view.buffer.resize(4),
  ),
  "Node's buffers and shared memory": story(
    () => ({ pooled: Buffer.from('abc'), shared: new Int32Array(new SharedArrayBuffer(8)) }),
    ({ pooled, shared }) => (shared[1] = pooled.write('x')),
    (game) => (game.pooled = Buffer.from('longer')),
  ),
  'classes that are named like built-in ones': story(
    () => [class Map {}, class Array {}, class Event {}, class URL {}].map((Type) => new Type()),
    (list) => list.forEach((each) => (each.n = 1)),
    (list) => list.forEach((each) => each.n++),
  ),
  'a key that is hidden and shown again': story(
    () => ({ a: 1, b: 2 }),
    (game) => define(game, 'a', 3, false),
    (game) => game.a++,
    (game) => define(game, 'a', 5, true),
  ),
  'a long string': story(
    () => ({ text: '' }),
    (game) => (game.text = 'é\ud83d\ude00'.repeat(30_000)),
    (game) => (game.text = game.text.slice(2)),
  ),
  'objects from another realm': story(
    () =>
      runInNewContext('({ list: [{}], map: new Map(), set: new Set(), date: new Date(0), grid: new Int16Array(4) })'),
    ({ list, map, set }) => map.set('first', list[0]) && set.add(list[0]),
    ({ list }) => list.push((list[0].n = 1)),
    ({ date, grid }) => (grid[3] = date.setTime(123)),
    ({ map, set }) => (map.clear(), set.clear()),
  ),
};
