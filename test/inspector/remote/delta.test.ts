import fc from 'fast-check';
import { applyDelta, deltaOf } from '../../../lib/inspector/remote/delta.js';

const wire = (value) => JSON.parse(JSON.stringify({ value })).value;
const key = fc.constantFrom('a', 'b', 'length', 'shift', '__proto__', 'constructor');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, 'x', null, true),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.dictionary(key, tie('json')),
  ),
}));

it('turns any JSON value into any other, and leaves the first as it was', () => {
  fc.assert(
    fc.property(json.map(wire), json.map(wire), (before, after) => {
      const kept = JSON.stringify(before);
      const result = applyDelta(before, wire(deltaOf(before, after)));
      expect(deltaOf(result, after)).toBeUndefined();
      expect(wire(result)).toEqual(after);
      expect(JSON.stringify(before)).toBe(kept);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('sends only the new end of a list that scrolls', () => {
  const [before, after] = [0, 2].map((start) => Array.from({ length: 500 }, (_, index) => Math.sin(start + index)));
  const delta = deltaOf(before, after);
  expect(Object.keys(delta)).toEqual(['498', '499', 'shift', 'length']);
  expect(applyDelta(before, delta)).toEqual(after);
});
