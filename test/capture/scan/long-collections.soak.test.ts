import fc from 'fast-check';
import { start, WAYS } from '../ways-in.js';

const LENGTH = 1500;
const range = (from, count) => Array.from({ length: count }, (_, at) => from + at);
/** Objects, repeated numbers and strings, so that lining up the old members with the new is ambiguous. */
const memberOf = (n) => [{ n }, n % 7, `s${n % 5}`, n / 3][n % 4];

/** Each edit takes `cut` members out at `at`, and puts `added` new ones in. */
const COLLECTIONS = {
  'an array': {
    create: () => range(0, LENGTH).map(memberOf),
    edit: (list, at, cut, added) => list.splice(at, cut, ...added.map(memberOf)),
    read: (list) => [...list],
  },
  'a Map': {
    create: () => new Map(range(0, LENGTH).map((n) => [n, memberOf(n)])),
    edit(map, at, cut, added) {
      range(at, cut).forEach((key) => map.delete(key));
      added.forEach((n) => map.set(n % LENGTH, memberOf(n)));
    },
    read: (map) => [...map].flat(),
  },
  'a lookup table': {
    create: () => Object.fromEntries(range(0, LENGTH).map((n) => [`k${n}`, memberOf(n)])),
    edit(table, at, cut, added) {
      range(at, cut).forEach((key) => delete table[`k${key}`]);
      added.forEach((n) => (table[n % 3 ? `k${n % LENGTH}` : n] = memberOf(n)));
    },
    read: (table) => Object.entries(table).flat(),
  },
  'a typed array': {
    create: () => new Uint8Array(LENGTH * 7 + 1),
    edit: (view, at, cut, added) => view.fill(added.length, at * 7, at * 7 + cut * 3),
    read: (view) => [view.join()],
  },
};

const aCount = fc.constantFrom(0, 1, 1, 2, 8, 9, 400);
const anEdit = fc.tuple(fc.nat(LENGTH), aCount, fc.tuple(fc.nat(5000), aCount));
const someTicks = fc.array(fc.array(anEdit, { maxLength: 5 }), { minLength: 8, maxLength: 12 });

describe.each(Object.keys(COLLECTIONS))('random edits to %s of many members', (name) => {
  test.each(WAYS.slice(0, 2))('are exact under %s', (way) => {
    const { create, edit, read } = COLLECTIONS[name];
    const property = fc.property(someTicks, (ticks) => {
      const raw = create();
      const { rewind, game, frame } = start(way, { members: raw });
      const frames = [read(raw)];
      for (const edits of ticks) {
        frame(() => edits.forEach(([at, cut, added]) => edit(game.members, at, cut, range(...added))));
        frames.push(read(raw));
      }
      return frames.every((expected, at) => {
        rewind.seek(at);
        const actual = read(raw);
        return actual.length === expected.length && actual.every((member, index) => member === expected[index]);
      });
    });
    fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
  });
});
