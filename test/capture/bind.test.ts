import { createRewind } from 'tickback';
import { expectRefusal } from '../base/refusals.js';
import { AWKWARD_VALUES } from './stories.js';

function bindVariable(initial, options?) {
  const rewind = createRewind();
  const box = { value: initial };
  const get = jest.fn(() => box.value);
  const set = jest.fn((value) => void (box.value = value));
  rewind.bind('variable', get, set, options);
  rewind.record();
  return { rewind, box, get, set, store: (value) => ((box.value = value), rewind.record()) };
}

test.each([false, true])('a variable is restored exactly, with copy: %s', (copy) => {
  const { rewind, box, store } = bindVariable(1, { copy });
  AWKWARD_VALUES.forEach(store);
  expect(AWKWARD_VALUES.map((_, index) => (rewind.seek(index + 1), box.value))).toEqual(AWKWARD_VALUES);
});

test('set receives the same object that get gave, restored', () => {
  const first = { n: 0 };
  const { rewind, box, store } = bindVariable(first);
  first.n = 1;
  store({ n: 2 });
  rewind.seek(0);
  expect(box.value).toBe(first);
  expect(first.n).toBe(0);
});

test('with copy, set receives a fresh value each time, which the game may keep and change', () => {
  const first = { list: [1], map: new Map([['a', { n: 1 }]]), bytes: Uint8Array.of(1, 2) };
  const { rewind, box, store } = bindVariable(first, { copy: true });
  store(null);
  rewind.seek(0);
  expect(box.value).not.toBe(first);
  box.value.list.push(2);
  box.value.bytes[0] = 9;
  rewind.seek(0);
  expect(box.value).toEqual(first);
});

test('with copy, a fresh snapshot each tick is stored as its changes', () => {
  const heap = new Uint8Array(100_000).map((_, index) => index);
  const { rewind, box, store } = bindVariable(heap.slice(), { copy: true });
  const before = rewind.history.bytes;
  for (let tick = 0; tick < 100; tick++) store(heap.fill(255, tick, tick + 1).slice(0, 99_000 + tick));
  expect(rewind.history.bytes - before).toBeLessThan(heap.length * 3);
  rewind.seek(3);
  expect([box.value.length, ...box.value.subarray(0, 5)]).toEqual([99_002, 255, 255, 255, 3, 4]);
});

test('a getter that throws names its root and stores no frame', () => {
  const { rewind, get, store } = bindVariable(1);
  get.mockImplementationOnce(() => {
    throw new Error('Not ready');
  });
  expectRefusal(() => store(2), 'BINDING_FAILED', /"variable".*Not ready/);
  store(3);
  expect(rewind.history.series('variable')).toEqual([1, 3]);
});

test('a setter that throws does not keep the other roots from being restored', () => {
  const { rewind, set, store } = bindVariable(1);
  const game = rewind.track('game', { n: 0 });
  store(2);
  game.n++;
  store(3);
  set.mockImplementationOnce(() => {
    throw new Error('Read-only');
  });
  expectRefusal(() => rewind.seek(1), 'HOOK_FAILED', /"variable".*Read-only/);
  expect([rewind.frame, game.n]).toEqual([1, 0]);
});

test('with immutable, set receives the old objects themselves', () => {
  const first = Object.freeze({ n: 0, bag: Object.freeze(['axe']) });
  const { rewind, box, store } = bindVariable(first, { immutable: true });
  store({ ...first, n: 1 });
  rewind.seek(0);
  expect(box.value).toBe(first);
  expect(rewind.history.changes('variable.n')).toEqual([{ frame: 1, path: 'variable.n', before: 0, after: 1 }]);
});

test('a getter cannot move time in the middle of a frame', () => {
  const { rewind, get, store } = bindVariable(1);
  store(2);
  get.mockImplementationOnce(() => rewind.seek(0));
  expectRefusal(() => store(3), 'BUSY');
  store(4);
  expect(rewind.history.series('variable')).toEqual([1, 2, 4]);
});
