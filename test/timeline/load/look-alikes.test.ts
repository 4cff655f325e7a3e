import { capturedBy } from '../../../lib/timeline/load/captured-variables.js';
import { gameOf, listenToWarnings } from './games.js';

const warnings = listenToWarnings();

/** Plays `actions` in one game, and loads its file into another. */
function transfer(tester, actions, developer) {
  tester.play(...actions);
  developer.rewind.load(tester.rewind.save());
  return developer;
}

describe('a function that is matched by its path', () => {
  function scaled(factor, boat) {
    boat.x += factor;
  }
  const sailing = (steer, options) =>
    gameOf({ boat: { x: 0, steer } }, { always: ({ boat }) => boat.steer(boat) }, options);

  test.each([
    ['an arrow', (wind) => (boat) => (boat.x += wind)],
    [
      'a named function',
      (wind) =>
        function drift(boat) {
          boat.x += wind;
        },
    ],
    [
      'a method',
      (wind) =>
        ({
          steer() {
            this.x += wind;
          },
        }).steer,
    ],
    ['a bound function', (wind) => scaled.bind(null, wind)],
    [
      'a closure over an object',
      (wind) =>
        (
          (weather) => (boat) =>
            (boat.x += weather.wind)
        )({ wind }),
    ],
  ])('is warned of if it is %s that a factory made', (_, make) => {
    transfer(sailing(make(3)), ['idle'], sailing(make(1)));
    expect(warnings()).toMatch(/may not be exact:\n {2}game\.boat\.steer: matched by path.*names option/);
  });

  test('is not, if it captures nothing or has a name in both games', () => {
    const { steer } = {
      steer() {
        this.x = Math.max(this.x + 1, 0);
      },
    };
    const gust = (
      (wind) => (boat) =>
        (boat.x += wind)
    )(2);
    for (const start of [() => sailing(steer), () => sailing(gust, { names: { gust } })])
      expect(transfer(start(), ['idle'], start()).rewind.replay({ compare: false }).ok).toBe(true);
    expect(warnings()).toBe('');
  });

  describe('and may be a function of its module', () => {
    const make = (weather) =>
      function drift(boat) {
        if ((boat.x += weather.wind) > 5) throw new Error('aground');
      };

    test('is not mentioned while a replay agrees with the recording', () => {
      const { rewind } = transfer(sailing(make({ wind: 1 })), ['idle'], sailing(make({ wind: 1 })));
      expect([rewind.replay().ok, rewind.replay({ compare: false }).ok, warnings()]).toEqual([true, true, '']);
    });

    test('is named once a replay differs, so that a regression test does not pass in silence', () => {
      const tester = sailing(make({ wind: 3 }));
      expect(() => tester.idle(2)).toThrow('aground');
      const { rewind } = transfer(tester, [], sailing(make({ wind: 1 })));
      expect(rewind.replay().hint).toContain('game.boat.steer: matched by path');
      expect(rewind.replay({ compare: false }).ok).toBe(true);
      expect(warnings()).toMatch(
        /^tickback: The replay leaves the recording in frame 1\..*\n {2}game\.boat\.steer[^\n]*$/,
      );
    });
  });

  test.each([
    ['none', 'function (a, { b }, ...c) { const d = a.speed + b; return { speed: d, c, pi: Math.PI }; }'],
    ['none', 'e => { /* speed */ for (let i = 0; i < 2; i++) e.log("speed", `fast ${i}`); }'],
    ['none', 'Math.abs'],
    ['objects', '(e) => { helper(e, game.level, table[0], SPEED, config?.speed); }'],
    ['objects', '(e) => helper(e)'],
    ['none', '({ steer(e) { e.x++; } }).steer'],
    ['values', '(e) => { if (armed) { e.x++; } }'],
    ['values', '(e) => e.ready ? speed : 0'],
    ['values', '() => ({ speed })'],
    ['values', '() => `${speed}`'],
    ['values', '(e) => e.push(...path)'],
    ['values', 'Math.abs.bind(null, 1)'],
  ])('captures %s: %s', (expected, source) => expect(capturedBy((0, eval)(`(${source})`))).toBe(expected));
});

