import fc from 'fast-check';
import { createRewind } from 'tickback';
import { EXTREMES, someCourses } from '../courses.js';

const bytesOf = (view) => [...new Uint8Array(view.buffer)];
const HOLDERS = {
  fields: [(count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`n${at}`, 0])), Object.values],
  'an array': [(count) => Array(count).fill(0), Object.values],
  Float64Array: [(count) => new Float64Array(count), bytesOf],
  Float32Array: [(count) => new Float32Array(count), bytesOf],
  Int32Array: [(count) => new Int32Array(count), bytesOf],
  Int16Array: [(count) => new Int16Array(count), bytesOf],
};

test.each(Object.keys(HOLDERS))('extreme numbers in %s come back bit for bit', (name) => {
  const [create, read] = HOLDERS[name];
  const property = fc.property(someCourses, (courses) => {
    const rewind = createRewind();
    const holder = rewind.track('numbers', create(courses.length));
    const frames = Array.from({ length: Math.max(...courses.map(({ length }) => length)) }, (_, frame) => {
      Object.keys(holder).forEach((key, at) => (holder[key] = courses[at][frame] ?? 0));
      rewind.record();
      return read(holder);
    });
    expect(frames.map((_, frame) => (rewind.seek(frame), read(holder)))).toEqual(frames);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('any bits in a typed array come back, those that spell a NaN too', () => {
  const aWord = fc.oneof(fc.integer(), fc.constantFrom(0x7f800001, 0x7fc00000, 0x7fffffff, 0x7ff80000, -1, 0));
  const property = fc.property(fc.array(fc.int32Array({ minLength: 4, maxLength: 4 })), fc.array(aWord), (a, b) => {
    const rewind = createRewind();
    const words = rewind.track('words', new Int32Array(4));
    const frames = [...a.map((row) => [...row]), ...b.map((word) => [word, word, ~word, 0])];
    frames.forEach((row) => (words.set(row), rewind.record()));
    expect(frames.map((_, frame) => (rewind.seek(frame), [...words]))).toEqual(frames);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('numbers stay exact across chunks, in a layout with a generated scan', () => {
  const rewind = createRewind({ maxFrames: 3000 });
  const game = rewind.track('game', { smooth: 0, wild: 0 });
  const valuesAt = (frame) => ({ smooth: Math.sin(frame / 50), wild: EXTREMES[(frame * frame) % 31] });
  for (let frame = 0; frame < 6000; frame++) {
    Object.assign(game, valuesAt(frame));
    rewind.record();
  }
  expect(rewind.history.series('game')).toEqual(Array.from({ length: 3000 }, (_, at) => valuesAt(3000 + at)));
});

describe.each([
  ['an array', 'Float32Array'],
  ['Float32Array', 'an array'],
])('the cells of %s, written by a hook as it leaves, and reused by %s', (first, second) => {
  // Both take two cells. The hook's write keeps them in their lane for a frame longer.
  test.each([0, 1, 2])('hold the right numbers after %d ticks', (wait) => {
    const rewind = createRewind();
    const game = rewind.track('game', { list: HOLDERS[first][0](2) });
    const tick = rewind.loop(() => game.list?.forEach((number, at) => (game.list[at] = number + 0.1)));
    tick();
    const removeHook = rewind.afterUpdate(() => (game.list.fill(7.25), (game.list = undefined)));
    tick();
    removeHook();
    for (let count = 0; count < wait; count++) tick();
    game.list = HOLDERS[second][0](2);
    tick();
    const expected = [...game.list];
    rewind.seek(rewind.frame);
    expect([...game.list]).toEqual(expected);
  });
});
