import fc from 'fast-check';
import { tracked } from 'tickback';

// Random edits to a tangled graph. An edit finds its target by walking from the root, as a game would, so the same
// edits work through a proxy and in a replay.

export class Orc {
  hp = 3;
}

const STRANGE = [
  NaN,
  -0,
  0,
  Infinity,
  -Infinity,
  2 ** 53,
  5e-324,
  7n,
  undefined,
  null,
  true,
  false,
  '',
  '\ud800',
  'é',
  Math.abs,
];
const KEYS = ['a', 'b', 'c', 'x', '__proto__', 'constructor', 'a.b', '', '0', '7', '"\n'];
const isTracked = (value) => Symbol.for('tickback.watchers') in value;

const MAKERS = [
  () => ({}),
  (n) => ({ x: n / 3, a: n }),
  () => [],
  (n) => [n, n + 0.5, n + 1, n + 2, n + 3, n + 4],
  (n) => Array.from({ length: 12 + (n % 30) }, (_, id) => ({ id })),
  () => new Map(),
  () => new Set(),
  (n) => new Date(n),
  () => new Orc(),
  () => Object.create(null),
  (n) => tracked(n),
  (n) => new Float32Array(1 + (n % 5)),
  (n) => new Uint8Array(new ArrayBuffer(24), n % 5, 11),
  (n) => Object.fromEntries(Array.from({ length: 127 }, (_, index) => [`k${index}`, index + n])),
];

const number = fc.nat(1_000_000);
export const anEdit = fc.record({
  route: fc.array(number, { maxLength: 4 }),
  action: number,
  key: number,
  value: number,
  other: fc.array(number, { maxLength: 3 }),
});

function childrenOf(object) {
  if (isTracked(object)) return [object.value];
  if (ArrayBuffer.isView(object)) return [];
  if (object instanceof Map) return [...object.keys(), ...object.values()];
  return object instanceof Set ? [...object] : Object.values(object);
}

export function reach(root, route) {
  let object = root;
  for (const turn of route) {
    const children = childrenOf(object).filter((child) => typeof child === 'object' && child !== null);
    if (children.length > 0) object = children[turn % children.length];
  }
  return object;
}

function valueFor(root, { value, other }) {
  const n = value >> 3;
  if (value % 8 < 3) return MAKERS[n % MAKERS.length](n);
  if (value % 8 === 3) return reach(root, other);
  if (value % 8 === 4) return STRANGE[n % STRANGE.length];
  return value % 8 === 5 ? `text ${n % 50}` : value % 8 === 6 ? n : n / 7;
}

function editList(list, action, key, value) {
  const at = key % (list.length + 1);
  const edits = [
    () => list.push(value),
    () => list.pop(),
    () => list.shift(),
    () => list.unshift(value),
    () => list.splice(at, key % 3),
    () => list.splice(at, key % 2, value, key),
    () => list.reverse(),
    () => (list[at] = value),
    () => delete list[at],
    () => (list.length = key % 7),
    () => list.push(list.shift()),
    () => (list[key % 3 === 0 ? 5000 + (key % 4) : at] = value),
  ];
  edits[action % edits.length]();
}

function editCollection(collection, action, key, value) {
  const keys = [...collection.keys()];
  const member = action % 2 === 0 && keys.length > 0 ? keys[key % keys.length] : key % 3 === 0 ? value : key % 5;
  if (action % 7 < 3) collection.delete(member);
  if (action % 23 === 0) collection.clear();
  else if (action % 7 > 1) void (collection instanceof Map ? collection.set(member, value) : collection.add(member));
}

/** With `fixedKeys`, a plain object is never written: only Tracked values and collections are. */
export function applyEdit(root, edit, fixedKeys = false) {
  const target = reach(root, edit.route);
  const value = valueFor(root, edit);
  const { action, key } = edit;
  if (isTracked(target)) target.value = value;
  else if (Array.isArray(target)) editList(target, action, key, value);
  else if (target instanceof Map || target instanceof Set) editCollection(target, action, key, value);
  else if (target instanceof Date) target.setTime(key % 9 === 0 ? NaN : key);
  else if (ArrayBuffer.isView(target)) target[key % target.length] = action / 3;
  else if (fixedKeys) root.list.push(value);
  else if (action % 4 === 0) delete target[KEYS[key % KEYS.length]];
  else if (action % 4 === 1) target[KEYS[key % 4]] = value;
  else
    Object.defineProperty(target, KEYS[key % KEYS.length], {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
}

/** Moves the numbers near the root smoothly, as physics does, so that they are stored as predictions. */
export function drift(root, fixedKeys = false) {
  for (const object of [
    root,
    ...childrenOf(root),
    ...childrenOf(root).flatMap((child) => (typeof child === 'object' && child ? childrenOf(child) : [])),
  ]) {
    if (typeof object !== 'object' || object === null) continue;
    const isOpen = !fixedKeys || Array.isArray(object) || ArrayBuffer.isView(object);
    for (const key of isTracked(object) ? ['value'] : isOpen ? Object.keys(object).slice(0, 5) : []) {
      if (typeof object[key] === 'number' && key !== '__proto__') object[key] += 0.1;
    }
  }
}

export function createGraph() {
  return { list: [tracked(1.5), new Map([['k', tracked({})]])], set: new Set(), x: 0.5, a: { b: [1, 2, 3] } };
}
