import fc from 'fast-check';
import { createRewind } from 'tickback';
import { start, WAYS } from '../ways-in.js';

// Only a state of thousands of nodes is restored by generated code, and only a list of thousands has a mirror.

const COUNT = 2203;
const VALUES = [0, -0, 1, 0.5, NaN, 2 ** 31, -Infinity, undefined, null, true, 'text', 7n, Symbol.iterator];
const createUnits = () => Array.from({ length: COUNT }, (_, id) => ({ id, '"; odd key': 0.25, target: null }));
const look = (units) => units.map((unit) => [unit, Object.getPrototypeOf(unit), ...Object.entries(unit).flat()]).flat();
const isSame = (a, b) => a.length === b.length && a.every((value, at) => Object.is(value, b[at]));

const EDITS = [
  (units, at, value) => (units[at].id = value),
  (units, at, value) => (units[at]['"; odd key'] = value),
  (units, at) => (units[at].target = units[at + 1]),
  (units, at) => (units[at].target = { fresh: at }),
  (units, at, value) => (units[at].added = value),
  (units, at) => delete units[at].id,
  (units, at) => Object.setPrototypeOf(units[at], null),
  (units, at) => units.splice(at, 1),
  (units, at) => units.splice(at, 0, { id: -at, '"; odd key': 1, target: null }),
  (units, at) => ([units[at], units[at + 1]] = [units[at + 1], units[at]]),
];
const aPlace = fc.oneof(fc.nat(17), fc.nat(COUNT - 60));
const someEdits = fc.array(fc.tuple(fc.constantFrom(...EDITS), aPlace, fc.constantFrom(...VALUES)), { maxLength: 6 });

test.each(WAYS.slice(0, 2))('random edits to thousands of objects, in a pause too, are undone under %s', (way) => {
  const property = fc.property(fc.array(someEdits, { minLength: 6, maxLength: 6 }), (ticks) => {
    const units = createUnits();
    const { rewind, game, frame } = start(way, { units });
    const apply = (edits) => edits.forEach(([edit, at, value]) => edit(game.units, at, value));
    const frames = [look(units)];
    for (const edits of ticks) frames.push((frame(() => apply(edits)), look(units)));
    return [5, 0, 6, 2, 3, 1].every((at) => {
      rewind.seek(at);
      const isExact = isSame(look(units), frames[at]);
      apply(ticks[at % 6]);
      return isExact;
    });
  });
  fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test.each([...Array(10).keys(), COUNT - 4, COUNT - 1])('a change to member %i of a long list is seen', (at) => {
  const list: unknown[] = createUnits();
  const { history, frame, idle } = start('track', { list });
  for (const value of [0, -0, undefined, 'hole', { other: 1 }]) {
    idle(2);
    frame(() => (value === 'hole' ? delete list[at] : (list[at] = value)));
    expect(history.diff(history.last - 1, history.last)).not.toEqual([]);
  }
});

test("a restore of many objects reaches another rewind's proxies", () => {
  const units = createUnits();
  const [scanning, watching] = [createRewind(), createRewind()];
  scanning.track('units', units);
  const proxied = watching.proxy('units', units);
  for (const id of [1, 2]) {
    proxied[9].id = id;
    scanning.record();
    watching.record();
  }
  scanning.seek(0);
  watching.record();
  expect(watching.history.series('units.9.id')).toEqual([1, 2, 1]);
});

test('one frozen object among many is named, and the others are restored', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const units = createUnits();
  const { rewind, frame } = start('track', { units });
  frame(() => units.forEach((unit) => unit.id++));
  rewind.pause();
  Object.freeze(units[700]);
  rewind.seek(0);
  expect(units.slice(699, 702).map(({ id }) => id)).toEqual([699, 701, 701]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('game.units.700 could not be restored')]]);
  warn.mockRestore();
});

test('a view of a WebAssembly memory that has grown since is named', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const memory = new WebAssembly.Memory({ initial: 1 });
  const { rewind, game, frame } = start('track', { heap: new Uint8Array(memory.buffer) });
  frame(() => (memory.grow(1), (game.heap = new Uint8Array(memory.buffer))));
  rewind.seek(0);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('game.heap could not be restored')]]);
  warn.mockRestore();
});
