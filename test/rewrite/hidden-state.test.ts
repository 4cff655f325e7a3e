import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { load } from './load.js';

const FRAMES = 12;
let warnings: jest.SpyInstance;
beforeEach(() => void (warnings = jest.spyOn(console, 'warn').mockImplementation(() => {})));
afterEach(() => warnings.mockRestore());

/** Each game exports `step`, and `look`, which tells all its state. */
const GAMES: Record<string, string> = {
  variables: `let score = 0; var speed = 1.5; const log = [];
    exports.step = () => { score += speed *= 2; log.push(score); };
    exports.look = () => [score, speed, log];`,
  closures: `const counter = (n) => { let calls = 0; return { next: () => (calls++, n += calls), get calls() { return calls; } }; };
    const all = [counter(1)]; let last;
    exports.step = () => { all.push(counter(all[0].next())); if (all.length > 3) all.shift(); last = all.at(-1).next(); };
    exports.look = () => [last, all.map((each) => each.calls)];`,
  nested: `function level(a) { return function (b) { { let c = 0; return () => [a++, b += 2, c += 3]; } }; }
    const make = level(0), jobs = [make(0), make(10)]; let last;
    exports.step = () => { last = jobs.map((job) => job()); };
    exports.look = () => last;`,
  loops: `const jobs = []; let sum = 0;
    for (let i = 0; i < 3; i++) jobs.push(() => i++);
    for (let [k] of [[5], [7]]) jobs.push(() => (k *= 2));
    for (let j = 0, inHead = () => j++; jobs.length < 6; ) jobs.push(inHead);
    (function (x, inParameters = () => x--) { jobs.push(inParameters); })(4);
    switch (1) { case 1: let s = 1; function inCase() { return (s *= 3); } jobs.push(inCase); }
    try { throw 2; } catch (e) { jobs.push(() => ++e); }
    exports.step = () => { sum = jobs.reduce((total, job) => total + job(), 0); };
    exports.look = () => sum;`,
  bound: `function tick(box) { return (this.n += box.by++); }
    const bound = tick.bind({ n: 0 }, { by: 1 }); let last;
    exports.step = () => { last = bound(); };
    exports.look = () => last;`,
  arrowThis: `function Timer() { this.left = 50; return () => this.left--; }
    class Field { n = 0; next = () => this.n++; }
    const jobs = [new Timer(), new Field().next]; let last;
    exports.step = () => { last = jobs.map((job) => job()); };
    exports.look = () => last;`,
  privates: `class Base { #id; static #made = 0; static total = 0;
      constructor() { this.#id = Base.#made++; } get id() { return this.#id; } }
    class Enemy extends Base { #id = 'own'; #hp = 9; #bag = [];
      constructor() { super(); Object.freeze(this); }
      hit() { this.#bag.push(this.#hp--); Base.total++; } look() { return [this.id, this.#id, this.#hp, this.#bag, Base.total]; } }
    let enemies = [];
    exports.step = () => { enemies = [...enemies.slice(-2), new Enemy()]; for (const enemy of enemies) enemy.hit(); };
    exports.look = () => enemies.map((enemy) => enemy.look());`,
  innerClasses: `function make() { let n = 0; return new (class { static calls = 0; next() { return n++ + this.constructor.calls++; } })(); }
    function makeOld() { var n = 0; function Old() {} Old.prototype.next = function () { return n++ + this.shared.n++; };
      Old.prototype.shared = { n: 0 }; return new Old(); }
    const all = [make(), makeOld()]; let last;
    exports.step = () => { last = all.map((each) => each.next()); };
    exports.look = () => last;`,
  replacedGetters: `const thing = {}, crowd = Array.from({ length: 99 }, () => ({})); let turn = 0;
    const use = (part) => Object.defineProperty(thing, 'tint', { get: () => part.tint, enumerable: true, configurable: true });
    use({ tint: 0 });
    exports.step = () => void use({ tint: ++turn + crowd.length });
    exports.look = () => thing.tint;`,
  proxies: `const counting = (target) => { let writes = 0;
      return new Proxy(target, { set: (to, key, value) => ((to[key] = value + ++writes), true) }); };
    const shared = { n: 0 }, names = new WeakMap(); let all = [counting(shared), counting(shared), counting(counting({ n: 0 }))];
    exports.step = () => { all = [...all.slice(0, 3), ...all.slice(3).slice(-2), counting({ n: 0 })]; for (const each of all) names.set(each, each.n++); };
    exports.look = () => [shared.n, all.map((each) => [each.n, names.get(each)])];`,
  weakAlias: `const Cache = typeof WeakMap === 'function' ? WeakMap : Map, key = {}, ages = new Cache([[key, 0]]);
    exports.step = () => void ages.set(key, ages.get(key) + 1);
    exports.look = () => ages.get(key);`,
  tagged: `const box = { n: 0, [Symbol.toStringTag]: 'Box' };
    exports.step = () => void box.n++;
    exports.look = () => box.n;`,
  functionFields: `function fire() { fire.cooldown = (fire.cooldown ?? 0) + 1; }
    exports.step = () => fire();
    exports.look = () => fire.cooldown;`,
  weak: `const ages = new WeakMap(), marked = new WeakSet(), things = [{}, Object.freeze({}), [], () => {}, new Uint8Array(1)]; let turn = 0;
    const make = () => new WeakMap([[things[0], 100]]); let own = make();
    exports.step = () => {
      const thing = things[turn++ % things.length];
      ages.set(thing, (ages.get(thing) ?? 0) + turn);
      if (turn % 3 === 0) ages.delete(things[turn % 2]);
      if (!marked.delete(thing)) marked.add(thing);
      if (turn === 7) own = make();
      own.set(thing, own.has(thing) ? undefined : turn);
    };
    exports.look = () => things.map((thing) => [ages.has(thing), ages.get(thing), marked.has(thing), own.has(thing), own.get(thing)]);`,
  globals: `exports.step = () => { if (typeof ticks === 'undefined') ticks = 0; ticks++; globalThis.double = ticks * 2; };
    exports.look = () => ['ticks' in globalThis && ticks, globalThis.double];`,
};

