import { proxy as valtioProxy } from 'valtio/vanilla';
import { observable } from 'mobx';
import { createRewind, tracked } from 'tickback';
import { reactive, ref } from 'vue';

let warnings: string[];
beforeEach(() => {
  warnings = [];
  jest.spyOn(console, 'warn').mockImplementation((text) => void warnings.push(text));
});
afterEach(() => jest.restoreAllMocks());

function play(state, update = (_game) => {}, options = {}, way = 'track') {
  const rewind = createRewind(options);
  const game = rewind[way]('game', Object.assign(state, { time: 0 }));
  const tick = rewind.loop(() => (game.time++, update(game)));
  for (let frame = 0; frame < 5; frame++) tick();
  return { rewind, game, tick };
}

class Hero {
  #hp = 10;
  hurt() {
    return --this.#hp;
  }
}

function counter() {
  let count = 0;
  return { next: () => ++count };
}

describe.each(['track', 'proxy'])('under %s', (way) => {
  let nextId = 0;
  class Bullet {
    static fired = 0;
    id = nextId++;
  }
  class Shell {
    static fired = 0;
    constructor() {
      Shell.fired++;
    }
  }
  const secrets = new WeakMap();
  class Chest {
    open() {
      return secrets.get(this);
    }
  }

  test.each<[string, () => unknown, string, RegExp]>([
    ['a #private field', () => new Hero(), 'private', /Hero\.#hp at game\.it\b.*bind/],
    ['an inherited #private field', () => new (class Mage extends Hero {})(), 'private', /Hero\.#hp at game\.it\b/],
    ['a closure', counter, 'closure', /count at game\.it\.next/],
    ["a module's counter", () => new Bullet(), 'closure', /nextId at game\.it\b/],
    ['a static field', () => new Shell(), 'static', /Shell\.fired at game\.it\b/],
    ['fields in a WeakMap', () => new Chest(), 'weak', /secrets at game\.it\b/],
    [
      "a closure's object",
      () => ((own) => ({ spend: () => (own.coins -= 1) }))({ coins: 3 }),
      'closure',
      /own\.coins at game\.it\.spend/,
    ],
    [
      'a getter over a closure',
      () => ((mana) => Object.defineProperty({}, 'mana', { get: () => mana, enumerable: true }))(3),
      'getter',
      /mana at game\.it\.mana/,
    ],
    [
      "a getter over a closure's object",
      () =>
        ((inner) => ({
          get time() {
            return inner.time;
          },
        }))({ time: 0 }),
      'getter',
      /inner\.time at game\.it\.time/,
    ],
    [
      "a closure's list",
      () => ((items) => ({ add: (item) => items.push(item), count: () => items.length }))([]),
      'closure',
      /items at game\.it\.add/,
    ],
    ["a closure's deck", () => ((deck) => ({ draw: () => deck.pop() }))([1, 2]), 'closure', /deck at game\.it\.draw/],
    [
      "a closure's Map",
      () => ((prices) => ({ put: (item) => prices.set(item, 1), of: (item) => prices.get(item) }))(new Map()),
      'closure',
      /prices at game\.it\.put/,
    ],
    [
      "a closure's object that is read back",
      () => ((own) => ({ go: (mode) => (own.mode = mode), is: () => own.mode }))({}),
      'closure',
      /own\.mode at game\.it\.go/,
    ],
    [
      "a class's getter over a closure",
      () =>
        ((mana) =>
          new (class {
            get left() {
              return mana;
            }
          })())(3),
      'getter',
      /mana at game\.it\b/,
    ],
    [
      "a closure's list that is spread",
      () => ((queue) => ({ add: () => queue.push(1), all: () => [...queue] }))([]),
      'closure',
      /queue at game\.it\.add/,
    ],
    [
      "a field deep in a closure's object",
      () => ((own) => ({ sink: () => own.hull.depth-- }))({}),
      'closure',
      /own\.depth at game\.it\.sink/,
    ],
    ['a prototype with no class', () => Object.create(counter()), 'closure', /count at game\.it\b/],
    [
      'a static field through this.constructor',
      () =>
        new (class Bat {
          static hits = 0;
          hit() {
            ++this.constructor.hits;
          }
        })(),
      'static',
      /Bat\.hits at game\.it\b/,
    ],
    [
      'a field of a function',
      () => Object.assign(function fire() {}, { cooldown: 3 }),
      'static',
      /fire\.cooldown at game\.it\b/,
    ],
    ['a generator', () => (function* () {})(), 'generator', /Generator at game\.it\b/],
    ['an iterator', () => [1, 2].values(), 'generator', /Iterator at game\.it\b/],
    ['a promise', () => Promise.resolve(), 'promise', /Promise at game\.it\b/],
    ['a WeakSet', () => new WeakSet(), 'weak', /WeakSet at game\.it\b/],
    ['WASM memory', () => new WebAssembly.Memory({ initial: 1 }), 'host', /Memory at game\.it\b/],
    ['Vue state', () => reactive({ gold: 1 }), 'proxy', /game\.it\b.*trackVue from tickback\/adapters\/vue/],
    ['a Vue ref', () => ref(1), 'proxy', /game\.it\b.*trackVue/],
    ['MobX state', () => observable({ gold: 1 }), 'proxy', /game\.it\b.*trackMobx/],
    ['valtio state', () => valtioProxy({ bag: { gold: 1 } }), 'proxy', /game\.it\.bag\b.*trackValtio/],
  ])('%s is told of once, at the first seek, and a replay is not exact', (_, create, cause, message) => {
    const { rewind } = play({ it: create() }, undefined, {}, way);
    rewind.pause();
    expect(warnings).toEqual([]);
    for (const frame of [1, 3, 0]) rewind.seek(frame);
    const result = rewind.replay();
    expect(warnings).toEqual([expect.stringMatching(message)]);
    expect([result.ok, result.exact]).toEqual([true, false]);
    expect(result.unchecked).toContainEqual(
      expect.objectContaining({ cause, message: expect.stringMatching(message) }),
    );
  });

  test("a function's fields are rewound once it is a root, and its constants and ids get no warning", () => {
    const fire = Object.assign(() => {}, { cooldown: 0 });
    const rewind = createRewind();
    rewind[way]('game', { fire, listener: Object.assign(() => {}, { guid: 1, MAX: 2 }) });
    rewind.track('fire', fire);
    const tick = rewind.loop(() => fire.cooldown++);
    for (let frame = 0; frame < 5; frame++) tick();
    rewind.seek(2);
    expect([fire.cooldown, warnings]).toEqual([2, []]);
  });

  test('plain state with methods gets no warning, and its replay is exact', () => {
    const GRAVITY = 9;
    const pen = { fillStyle: '' };
    const sounds = [];
    const scratch = { set: () => {} };
    const vec2 = { add: () => {}, dot: () => 0 };
    class Body {
      @tracked accessor mass = 1;
      y = 0;
      #fall() {
        let step;
        for (let part = 0, parts = 2; part < parts; part++) step = GRAVITY / parts;
        this.y += step;
      }
      step({ times = 1 } = {}) {
        while (times-- > 0) this.#fall();
      }
      get isDown() {
        return this.y > GRAVITY;
      }
    }
    const boss = { hp: 9 };
    const state = {
      body: new Body(),
      boss,
      seen: new Map([[1, new Date(0)]]),
      cells: new Uint8Array(4),
      round: Math.round,
      aim: (body) => (scratch.set(1, 2), body.push(scratch)),
      push: (a, b) => (vec2.add(a, b), vec2.dot(a, b)),
      bound: boss.hasOwnProperty.bind(boss),
      hit: (damage) => ((damage *= 2), (boss.hp -= damage)),
      draw: () => ((pen.fillStyle = 'hp = 3; count++'), sounds.push(/y = 1/.source)),
      get area() {
        return this.time * GRAVITY;
      },
      get isAlive() {
        return boss.hp > 0;
      },
    };
    const { rewind } = play(state, (game) => game.body.step(), {}, way);
    rewind.seek(2);
    const result = rewind.replay();
    rewind.why('game.body.y');
    rewind.seek(1);
    rewind.resume();
    expect([warnings, result, result.exact]).toEqual([[], { ok: true, frames: 5 }, true]);
  });
});

test('causes are grouped in one warning, with counts and a few paths', () => {
  const { rewind } = play({ heroes: Array.from({ length: 40 }, () => new Hero()), ids: counter() });
  rewind.seek(0);
  expect(warnings).toHaveLength(1);
  expect(warnings[0].split('\n').slice(1, 3)).toEqual([
    expect.stringContaining('(40): Hero.#hp at game.heroes.0, game.heroes.1, game.heroes.2 and 37 more.'),
    expect.stringContaining('(1): count at game.ids.next.'),
  ]);
});

test('what appears later gets a warning of its own', () => {
  const { rewind, game, tick } = play({ hero: new Hero() });
  rewind.seek(5);
  rewind.resume();
  game.ids = counter();
  tick();
  rewind.seek(6);
  expect(warnings).toEqual([expect.stringContaining('#hp'), expect.not.stringContaining('#hp')]);
});

test('a promise that lives only in the middle of a replay is told of', () => {
  const { rewind } = play({}, (game) => {
    if (game.time === 2) void new Promise((resolve) => (game.done = resolve));
    if (game.time === 3) game.done = null;
  });
  expect(rewind.replay({ from: 4 }).exact).toBe(true);
  expect(rewind.replay().unchecked).toMatchObject([{ cause: 'promise', paths: ['game.done'] }]);
  expect(warnings).toEqual([expect.stringContaining('game.done')]);
});

test.each([
  ['load', (rewind) => rewind.load(rewind.save())],
  ['why', (rewind) => rewind.why('game.time')],
])('%s warns too', (_, act) => {
  act(play({ hero: new Hero() }).rewind);
  expect(warnings).toEqual([expect.stringContaining('Hero.#hp at game.hero')]);
});

describe('a resume', () => {
  function sail() {
    const rewind = createRewind();
    const boat = rewind.track('boat', { x: 0 });
    let before = 0;
    const tick = rewind.loop((now) => {
      boat.x += now - before;
      before = now;
    });
    for (let now = 1; now <= 5; now++) tick(now);
    return rewind;
  }

  test("from the past says that the last frame's time was not rewound, once", () => {
    const rewind = sail();
    for (const frame of [3, 2]) {
      rewind.seek(frame);
      rewind.resume();
    }
    expect(warnings).toEqual([expect.any(String), expect.stringMatching(/goes on from frame 3 .*\n.*: before\./)]);
  });

  test('from the present says nothing, unless a replay has run since', () => {
    const rewind = sail();
    rewind.seek(2);
    rewind.seek(5);
    rewind.resume();
    expect(warnings).toHaveLength(1);
    rewind.replay({ compare: false });
    rewind.resume();
    expect(warnings).toHaveLength(2);
  });
});

describe('what the user has seen to', () => {
  test.each([
    [['game.heroes'], undefined],
    [['game.heroes.*'], undefined],
    [['Hero'], undefined],
    [['game.heroes.0', 'game.missing'], ['game.heroes.1']],
  ])('harmless: %j leaves %j', (harmless, paths) => {
    const { rewind } = play({ heroes: [new Hero(), new Hero()] }, undefined, { harmless });
    expect(rewind.replay().unchecked?.[0].paths).toEqual(paths);
    expect(warnings).toHaveLength(paths ? 1 : 0);
  });

  test('a variable is silenced by its name, and a function by its path', () => {
    for (const harmless of [['count'], ['game.ids.next']])
      expect(play({ ids: counter() }, undefined, { harmless }).rewind.replay().exact).toBe(true);
  });

  test('a path that cannot be read is refused', () => {
    expect(() => createRewind({ harmless: ['game..x'] })).toThrow(expect.objectContaining({ code: 'BAD_PATH' }));
  });

  test('a bound variable gets no warning, but the same variable of another closure does', () => {
    const rewind = createRewind();
    function purse(name?) {
      let coins = 0;
      if (name)
        rewind.bind(
          name,
          () => coins,
          (value) => (coins = value),
        );
      return { earn: () => coins++ };
    }
    const game = rewind.track('game', { purses: [purse('mine')] });
    const tick = rewind.loop(() => game.purses[0].earn());
    tick();
    expect(rewind.replay().exact).toBe(true);
    rewind.resume();
    game.purses.push(purse());
    tick();
    expect(rewind.replay().unchecked).toMatchObject([{ cause: 'closure' }]);
  });

  test("a root's harmless vouches for an engine's classes, and not for the game's", () => {
    const rewind = createRewind();
    rewind.track('engine', { hero: new Hero(), ids: counter() }, { harmless: (value) => value === Hero });
    rewind.loop(() => {})();
    expect(rewind.replay().unchecked.map(({ cause }) => cause)).toEqual(['closure']);
  });
});

describe('a replay that had nothing to compare says so', () => {
  function replayOf(addRoots, frames) {
    const rewind = createRewind();
    addRoots(rewind);
    const tick = rewind.loop(counter().next);
    for (let frame = 0; frame < frames; frame++) tick();
    return rewind.replay().unchecked?.find(({ cause }) => cause === 'unchanged');
  }

  test('with no root', () => expect(replayOf(() => {}, 2).message).toContain('none of the game is recorded'));

  test('with only constants', () => {
    expect(replayOf((rewind) => rewind.track('colours', { ink: 'teal' }), 5).paths).toEqual(['colours']);
  });

  test('but not for a stretch at rest in a game that moves', () => {
    const rewind = createRewind();
    const game = rewind.track('game', { x: 0 });
    const tick = rewind.loop((step) => (game.x += step));
    for (let frame = 0; frame < 30; frame++) tick(frame === 25 ? 1 : 0);
    expect(rewind.replay({ to: 20 }).exact).toBe(true);
  });
});

test('a replay that does not compare is not exact', () => {
  const result = play({}).rewind.replay({ compare: false });
  expect([result, result.exact]).toEqual([{ ok: true, frames: 5 }, false]);
});

test('an object that refuses a restore is told of at the seek and at the resume, and is in the result', () => {
  const { rewind } = play(
    { gate: { open: 0 } },
    (game) => game.time === 3 && Object.freeze(Object.assign(game.gate, { open: 1 })),
  );
  rewind.seek(1);
  expect(rewind.replay({ to: 2, compare: false }).unchecked).toMatchObject([
    { cause: 'refused', paths: ['game.gate'] },
  ]);
  rewind.resume();
  expect(warnings).toEqual([
    expect.stringContaining('game.gate could not be restored'),
    expect.stringMatching(/goes on from frame 2 .*\n.*game\.gate/),
  ]);
});

test('an update that goes on in a promise is told of', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { shots: 0, hits: 0 });
  rewind.loop(() => void Promise.resolve(game.shots++).then(() => game.hits++))();
  expect(rewind.replay().unchecked).toMatchObject([{ cause: 'promise' }]);
});

