import { createRewind, tracked } from 'tickback';
import { createPlatformer } from '../../sandbox/platformer/game/index.js';
import { keysThatReach } from '../../sandbox/platformer/game/scripts.js';
import { differenceBetween, snapshot } from '../support/snapshot.js';

const lineOf = ({ stack }) => stack && /at (?:\w+\.)?(\w+)/.exec(stack)?.[1];
const brief = (writes) => writes.map((write) => [write.path, write.before, write.after, lineOf(write)]);

/** The writes of one tick of `update`. The game must be left as it was, with no hook in it. */
function writesOf(state, update, way = 'track', options = undefined) {
  const rewind = createRewind();
  const game = rewind[way]('game', state, options);
  rewind.loop(() => void update(game))();
  const before = snapshot(state);
  const writes = rewind.writes();
  expect(differenceBetween(before, snapshot(state))).toBeUndefined();
  return writes;
}

describe.each(['track', 'proxy'])('under %s', (way) => {
  test('each write is listed in order, also one that the tick undoes, but none that changes nothing', () => {
    const push = (game) => void (game.force = 5);
    const move = (game) => void (game.pos.x += game.force);
    const clear = (game) => void (game.force = game.pos.y = 0);
    const state = { pos: { x: 1, y: 0 }, force: 0 };
    expect(brief(writesOf(state, (game) => [push, move, move, clear].forEach((each) => each(game)), way))).toEqual([
      ['game.force', 0, 5, 'push'],
      ['game.pos.x', 1, 6, 'move'],
      ['game.pos.x', 6, 11, 'move'],
      ['game.force', 5, 0, 'clear'],
    ]);
  });

  test('a spawned object is followed, under the path where the tick leaves it', () => {
    function spawn(game) {
      game.orcs.push({ hp: 3 });
      game.orcs[2].hp--;
      game.orcs.shift();
      game.orcs[0].hp = 9;
    }
    expect(brief(writesOf({ orcs: [{ hp: 0 }, { hp: 1 }] }, spawn, way))).toEqual([
      ['game.orcs.2', undefined, { hp: 2 }, 'spawn'],
      ['game.orcs.1.hp', 3, 2, 'spawn'],
      ['game.orcs.0', { hp: 0 }, undefined, 'spawn'],
      ['game.orcs.0.hp', 1, 9, 'spawn'],
    ]);
  });

  test('Maps, Sets, new keys, deletes, lengths and Tracked values have their lines', () => {
    function all(game) {
      game.map.set('a b', 1);
      game.set.add('x');
      game.bag.key = 1;
      game.bag.key = 2;
      delete game.other.old;
      game.list.length = 1;
      game.list[1] = 7;
      game.hp.value = 2;
      game.map.delete(5);
    }
    const collections = { map: new Map([[5, 0]]), set: new Set(), list: [1, 2] };
    expect(brief(writesOf({ ...collections, bag: {}, other: { old: 1 }, hp: tracked(3) }, all, way))).toEqual([
      ['game.map["a b"]', undefined, 1, 'all'],
      ['game.set.0', undefined, 'x', 'all'],
      ['game.bag.key', undefined, 1, 'all'],
      ['game.bag.key', 1, 2, 'all'],
      ['game.other.old', 1, undefined, 'all'],
      ['game.list.1', 2, undefined, 'all'],
      ['game.list.1', undefined, 7, 'all'],
      ['game.hp', 3, 2, 'all'],
      ['game.map[5]', 0, undefined, 'all'],
    ]);
  });

  test('an object that comes and goes within the tick is shown', () => {
    function twice(game) {
      game.pos = { x: game.pos.x + 1 };
      game.pos = { x: game.pos.x + 1 };
    }
    expect(brief(writesOf({ pos: { x: 0 } }, twice, way))).toEqual([
      ['game.pos', { x: 0 }, { x: 1 }, 'twice'],
      ['game.pos', { x: 1 }, { x: 2 }, 'twice'],
    ]);
  });
});