describe.each(Object.keys(GAMES))('%s', (name) => {
  test('are restored, replayed and played on from, with no warning', () => {
    const { step, look } = load(`src/${name}.js`, GAMES[name]);
    const see = () => JSON.stringify(look());
    const rewind = createRewind();
    const frame = rewind.loop(step);
    const seen = [see()];
    for (let i = 0; i < FRAMES; i++) seen.push((frame(), see()));
    expect(new Set(seen).size).toBeGreaterThan(FRAMES / 2);

    for (const at of [3, 0, 11, 7, 1, FRAMES, 2]) expect([at, (rewind.seek(at), see())]).toEqual([at, seen[at]]);
    expect(rewind.replay({ from: 0 })).toEqual({ ok: true, frames: FRAMES });
    rewind.seek(4);
    rewind.resume();
    for (let at = 5; at <= FRAMES; at++) expect((frame(), see())).toBe(seen[at]);
    rewind.seek(6);
    expect(see()).toBe(seen[6]);
    expect(warnings.mock.calls).toEqual([]);
    rewind.dispose();
  });
});

test('an object that only a statement has made is shown in its file', () => {
  const source = 'class Game { n = 0; constructor() { exports.step = () => void this.n++; } }\nnew Game();';
  const rewind = createRewind();
  rewind.loop(load('src/start.js', source).step)();
  expect(rewind.history.get('files.start["new Game"].n', 1)).toBe(1);
  rewind.dispose();
});

describe('paths', () => {
  function play() {
    const game = load(
      'src/arena.js',
      `let score = 0;
      class Hero { #hp = 9;
        hit() { this.#hp -= 2; } }
      const hero = new Hero(), ages = new WeakMap();
      const timer = ((left) => () => {
        left--; })(20) ;
      function makeGun() { let ammo = 5; return { fire() {
        ammo--; } }; }
      const gun = makeGun();
      exports.step = () => { hero.hit(); gun.fire(); timer();
        ages.set(hero, score);
        score += 10; };
      exports.score = () => score;`,
    );
    const rewind = createRewind();
    const frame = rewind.loop(game.step);
    for (let i = 0; i < 3; i++) frame();
    return { rewind, game };
  }
  const { rewind, game } = play();

  test.each([
    ['files.arena.score', 30, 12],
    ['files.arena.hero.#hp', 3, 3],
    ['files.arena.timer.#scope.left', 17, 6],
    ['files.arena.gun.fire.#scope.ammo', 2, 8],
    ['files.arena.hero.#ages', 20, 11],
  ])('%s is read, and why names its line', (path, value, line) => {
    expect(rewind.history.get(path, 3)).toBe(value);
    expect(rewind.why(path, 3)!.stack!.split('\n')[0]).toContain(`src/arena.js:${line}:`);
  });

  test('the console sets a variable', () => {
    const commands = createConsole(rewind);
    commands.run('set files.arena.score 7');
    expect(game.score()).toBe(7);
  });
});
