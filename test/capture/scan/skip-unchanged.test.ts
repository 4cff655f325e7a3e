import { start } from '../ways-in.js';

const CROWD = 200;
class Bag extends Set {}

const CHANGES: Record<string, [create: () => object, change: (collection) => unknown]> = {
  'a Set that swaps a member': [() => new Set([1, 'a']), (set) => set.add('b').delete('a')],
  'a Set in another order': [() => new Set([1, 2]), (set) => set.delete(1) && set.add(1)],
  'a Set that gains a key': [() => new Set([1]), (set) => (set.owner = 1)],
  'a Set that changes its class': [() => new Set([1]), (set) => Object.setPrototypeOf(set, Bag.prototype)],
  'a Map with another value': [() => new Map([[1, 0]]), (map) => map.set(1, -0)],
  'a Map with another key': [() => new Map([[1, 0]]), (map) => map.set(2, 0).delete(1)],
  'a Map that is emptied': [() => new Map([[1, 0]]), (map) => map.clear()],
  'a list of numbers': [() => [1.5, 0], (list) => (list[1] = -0)],
  'a list of numbers whose hole is filled': [() => Object.assign([], { 1: 1, 2: 2 }), (list) => (list[0] = undefined)],
  'a list of numbers that gains a hole': [() => Object.assign([], { 1: 1, 2: 2 }), (list) => delete list[2]],
};

const describeOne = (collection) => [collection.constructor, Object.entries(collection), [...collection]];

test.each(Object.keys(CHANGES))('%s is noticed among many that stay the same', (name) => {
  const [create, change] = CHANGES[name];
  const { rewind, game, frame, idle } = start('track', Array.from({ length: CROWD }, create));
  const collection = game[CROWD - 10];
  const before = describeOne(collection);
  idle(2);
  frame(() => void change(collection));
  const after = describeOne(collection);
  idle(1);
  rewind.seek(2);
  expect(describeOne(collection)).toEqual(before);
  rewind.seek(3);
  expect(describeOne(collection)).toEqual(after);
});