test('a typed array, a Date and a sealed object have their lines', () => {
  function all(game) {
    game.xs[1] = 2;
    game.when.setTime(5);
    game.sealed.n++;
    game.xs.fill(4, 1);
  }
  const state = { xs: new Float32Array(3), when: new Date(0), sealed: Object.seal({ n: 0 }) };
  expect(brief(writesOf(state, all))).toEqual([
    ['game.xs.1', 0, 2, 'all'],
    ['game.when', new Date(0), new Date(5), 'all'],
    ['game.sealed.n', 0, 1, 'all'],
    ['game.xs.1', 2, 4, 'all'],
    ['game.xs.2', 0, 4, 'all'],
  ]);
});

test('a write that no hook can see has a reason, and its place in the order', () => {
  const rewind = createRewind();
  const xs = new Float64Array(2);
  const game = rewind.track('game', { xs, a: 0, b: 0 });
  let score = 0;
  rewind.bind(
    'score',
    () => score,
    (value) => (score = value),
  );
  rewind.loop(() => [(xs[0] = 1), game.a++, (score += 10), game.b++])();
  expect(rewind.writes().map(({ path, stack, reason }) => [path, stack ? 'line' : reason])).toEqual([
    ['game.xs.0', expect.stringMatching('gets the object from tracked state')],
    ['game.a', 'line'],
    ['score', expect.stringMatching('bound variable')],
    ['game.b', 'line'],
  ]);
});

test('outside writes come first, and those of hooks last', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { hook: 0, update: 0, outside: 0 });
  rewind.afterUpdate(() => game.hook++);
  const tick = rewind.loop(() => game.update++);
  tick();
  game.outside++;
  tick();
  expect(rewind.writes().map(({ path, reason }) => [path, reason])).toEqual([
    ['game.outside', 'It was written outside the update.'],
    ['game.update', undefined],
    ['game.hook', 'An afterUpdate hook wrote it.'],
  ]);
});

test('a value that the re-run gets wrong is listed as recorded, with no line', () => {
  let untracked = 0;
  function drift(game) {
    game.bad = ++untracked;
    game.good++;
    game.shots.push({ id: 0 });
    game.shots[0].id = untracked;
  }
  const writes = writesOf({ bad: 0, good: 0, shots: [] }, drift);
  expect(brief(writes)).toEqual([
    ['game.good', 0, 1, 'drift'],
    ['game.shots.0', undefined, { id: 1 }, 'drift'],
    ['game.bad', 0, 1, undefined],
  ]);
  expect(writes[2].reason).toMatch('another course');
});

test('ignored keys are left out, and an object that inherits from a watched one gets its own field', () => {
  function derive(game) {
    game.cache = 1;
    game.cache = 2;
    const child = Object.create(game.base);
    child.n = 5;
    game.sum = child.n + game.base.n;
  }
  const state = { cache: 0, base: { n: 1 }, sum: 0 };
  expect(brief(writesOf(state, derive, 'track', { ignore: ['cache'] }))).toEqual([['game.sum', 0, 6, 'derive']]);
});

test('a tick that threw has the writes up to the throw', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { a: 0, b: 0 });
  const crash = () => (game.a++, game.none.x, game.b++);
  expect(rewind.loop(crash)).toThrow(TypeError);
  expect(brief(rewind.writes())).toEqual([['game.a', 0, 1, 'crash']]);
});

test('a frame that was stored without its state has its writes, and its first NaN', () => {
  const rewind = createRewind({ stateEvery: 10 });
  const game = rewind.track('game', { time: 0, a: 0, b: 0 });
  function step() {
    if (game.time === 22) game.b = game.a;
    if (++game.time === 14) game.a = NaN;
  }
  const tick = rewind.loop(step);
  for (let count = 0; count < 35; count++) tick();
  expect(brief(rewind.writes(14))).toEqual([
    ['game.time', 13, 14, 'step'],
    ['game.a', 0, NaN, 'step'],
  ]);
  expect(rewind.why('game.b')).toMatchObject({ frame: 23, firstNaN: { frame: 14, path: 'game.a' } });
});

