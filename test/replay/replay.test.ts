import { createRewind } from 'tickback';
import { expectRefusal } from '../base/refusals.js';
import { start, WAYS } from '../capture/ways-in.js';
import { startCounter } from '../timeline/counter.js';
import { VARIABLES } from '../timeline/variables.js';

function tenFramesIn(options = {}) {
  const counter = startCounter('loop', options);
  counter.run(10);
  return counter;
}

test('a replay runs the real update over its range, and leaves the game paused at its end', () => {
  const { rewind, history, game } = tenFramesIn();
  const update = jest.fn(() => game.n++);
  rewind.loop(update);
  expect(rewind.replay({ from: 3, to: 7 })).toEqual({ ok: true, frames: 4 });
  expect(update.mock.results.map(({ value }) => value)).toEqual([3, 4, 5, 6]);
  expect([game.n, rewind.frame, rewind.paused, history.last, rewind.discarded]).toEqual([7, 7, true, 10, undefined]);
});

test('by default it covers the frames that are left in the history', () => {
  expect(tenFramesIn({ maxFrames: 4 }).rewind.replay()).toEqual({ ok: true, frames: 3 });
});

test('replaying is true throughout, and only then', () => {
  const { rewind, game, run } = startCounter();
  const seen = [];
  rewind.loop(() => seen.push(rewind.replaying) && (rewind.paused || game.n++));
  run(2);
  rewind.replay();
  rewind.why('game.n');
  expect([seen, rewind.replaying]).toEqual([[false, false, true, true, true], false]);
});

test('a replay calls the update with the same this', () => {
  const rewind = createRewind();
  const scene = rewind.track('scene', {
    n: 0,
    update: rewind.loop(function (this: { n: number }) {
      this.n++;
    }),
  });
  scene.update();
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
});

describe.each(WAYS)('under %s, untracked state that steers the update is caught', (way) => {
  test.each<[string, (game, cheat: number) => unknown, unknown, unknown]>([
    ['game.orcs.0.hp', (game, cheat) => (game.orcs[0].hp += cheat), 1, 2],
    ['game.zero', (game, cheat) => (game.zero = cheat ? -0 : 0), 0, -0],
    ['game.orcs.1.hp', (game, cheat) => game.orcs.push({ hp: cheat }), 0, 1],
    ['game.orcs.1', (game, cheat) => cheat && game.orcs.push({ hp: 5 }), undefined, { hp: 5 }],
    ['game.extra', (game, cheat) => cheat || (game.extra = 1), 1, undefined],
    ['game.map.gold', (game, cheat) => game.map.set('gold', cheat), 0, 1],
    ['game.grid.2', (game, cheat) => (game.grid[2] = cheat), 0, 1],
    ['game.target', (game, cheat) => (game.target = cheat ? game.orcs[0] : null), null, { hp: 1 }],
  ])('at %s', (path, write, recorded, actual) => {
    const state = { orcs: [{ hp: 1 }], zero: 0, map: new Map(), grid: new Int8Array(4), target: null };
    const { rewind, game, frame, idle } = start(way, state);
    let runs = 0;
    idle(4);
    frame(() => write(game, runs++));
    idle(4);
    expect(rewind.replay()).toEqual({
      ok: false,
      frames: 5,
      divergence: { frame: 5, path, recorded, actual },
      hint: expect.stringContaining('untracked'),
    });
  });

  test.each<[string, (game, cheat: number) => unknown]>([
    ['the order of a Set', (game, cheat) => (game.value = new Set([cheat, 1 - cheat]))],
    ['the order of keys', (game, cheat) => (game.value = cheat ? { a: 1, b: 1 } : { b: 1, a: 1 })],
    ['which of two equal objects is held', (game, cheat) => (game.value = game.twins[cheat])],
    ['an old object for an equal new one', (game, cheat) => (game.value = cheat ? game.twins[0] : {})],
    ['a class', (game, cheat) => (game.value = cheat ? new (class Orc {})() : {})],
    ['a function', (game, cheat) => (game.value = cheat ? Math.min : Math.max)],
  ])('in %s', (_, write) => {
    const { rewind, game, frame } = start(way, { value: null, twins: [{}, {}] });
    let runs = 0;
    frame(() => write(game, runs++));
    expect(rewind.replay().divergence).toMatchObject({ frame: 1, path: expect.stringMatching(/^game\.value/) });
  });
});

test.each(Object.keys(VARIABLES))('under %s, a divergence is named by its path', (way) => {
  const rewind = createRewind();
  const box = VARIABLES[way](rewind);
  let runs = 0;
  rewind.loop(() => (box.value = ++runs))();
  expect(rewind.replay().divergence).toEqual({ frame: 1, path: 'game.value', recorded: 1, actual: 2 });
});

test('closures, symbols and host objects that the update makes are no divergence', () => {
  const { rewind, game, frame } = start('track', []);
  frame(() => game.push({ onHit: () => 1, id: Symbol('id'), cache: new WeakMap() }));
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
});

test('with outsideWrites: false, the hint says that a write between updates was missed', () => {
  const { rewind, game, run } = tenFramesIn({ outsideWrites: false });
  game.note = 'from a key handler';
  run(1);
  expect(rewind.replay()).toMatchObject({ divergence: { frame: 11 }, hint: expect.stringContaining('outsideWrites') });
});

describe.each([
  [true, 6, 15],
  [false, 10, 55],
])('changed code, with compare: %s,', (compare, frame, n) => {
  function afterReplay() {
    const counter = tenFramesIn();
    counter.rewind.loop(() => (counter.game.n += 10));
    expect(counter.rewind.replay({ from: 5, compare }).ok).toBe(!compare);
    return counter;
  }

  test('leaves its result visible, and the history as it was', () => {
    const { rewind, history, run } = afterReplay();
    expect([run(1), rewind.frame, history.get('game.n', frame)]).toEqual([[n], frame, frame]);
  });

  test('is dropped by seek', () => {
    const { rewind, history, run } = afterReplay();
    rewind.seek(10);
    rewind.resume();
    expect([run(1), history.get('game.n', 6), rewind.discarded]).toEqual([[20], 6, undefined]);
  });

  test('is kept by resume as the new history', () => {
    const { rewind, history, run } = afterReplay();
    rewind.resume();
    expect([run(1), history.series('game.n', { from: 4, to: 6 })]).toEqual([[n + 10], [4, 5, 15]]);
    expect([rewind.discarded.get('game.n'), rewind.replay({ from: 5 }).ok]).toEqual([10, true]);
  });
});

test.each(['replay', 'why'])('%s without loop says to use it', (method) => {
  const { rewind, run } = startCounter('record');
  run(2);
  expectRefusal(() => rewind[method](method === 'why' ? 'game.n' : {}), 'NO_LOOP', 'loop()');
  expect(run(1)).toEqual([3]);
});
