import { createRewind } from 'tickback';
import { Spacing } from '../../lib/loop/spacing.js';
import { internalsOf } from '../../lib/rewind/internals.js';

const FRAME_MS = 16;

/** Plays a game whose scan takes so long. With state in every frame, it makes two scans. */
function play(spacing: Spacing, scanMs: number, frames: number): number {
  for (let frame = 1; frame <= frames; frame++) {
    const hasState = frame % spacing.every === 0;
    spacing.noteFrame(hasState ? scanMs * (spacing.every === 1 ? 2 : 1) : 0.01, FRAME_MS, hasState);
  }
  return spacing.every;
}

const automatic = () => new Spacing('auto', 36_000, 60);

test.each([0.1, 1, 3, 8, 19, 60])(
  'with a scan of %d ms, recording comes to take at most a tenth of the frame',
  (scanMs) => {
    const spacing = automatic();
    const every = play(spacing, scanMs, 1200);
    expect(spacing.cost.share).toBeLessThanOrEqual(0.1);
    expect(scanMs / every > 0.25 || every === 1).toBe(true);
    expect(play(spacing, scanMs, 1200)).toBe(every);
  },
);

test('what tools spend counts toward the cost, and leaves less for state', () => {
  const [plain, burdened] = [automatic(), automatic()];
  for (let round = 0; round < 20; round++) {
    burdened.noteOverhead(30);
    for (const spacing of [plain, burdened]) play(spacing, 3, 60);
  }
  expect(burdened.every).toBeGreaterThan(plain.every);
  expect(burdened.cost.ms).toBeCloseTo(0.5 + 3 / burdened.every, 1);
});

test('a small game keeps every frame, however much the tools spend', () => {
  const spacing = automatic();
  spacing.noteOverhead(1000);
  expect(play(spacing, 0.25, 120)).toBe(1);
});

test('a game that misses its frame rate is given no more time for that, and waits for fewer frames', () => {
  const spacing = automatic();
  for (let frame = 0; frame < 20; frame++) spacing.noteFrame(6, 100, true);
  expect(spacing.every).toBe(3);
});

test('the spacing follows a game that grows and shrinks', () => {
  const spacing = automatic();
  expect([0.1, 10, 0.1].map((scanMs) => play(spacing, scanMs, 600) > 1)).toEqual([false, true, false]);
});

test('it stays at 1 for a while after outside writes, and for good after a divergence', () => {
  const spacing = automatic();
  play(spacing, 10, 120);
  spacing.distrust('outside writes');
  expect([play(spacing, 10, 420), spacing.cost.cause, play(spacing, 10, 120) > 1]).toEqual([1, 'outside writes', true]);
  spacing.distrust('divergence');
  expect([play(spacing, 10, 3000), spacing.cost.cause]).toEqual([1, 'divergence']);
});

test('that while is as many seconds at a lower frame rate', () => {
  const spacing = automatic();
  spacing.distrust('outside writes');
  const everyAfter = (frames) => {
    while (frames-- > 0) spacing.noteFrame(6, 50, true);
    return spacing.every;
  };
  expect([everyAfter(39), everyAfter(1)]).toEqual([1, 3]);
});

describe('a game whose state is slow to read', () => {
  function start() {
    const rewind = createRewind({ stateEvery: 'auto' });
    const game = rewind.track('game', { n: 0, key: 0 });
    const slowly = () => {
      for (const end = performance.now() + 2; performance.now() < end;);
      return 'slow';
    };
    rewind.bind('slow', slowly, () => {});
    const tick = rewind.loop(() => void game.n++);
    return { rewind, game, tick, cost: () => internalsOf(rewind, 'test').recordingCost() };
  }

  test('gets a wider spacing by itself, and every frame is still reached', () => {
    const { rewind, game, tick, cost } = start();
    for (let count = 0; count < 110; count++) tick();
    expect(cost().stateEvery).toBeGreaterThan(1);
    rewind.seek(rewind.history.withoutState()[0].from);
    expect(game.n).toBe(rewind.frame);
  });

  test('keeps every frame if it writes between updates', () => {
    const { rewind, game, tick, cost } = start();
    for (; game.key < 80; game.key++) tick();
    expect([cost().cause, rewind.history.withoutState(), rewind.replay().ok]).toEqual(['outside writes', [], true]);
  });
});