describe('a path', () => {
  function army() {
    const rewind = createRewind();
    const orcs = [1, 2].map((hp) => ({ hp, pos: { x: 0 } }));
    const game = rewind.track('game', { time: 0, orcs, hero: { mind: { target: orcs[1] } }, shots: [] });
    rewind.loop(() => {
      game.time++;
      for (const orc of game.orcs) [orc.hp, orc.pos] = [orc.hp - 1, { x: 1 }];
    })();
    return (path) => rewind.writes(1, path).map((write) => write.path);
  }

  test.each([
    ['game.orcs.1', ['game.orcs.1.hp', 'game.orcs.1.pos']],
    ['game.orcs.*.hp', ['game.orcs.0.hp', 'game.orcs.1.hp']],
    ['game.orcs[0].pos.x', ['game.orcs.0.pos']],
    ['game.hero.mind.target.hp', ['game.orcs.1.hp']],
    ['game.orcs.-1.hp', ['game.orcs.1.hp']],
    ['game.shots.*.x', []],
  ])('%s keeps the writes that reach it', (path, expected) => expect(army()(path)).toEqual(expected));

  test('that the frame lacks is refused', () => expect(() => army()('game.tmie')).toThrow('has no game.tmie'));
});

test('the oldest frame has none, a frame outside the history is refused, and so is a game with no loop', () => {
  const rewind = createRewind();
  const game = rewind.track('game', { n: 0 });
  expect(() => rewind.writes()).toThrow(/^writes\(\) runs the update again/);
  rewind.loop(() => game.n++)();
  expect(rewind.writes(0)).toEqual([]);
  expect(() => rewind.writes(2)).toThrow('Frame 2');
});

describe('the first NaN', () => {
  const first = (write) => write.firstNaN && [write.firstNaN.frame, write.firstNaN.path, lineOf(write.firstNaN)];

  test("in the sandbox is dash's, from wherever it has spread to", () => {
    const rewind = createRewind({ seed: 1 });
    const { tick } = createPlatformer(rewind, { bugs: ['nan'] });
    keysThatReach('nan').forEach((keys) => tick(keys));
    for (const path of ['world.camera.x', 'player.pos.x'])
      expect(first(rewind.why(path))).toEqual([61, 'player.vel.x', 'dash']);
    expect(rewind.why('player.vel.x')).not.toHaveProperty('firstNaN');
  });

  /** Runs one step a tick, and asks about `game.end`. */
  function spread(state, ...steps) {
    const rewind = createRewind();
    const game = rewind.track('game', { a: 0, b: 0, end: 0, ...state });
    const tick = rewind.loop((index: number) => void steps[index](game));
    steps.forEach((_, index) => tick(index));
    return first(rewind.why('game.end'));
  }
  const origin = (game) => void (game.a = 0 / 0);
  const idle = () => {};

  test('may be many ticks back, and gone by now', () => {
    const pass = (game) => void ((game.b = game.a), (game.a = 0));
    expect(spread({}, idle, origin, idle, pass, idle, (game) => (game.end = game.b))).toEqual([2, 'game.a', 'origin']);
  });

  test('may be one that its own tick clears', () => {
    const step = (game) => [origin(game), (game.end += game.a), (game.a = 0)];
    expect(spread({}, step)).toEqual([1, 'game.a', 'origin']);
  });

  test('may come inside a new object, or through a typed array', () => {
    const spawn = (game) => void (game.shot = { vel: { x: NaN } });
    const store = (game) => void (game.xs[0] = game.shot.vel.x);
    const state = { shot: null, xs: new Float32Array(1) };
    expect(spread(state, spawn, store, (game) => (game.end = game.xs[0]))).toEqual([1, 'game.shot', 'spawn']);
  });

  test('is found among more objects than are watched, with a warning', () => {
    const warnings = jest.spyOn(console, 'warn').mockImplementation(() => {});
    const crowd = Array.from({ length: 2100 }, () => ({ x: 0 }));
    function step(game) {
      for (const each of game.crowd) each.x++;
      game.end = game.crowd[2099].x = NaN;
    }
    expect(spread({ crowd }, step)).toEqual([1, 'game.crowd.2099.x', 'step']);
    expect(warnings.mock.calls).toEqual([[expect.stringContaining('an earlier NaN may have been missed')]]);
    warnings.mockRestore();
  });

  test('is not one that nothing read, or that was always there', () => {
    const unrelated = (game) => void (game.b = NaN);
    const step = (game) => [(game.c = NaN), (game.c = 0), game.always + 1, origin(game), (game.end = game.a)];
    expect(spread({ c: 0, always: NaN }, unrelated, idle, step)).toEqual([3, 'game.a', 'origin']);
  });
});
