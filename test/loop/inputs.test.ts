import { createRewind, tracked } from 'tickback';
import { expectRefusal } from '../base/refusals.js';
import { WAYS, WAYS_IN } from '../capture/ways-in.js';
import { VARIABLES } from '../timeline/variables.js';

function begin(state, update, way = 'track') {
  const rewind = createRewind();
  const game = WAYS_IN[way](rewind, state);
  return { rewind, history: rewind.history, game, tick: rewind.loop((...args) => update(game, ...args)) };
}

test("each tick's members of one reused Set are logged exactly, and replay", () => {
  const { rewind, history, tick } = begin({ typed: '' }, (game, keys) => (game.typed += [...keys].join('')));
  const keys = new Set();
  const ticks = [['a'], ['a', 'b'], ['b', 'a'], [], ['c']];
  for (const held of ticks) {
    keys.clear();
    held.forEach((key) => keys.add(key));
    tick(keys);
  }
  expect(ticks.map((_, at) => [...(history.inputs(at + 1).args[0] as Set<string>)])).toEqual(ticks);
  expect([rewind.replay(), [...keys]]).toEqual([{ ok: true, frames: 5 }, ['c']]);
});

test('an argument is logged as it was before the update consumed it', () => {
  const { rewind, game, tick } = begin({ total: 0 }, (game, queue) => {
    while (queue.length > 0) game.total += queue.pop();
  });
  [[1, 2], [1, 2], []].forEach((queue) => tick(queue));
  expect([rewind.replay().ok, rewind.replay().ok, game.total]).toEqual([true, true, 6]);
});

test('a replay gives arguments their number, classes, cycles and exact values', () => {
  class Pad {
    axes = Float32Array.of(-0, 0.5);
    self = this;
  }
  const calls = [[], [undefined], [NaN, -0, 1n, Math.abs], [new Pad(), new Map([[1, new Date(3)]])], [null]];
  const seen = [];
  const { rewind, tick } = begin({}, (_, ...args) => seen.push(args));
  calls.forEach((args) => tick(...args));
  rewind.replay();
  expect(seen.slice(calls.length)).toStrictEqual(calls);
});

describe.each(WAYS)('under %s', (way) => {
  test('a tracked object is passed as itself, from the first tick on', () => {
    const { rewind, game, tick } = begin({ orc: { hp: 9 } }, (_, orc, order) => orc.hp-- && order.target.hp--, way);
    [1, 2].forEach(() => tick(game.orc, { target: game.orc }));
    expect([rewind.replay({ compare: false }).ok, game.orc.hp]).toEqual([true, 5]);
  });

  test('an object that the re-run spawns stands in for the recorded one, in arguments and outside writes', () => {
    const update = (game, orc) => (orc ? orc.hp-- : game.orcs.push({ hp: 9 }));
    const { rewind, game, tick } = begin({ orcs: [], target: null }, update, way);
    tick();
    const [orc] = game.orcs;
    tick(orc);
    game.target = orc;
    orc.hp *= 10;
    tick(orc);
    expect(rewind.replay({ compare: false }).ok).toBe(true);
    expect([game.orcs[0] === orc, game.target === game.orcs[0], game.target.hp]).toEqual([false, true, 79]);
    expect([rewind.replay().ok, game.target === orc, orc.hp]).toEqual([true, true, 79]);
  });

  test('an argument that the update keeps in its state replays', () => {
    const update = (game, keys) => ((game.keys = keys), (game.x += keys.right));
    const { rewind, game, tick } = begin({ x: 0, keys: null }, update, way);
    const keys = { right: 1 };
    tick(keys);
    [2, 3].forEach((right) => tick(Object.assign(game.keys, { right })));
    expect([rewind.replay(), game.x]).toEqual([{ ok: true, frames: 3 }, 6]);
  });
});

describe.each(Object.keys(VARIABLES))('under %s', (way) => {
  function doubling() {
    const rewind = createRewind();
    const box = VARIABLES[way](rewind);
    return { rewind, box, tick: rewind.loop(() => (box.value *= 2)) };
  }

  test('a write between updates is replayed before the next one', () => {
    const { rewind, box, tick } = doubling();
    [1, 0, 5].forEach((more) => ((box.value += more), tick()));
    expect([rewind.replay(), box.value]).toEqual([{ ok: true, frames: 3 }, 18]);
  });

  test("an afterUpdate hook's writes are replayed without the hook", () => {
    const { rewind, box, tick } = doubling();
    const hook = jest.fn(() => box.value++);
    rewind.afterUpdate(hook);
    [1, 2, 3].forEach(() => tick());
    expect([rewind.replay(), box.value, hook.mock.calls.length]).toEqual([{ ok: true, frames: 3 }, 7, 3]);
  });
});

