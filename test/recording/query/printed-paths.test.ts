import fc from 'fast-check';
import { createRewind, tracked } from 'tickback';
import { AWKWARD_KEYS, AWKWARD_VALUES, define } from '../../capture/stories.js';

const aName = fc.oneof(
  fc.constantFrom(...AWKWARD_KEYS, '0', '1', '-0', '1e21', '12345678901234567890', 'true', 'NaN', 'not', 'is', 'a'),
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const aSymbol = fc.constantFrom('a', 'b').map((description) => Symbol(description));
const aField = fc.oneof({ weight: 5, arbitrary: aName }, { weight: 1, arbitrary: aSymbol });
const aMapKey = fc.oneof(aField, fc.constantFrom(...AWKWARD_VALUES, 1, -1, 1e21, 1.5), fc.constant(0).map(Object));
const { aPlan } = fc.letrec((tie) => ({
  aPlan: fc.oneof(
    { maxDepth: 3 },
    fc.constant(undefined),
    fc.record({
      kind: fc.constantFrom('object', 'table', 'array', 'sparse', 'map', 'set', 'cell'),
      fields: fc.array(fc.tuple(aField, tie('aPlan')), { maxLength: 3 }),
      members: fc.array(fc.tuple(aMapKey, tie('aPlan')), { maxLength: 3 }),
    }),
  ),
}));

/** Builds a plan. Each leaf is a Tracked with a number of its own, and is added to `leaves`. */
function build(plan, leaves) {
  if (!plan) return leaves[leaves.push(tracked(leaves.length + 1)) - 1];
  const { kind, fields, members } = plan;
  if (kind === 'cell') return tracked(build(fields[0]?.[1], leaves));
  const owner = { object: {}, table: { 7: 0 }, array: [], sparse: Array(5000), map: new Map(), set: new Set() }[kind];
  for (const [key, child] of members) {
    if (owner instanceof Map && !owner.has(key)) owner.set(key, build(child, leaves));
    else if (owner instanceof Set) owner.add([build(child, leaves)]);
    else if (Array.isArray(owner)) owner.push(build(child, leaves));
  }
  for (const [key, child] of fields) if (!Object.hasOwn(owner, key)) define(owner, key, build(child, leaves));
  return owner;
}

test('every printed path parses back to the same slot, alone and in a condition', () => {
  const property = fc.property(aName.filter(Boolean), aPlan, (root, plan) => {
    const rewind = createRewind();
    const leaves = [];
    rewind.track(root, build(plan, leaves));
    rewind.record();
    for (const leaf of leaves) leaf.value *= -1;
    rewind.record();

    const changes = rewind.history.diff(0, 1);
    expect(changes).toHaveLength(leaves.length);
    for (const { path, before, after } of changes) {
      expect([path, ...rewind.history.series(path)]).toEqual([path, before, after]);
      expect([path, rewind.history.find(`${path} == ${after}`)]).toEqual([path, 1]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('paths are printed with dots where that is unambiguous', () => {
  const rewind = createRewind();
  const leaf = () => ({ n: 0 });
  const map = new Map<unknown, { n: number }>().set('name', leaf()).set(1, leaf()).set('1', leaf());
  const game = rewind.track('game', { list: [leaf()], 'iron key': leaf(), map });
  rewind.record();
  for (const each of [game.list[0], game['iron key'], ...map.values()]) each.n++;
  rewind.record();
  expect(new Set(rewind.history.diff(0, 1).map(({ path }) => path))).toEqual(
    new Set(['game.list.0.n', 'game["iron key"].n', 'game.map.name.n', 'game.map[1].n', 'game.map["1"].n']),
  );
});
