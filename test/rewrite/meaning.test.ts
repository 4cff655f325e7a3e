import { createContext, runInContext } from 'node:vm';
import { rewrite } from '../../lib/rewrite/rewrite.js';
import { load } from './load.js';

/** Each is a function's body, and what it returns. */
const TRAPS = {
  'the dead zone': [`const f = () => x; try { f(); } catch (e) { return e.name; } let x = 1;`, 'ReferenceError'],
  'a write to a constant': [
    `const c = 1, f = () => { c = 2; }; try { f(); } catch (e) { return e.name; }`,
    'TypeError',
  ],
  'inferred names': [
    `let a = () => a, b; b = function () { return b; }; const { c = () => c } = {}, o = { d: () => o };
    return [a.name, b.name, c.name, o.d.name];`,
    ['a', 'b', 'c', 'd'],
  ],
  'computed names': [
    `const k = 'z'; return [{ [k]: () => k }.z.name, new (class { [k] = () => k; })().z.name];`,
    ['z', 'z'],
  ],
  'the receiver of a call': [
    `'use strict'; let f = function () { return this; }; f = f; return (() => f())();`,
    undefined,
  ],
  'missing semicolons': [
    'let n = 0, f = () => n++\nf = f\nconst g = () => { n = 1\nf()\nf``\nn++\n++n }\ng(); return n',
    5,
  ],
  'direct eval': [`let x = 1; const f = () => x++; f(); eval('var y = x++'); return [eval('x'), y];`, [3, 2]],
  with: [`let x = 1; const f = () => x; with ({ x: 5 }) return [x++, f()];`, [5, 1]],
  'arguments that alias': [`function f(a) { const g = () => a; arguments[0] = 7; return g(); } return f(1);`, 7],
  'this before super': [
    `class A { constructor(f) { this.f = f; } } class B extends A { constructor() { super(() => this.v); this.v = 2; } }
    return new B().f();`,
    2,
  ],
  'code run from its text': [
    `function make(n) { return function () { let m = 1; const g = () => ++m; return g(); }; }
    return new Function('$tickback', 'return (' + make(1) + ')()')();`,
    2,
  ],
  'frozen #private fields': [
    `class A { #x = 1; constructor() { Object.freeze(this); } next() { return ++this.#x; } } return new A().next();`,
    2,
  ],
  'copied #private fields': [
    `class A { #x; constructor(x) { this.#x = x; } get x() { return this.#x; } }
    return [Object.assign(new A(1), new A(2)).x, Reflect.ownKeys(new A(1))];`,
    [1, []],
  ],
  'brand checks': [
    `class A { #x = 1; static x(o) { return o.#x; } static has(o) { return #x in o; } }
    try { A.x({}); } catch (e) { return [e.name, A.has({}), A.has(new A())]; }`,
    ['TypeError', false, true],
  ],
  WeakMaps: [
    `const w = new WeakMap(), k = Object.freeze({}); let refused; try { w.set(1, 1); } catch (e) { refused = e.name; }
    return [w instanceof WeakMap, w.constructor === WeakMap, w.set(k, 2).get(k), Reflect.ownKeys(k), Object.keys(w), refused];`,
    [true, true, 2, [], [], 'TypeError'],
  ],
  'names in a stack': [
    `const Ship = { fire() {} }\nShip.move = function () { return new Error().stack; }\nconst { move } = Ship;
    return /at (\\S+)/.exec(move())[1];`,
    'Ship.move',
  ],
  'keys of a closure': [`const make = (n) => () => n; return Reflect.ownKeys(make(1));`, ['length', 'name']],
  'a bind of its own': [
    `const o = { bind() { return this === o; } }; return [o.bind(), o.none?.bind(o)];`,
    [true, undefined],
  ],
};

test.each(Object.entries(TRAPS))('keeps the meaning of %s', (_, [body, expected]) => {
  expect(new Function(body)()).toEqual(expected);
  expect(load('trap.js', `exports.run = function () { ${body}\n};`).run()).toEqual(expected);
});

test('runs where there is no runtime, and shares the variables of classic scripts', () => {
  const context = createContext({});
  const run = (source) => runInContext(rewrite(source, { file: 'a.js', sourceType: 'script' }).code, context);
  run('let lives = 3; var score = 0; function hit() { return [--lives, ++score]; }');
  expect([...run('hit(); hit()')]).toEqual([1, 2]);
  expect([context.score, context.lives]).toEqual([2, undefined]);
});

test('returns a file that it cannot parse as it is, and names the line', () => {
  const source = 'let a = 1;\nlet = = 2;';
  const { code, warnings } = rewrite(source, { file: 'src/broken.js', sourceType: 'module' });
  expect(code).toBe(source);
  expect(warnings).toEqual([expect.stringMatching(/^src\/broken\.js is left as it is.*line 2 /)]);
});

test('uses the code alone if its source map is damaged', () => {
  const { map, warnings } = rewrite('let a = 1;', { file: 'a.js', sourceType: 'module', inputMap: '{ cut' });
  expect(map.sources).toEqual(['a.js']);
  expect(warnings).toEqual([expect.stringContaining('The source map of a.js cannot be read')]);
});