describe('a frozen object', () => {
  const holding = (item, actions) => gameOf({ item }, actions);

  test.each([
    ['frozen', Object.isFrozen, (n) => Object.freeze({ n })],
    ['a frozen array', Object.isFrozen, (n) => Object.freeze([n])],
    [
      'frozen around a frozen one',
      (item) => Object.isFrozen(item.inner),
      (n) => Object.freeze({ inner: Object.freeze({ n }) }),
    ],
    ['sealed', (item) => Object.isSealed(item) && !Object.isFrozen(item), (n) => Object.seal({ [`n${n}`]: n })],
  ])('is rebuilt %s, and a second load does not write into it', (_, isLocked, make) => {
    const { game, rewind } = transfer(holding(make(1)), ['idle'], holding(null));
    const first = game.item;
    transfer(holding(make(2)), ['idle'], { rewind });
    expect([first, game.item, isLocked(first), isLocked(game.item), warnings()]).toEqual([
      make(1),
      make(2),
      true,
      true,
      '',
    ]);
  });

  test('still makes the update throw, as it did when it was recorded', () => {
    const actions = { take: (game) => (game.item = Object.freeze([])), fill: ({ item }) => item.push(1) };
    const tester = holding(null, actions);
    expect(() => tester.play('take', 'fill')).toThrow('not extensible');
    const { rewind } = transfer(tester, [], holding([], actions));
    expect(rewind.replay({ from: 1, compare: false })).toMatchObject({ ok: false, error: expect.any(TypeError) });
  });

  test("is the game's own constant if the game holds an equal one anywhere", () => {
    const [axe, club] = [Object.freeze({ damage: 5 }), Object.freeze({ damage: 2 })];
    const { game } = transfer(gameOf({ held: axe, shop: [] }), ['idle'], gameOf({ held: club, shop: [axe] }));
    expect(game.held).toBe(axe);
  });

  test("neither freezes one of the game's objects, nor stands for one that changes", () => {
    const open = { n: 0 };
    transfer(holding(Object.freeze({ n: 1 })), ['idle'], holding(open));
    const { game } = transfer(holding({ n: 0 }), ['idle'], holding(Object.freeze({ n: 0 })));
    expect([Object.isFrozen(open), open.n, Object.isFrozen(game.item)]).toEqual([false, 0, false]);
  });

  test('that play froze is left open, which is said, and every frame can be restored', () => {
    const actions = { add: ({ item }) => item.n++, freeze: ({ item }) => Object.freeze(item) };
    const tester = holding({ n: 0 }, actions);
    tester.play('add', 'freeze');
    tester.idle(200);
    const { rewind, game } = transfer(tester, [], holding({ n: 0 }, actions));
    rewind.seek(0);
    expect(game.item).toEqual({ n: 0 });
    expect(warnings()).toMatch(/^[^\n]*\n {2}game\.item: was frozen or sealed during the recording[^\n]*$/);
  });
});