test('an input is called and logged live, and answered from the log in a replay', () => {
  const { rewind, history, tick } = begin({ sum: 0 }, (game, reads) => {
    while (reads-- > 0) game.sum = game.sum * 10 + pointer().x;
  });
  const reused = { x: 0 };
  const read = jest.fn(() => (reused.x++, reused));
  const pointer = rewind.input('pointer', read);
  [2, 0, 1].forEach((reads) => tick(reads));
  const answers = [1, 2, 3].map((frame) => history.inputs(frame).answers);
  expect(answers).toEqual([{ pointer: [{ x: 1 }, { x: 2 }] }, {}, { pointer: [{ x: 3 }] }]);
  expect([rewind.replay().ok, read.mock.calls.length]).toEqual([true, 3]);
});

test('an input that the renderer also reads, or that draws a random number, does not upset a replay', () => {
  const { rewind, tick } = begin({ sum: 0 }, (game) => (game.sum += jitter() + rewind.random()));
  const jitter = rewind.input('jitter', rewind.random);
  [1, 2, 3].forEach(() => (tick(), jitter()));
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});

test('unchanged inputs cost almost nothing', () => {
  const [withKeys, without] = [[Object.fromEntries(Array(100).fill(false).entries())], []].map((args) => {
    const { history, tick } = begin({}, () => undefined);
    tick(...args);
    const before = history.bytes;
    for (let count = 0; count < 2000; count++) tick(...args.map((keys) => ({ ...keys })));
    return (history.bytes - before) / 2000;
  });
  // Bytes a frame. The history grows in steps, and the times that each frame stores vary.
  expect(withKeys - without).toBeLessThan(20);
});

test.each([
  ['a WeakMap', () => ({ cache: new WeakMap() })],
  ['a Promise', () => Promise.resolve()],
  ['a Tracked', () => tracked(1)],
  ['100000 objects', () => Array.from({ length: 100_001 }, () => ({}))],
])('an argument with %s is refused by name, and nothing is lost', (words, create) => {
  const { rewind, history, game, tick } = begin({ n: 0 }, (game, step) => (game.n += step));
  tick(1);
  game.n = 10;
  expectRefusal(() => tick(2, create()), 'UNSTORABLE', new RegExp(`Argument 2.*${words}`));
  tick(3);
  expect([history.series('game.n'), rewind.replay().ok]).toEqual([[0, 1, 13], true]);
});

test('an answer that cannot be stored names its input', () => {
  const { rewind, tick } = begin({}, () => void network());
  const network = rewind.input('network', () => Promise.resolve());
  expectRefusal(tick, 'UNSTORABLE', '"network"');
});

test('a re-run that asks for an input that was never logged stops there, even if the game swallows the error', () => {
  const { rewind, history, tick } = begin({ n: 0 }, (game) => game.n++);
  const pad = rewind.input('pad', () => 1);
  [1, 2].forEach(() => tick());
  rewind.loop(() => expect(pad).toThrow('"pad"'));
  expect(rewind.replay({ compare: false })).toMatchObject({
    ok: false,
    divergence: { frame: 1, path: '$inputs.pad' },
    hint: expect.stringContaining('"pad"'),
  });
  expect(history.series('game.n')).toEqual([0, 1, 2]);
});

test('an object that is passed twice is one object in a replay', () => {
  const { rewind, tick } = begin({ same: false }, (game, first, second) => (game.same = first === second.target));
  const point = {};
  tick(point, { target: point });
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
});

test('a constant that is listed in names is passed as itself', () => {
  const SWORD = { damage: 2 };
  const rewind = createRewind({ names: { SWORD } });
  const game = rewind.track('game', { armed: false });
  rewind.loop((weapon) => (game.armed = weapon === SWORD))(SWORD);
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
});

test.each(WAYS)('under %s, an input can answer with a tracked object', (way) => {
  const { rewind, game, tick } = begin({ orcs: [{ hp: 9 }] }, (game) => game.orcs.push({ hp: picked().hp-- }), way);
  const picked = rewind.input('picked', () => game.orcs.at(-1));
  [1, 2, 3].forEach(() => tick());
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});