test('what is bound after the warning leaves the list', () => {
  let score = 0;
  const { rewind, tick } = play({ earn: () => score++ });
  expect(rewind.replay().exact).toBe(false);
  rewind.resume();
  rewind.bind(
    'points',
    () => score,
    (value) => (score = value),
  );
  tick();
  expect(rewind.replay({ from: 6 }).exact).toBe(true);
});

test('a long chain is searched, and silenced from its head', () => {
  let chain = { hero: new Hero(), next: null };
  for (let count = 0; count < 20_000; count++) chain = { hero: new Hero(), next: chain };
  const { rewind } = play({ chain, boss: new Hero() }, undefined, { harmless: ['game.chain'] });
  rewind.seek(1);
  expect(warnings).toEqual([expect.stringContaining('(1): Hero.#hp at game.boss.')]);
});

test('frames that a replay could not run again are counted', () => {
  const { rewind, game, tick } = play({});
  for (let count = 0; count < 3; count++) {
    game.time++;
    rewind.record();
  }
  tick();
  expect(rewind.replay().unchecked).toMatchObject([
    { cause: 'not run', count: 3, message: expect.stringContaining('from frame 6') },
  ]);
});

test("Node's Buffer hides nothing", () => {
  const { rewind } = play({ packet: Buffer.alloc(8) }, (game) => game.packet.writeFloatLE(game.time));
  rewind.seek(2);
  rewind.resume();
  expect(warnings).toEqual([]);
});