describe('a constant that is not frozen', () => {
  let WOLF, BEAR;
  beforeEach(
    () =>
      ([WOLF, BEAR] = [
        { name: 'wolf', bite: { size: 1 } },
        { name: 'bear', bite: { size: 4 } },
      ]),
  );
  const expectUntouched = () =>
    expect([WOLF, BEAR]).toEqual([
      { name: 'wolf', bite: { size: 1 } },
      { name: 'bear', bite: { size: 4 } },
    ]);
  const actions = {
    kill: ({ beasts }) => beasts.shift(),
    morph: ({ beasts }) => (beasts[0].kind = BEAR),
    always: ({ beasts }) => beasts.forEach((beast) => beast.x++),
  };
  const den = (kinds, maxFrames = 4) =>
    gameOf({ beasts: kinds.map((kind) => ({ x: 0, kind })) }, actions, { maxFrames });
  const EVICTING = Array(30).fill('idle');

  test.each([[[]], [EVICTING]])('is found at another index of its list', (rest) => {
    const { game } = transfer(den([WOLF, BEAR]), ['kill', ...rest], den([WOLF, BEAR]));
    expect(game.beasts[0].kind).toBe(BEAR);
    expectUntouched();
  });

  test.each([[[]], [EVICTING]])('is not overwritten with the one that took its place', (rest) => {
    const { game } = transfer(den([WOLF]), ['morph', ...rest], den([WOLF]));
    expect(game.beasts[0].kind).toEqual(BEAR);
    expectUntouched();
  });

  test('is warned of if it is shared and has to be overwritten', () => {
    const { game } = transfer(den([BEAR, BEAR]), ['idle'], den([WOLF, WOLF]));
    expect(game.beasts[1].kind.name).toBe('bear');
    expect(warnings()).toContain('game.beasts.0.kind: looks like a shared constant');
  });

  test.each([
    ['the update, which a replay runs again', true, ''],
    [
      'other code, whose writes a replay copies',
      false,
      expect.stringContaining('game.pet: never changes, and was rebuilt'),
    ],
  ])('is in doubt only while a rebuilt one is in use, after it was brought in by %s', (_, isByUpdate, said) => {
    const start = (step) =>
      gameOf({ pet: null, x: 0 }, { tame: (game) => (game.pet = BEAR), run: (game) => (game.x += step) });
    const tester = start(1);
    tester.idle(1);
    if (!isByUpdate) tester.game.pet = BEAR;
    const { rewind } = transfer(tester, [isByUpdate ? 'tame' : 'idle', 'run', 'idle'], start(2));
    rewind.replay({ compare: false });
    expect(warnings()).toEqual(said);
  });

  test('is named if it was rebuilt, and a test that compares it by identity passes for that reason', () => {
    const start = (kinds) =>
      gameOf(
        { kinds },
        {
          poke: (game) => {
            if (game.kinds[0].of === BEAR) throw new Error('mauled');
          },
        },
      );
    const tester = start([{ of: BEAR }]);
    expect(() => tester.play('idle', 'poke')).toThrow('mauled');
    const { rewind } = transfer(tester, [], start([]));
    expect(rewind.replay({ compare: false }).ok).toBe(true);
    expect(warnings()).toMatch(/leaves the recording in frame 2.*\n.*game\.kinds\.0\.of.*compares by identity/);
  });
});

describe('a prototype', () => {
  const [slow, fast] = [{ speed: 1 }, { speed: 9 }];
  const racing = (...prototypes) => gameOf({ cars: prototypes.map((prototype) => Object.create(prototype)) });

  test('with no class is found by its values', () => {
    const { game } = transfer(racing(fast, slow), ['idle'], racing(slow, fast));
    expect([game.cars.map(({ speed }) => speed), warnings()]).toEqual([[9, 1], '']);
  });

  test('with other values is warned of, and so is a class that a factory has made twice', () => {
    const classOf = (speed) =>
      class Car {
        speed() {
          return speed;
        }
      }.prototype;
    transfer(racing(fast), ['idle'], racing(slow));
    expect(warnings()).toContain('game.cars.0: its prototype was matched by path');
    transfer(racing(classOf(1)), ['idle'], racing(classOf(2), classOf(1)));
    expect(warnings()).toContain('game.cars.0: its prototype was matched by path');
  });

  class Human {}
  class Zombie {}
  const town = () =>
    gameOf(
      { mayor: new Human() },
      { bite: (game) => [game, game.mayor].forEach((object) => Object.setPrototypeOf(object, Zombie.prototype)) },
      { names: { Human, Zombie }, maxFrames: 4 },
    );

  test.each([
    ['the recorded game', 'bite', 'idle', Zombie],
    ['the game that loads', 'idle', 'bite', Human],
  ])('that play changed in %s is written into the same object', (_, recorded, played, type) => {
    const developer = town();
    const { mayor } = developer.game;
    developer.play(played);
    transfer(town(), [recorded, ...Array(30).fill('idle')], developer);
    expect(developer.game.mayor).toBe(mayor);
    expect(mayor.constructor).toBe(type);
  });
});

test('one of several opaque objects of a class is warned of', () => {
  const [brick, glass] = [{ texture: 'brick' }, { texture: 'glass' }];
  const start = (skins) => {
    const game = gameOf({});
    game.rewind.track('wall', { skins }, { opaque: (value) => 'texture' in value });
    return game;
  };
  transfer(start([glass]), ['idle'], start([brick, glass]));
  expect(warnings()).toContain('wall.skins.0: matched by path, but the game has others like it');
});
