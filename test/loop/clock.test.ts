import { setTimeout as sleep } from 'node:timers/promises';
import { createRewind } from 'tickback';
import { startCounter } from '../timeline/counter.js';

function startSampling(sample, options = {}) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { value: null });
  return { rewind, game, tick: rewind.loop(() => (game.value = sample(rewind))) };
}

const draws = (options) => Array.from({ length: 1000 }, createRewind(options).random);

test('random is the same for one seed, and fresh without one', () => {
  expect(draws({ seed: 1 })).toEqual(draws({ seed: 1 }));
  for (const seed of [2, 1.5, -1, 2 ** 32 + 1]) expect(draws({ seed })).not.toEqual(draws({ seed: 1 }));
  expect(draws({})).not.toEqual(draws({}));
});

test('random spreads over 0 to 1', () => {
  const tenths = new Set(draws({ seed: 0 }).map((value) => Math.floor(value * 10)));
  expect([...tenths].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test('after a seek and a resume, the generator goes on from that frame', () => {
  const { rewind, tick } = startSampling(({ random }) => random());
  const first = [tick(), tick(), tick()];
  rewind.seek(1);
  rewind.resume();
  expect([tick(), tick()]).toEqual(first.slice(1));
});

test('draws between updates do not upset a replay', () => {
  const { rewind, tick } = startSampling(({ random }) => random());
  [1, 2, 3].forEach(() => (tick(), rewind.random()));
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});

test('the clock stops in a pause', async () => {
  const { rewind, tick } = startSampling(({ now }) => now());
  tick();
  rewind.pause();
  const stopped = rewind.now();
  await sleep(5);
  expect(rewind.now()).toBe(stopped);
});

test('after a seek and a resume, the clock goes on from that frame', async () => {
  const { rewind, tick } = startSampling(({ now }) => now());
  const then = tick();
  await sleep(30);
  tick();
  rewind.seek(1);
  expect(rewind.now()).toBe(then);
  const resumedAt = performance.now();
  rewind.resume();
  await sleep(2);
  const passed = tick() - then;
  expect(passed).toBeGreaterThan(0);
  expect(passed).toBeLessThanOrEqual(performance.now() - resumedAt + 0.002);
});

test('an update that waits for the clock ends, and replays', () => {
  const { rewind, tick } = startSampling(({ now }) => {
    let spins = 0;
    for (const until = now() + 2; now() < until;) spins++;
    return spins;
  });
  tick();
  expect(rewind.replay().ok).toBe(true);
});

const GLOBALS = {
  'Math.random': () => Math.random(),
  'Date.now': () => Date.now(),
  'new Date': () => new Date(),
  'performance.now': () => performance.now(),
};

describe.each(Object.keys(GLOBALS))('%s', (name) => {
  async function replayLater(options) {
    const { rewind, tick } = startSampling(GLOBALS[name], options);
    tick();
    await sleep(3);
    tick();
    await sleep(3);
    return rewind.replay();
  }

  test('replays with patchGlobals', async () => {
    expect(await replayLater({ patchGlobals: true })).toEqual({ ok: true, frames: 2 });
  });

  test('is named in the hint without it', async () => {
    const { divergence, hint } = await replayLater({});
    expect(divergence).toMatchObject({ frame: 1, path: 'game.value' });
    expect(hint).toMatch(new RegExp(`uses ${name.includes('Date') ? 'Date' : name}.*patchGlobals`));
  });
});

test('a patched Date is near the real one, and is still a Date', () => {
  const RealDate = Date;
  const before = Date.now();
  const { tick } = startSampling(
    () => [Date.now(), new Date(5).getTime(), new Date() instanceof RealDate, Date.UTC(1970, 0), typeof Date()],
    { patchGlobals: true },
  );
  const [now, ...rest] = tick();
  expect(rest).toEqual([5, true, 0, 'string']);
  expect(Math.abs(now - before)).toBeLessThanOrEqual(Date.now() - before + 2);
});

test.each([true, false])(
  'the globals are put back after an update or replay that throws (patch: %s)',
  (patchGlobals) => {
    const globals = () => [Math.random, Date, Date.now, performance.now];
    const before = globals();
    const { rewind, tick } = startSampling(() => JSON.parse('{'), { patchGlobals });
    expect(tick).toThrow('JSON');
    expect(globals()).toEqual(before);
    expect([rewind.replay().ok, globals()]).toEqual([false, before]);
  },
);

test("after a kept replay, the generator goes on past an afterUpdate hook's draws", () => {
  const [replayed, control] = [true, false].map((replays) => {
    const { rewind, run } = startCounter('loop', { seed: 1 });
    rewind.afterUpdate(rewind.random);
    run(2);
    if (replays) rewind.replay({ compare: false });
    rewind.resume();
    return rewind.random();
  });
  expect(replayed).toBe(control);
});
