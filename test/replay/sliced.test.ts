import { createRewind } from 'tickback';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { internalsOf } from '../../lib/rewind/internals.js';
import { SIZES, addBallast } from '../capture/ways-in.js';
import { overJson } from '../inspector/fixture.js';

function begin(size = 'small', options = {}) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { n: 0, camera: 0, orcs: [] });
  if (size === 'large') addBallast(rewind);
  const spawn = () => game.orcs.push({ born: ++game.n });
  const tick = rewind.loop(spawn);
  const run = (ticks) => Array.from({ length: ticks }, () => tick());
  run(12);
  return { rewind, game, run, orcs: [...game.orcs], internals: internalsOf(rewind, 'a test') };
}

/** Runs the steps to the end, with `between` after each. */
function interleave(steps, between) {
  for (let count = 0; ; count++) {
    const step = steps.next();
    if (step.done) return step.value;
    between(count);
  }
}

const countSteps = (steps) => [...steps].length;
const replayOf = (internals) => internals.replay({ from: 2 }, () => undefined);

describe.each(SIZES)('in a %s state', (size) => {
  test('what a paused game writes between the frames of a replay is no divergence', () => {
    const { internals, game, run, orcs } = begin(size);
    const draw = () => (run(1), game.camera++, game.orcs.reverse(), game.orcs.pop());
    expect(interleave(replayOf(internals), draw)).toEqual({ ok: true, frames: 10 });
    expect([game.camera, game.orcs.every((orc, index) => orc === orcs[index])]).toEqual([0, true]);
  });

  test('why is right, and loses no write, while the game goes on between its steps', () => {
    const { rewind, internals, game, run } = begin(size);
    let ticks = 12;
    const write = interleave(internals.why('game.n', 5), () => (run(1), ticks++, game.camera++));
    expect(write).toMatchObject({ frame: 5, after: 5, stack: expect.stringContaining('spawn') });
    expect([game.n, game.orcs.length, game.camera, rewind.paused]).toEqual([ticks, ticks, ticks - 12, false]);
    expect(rewind.replay().ok).toBe(true);
  });
});

describe('at any step of a replay', () => {
  const everyStep = () => Array(countSteps(replayOf(begin().internals))).keys();
  function stoppedAt(step) {
    const begun = begin();
    const steps = replayOf(begun.internals);
    for (let count = 0; count <= step; count++) steps.next();
    return { ...begun, steps, frame: begun.rewind.frame };
  }
  const givesWay = (steps) => expect(() => steps.next()).toThrow(expect.objectContaining({ code: 'CANCELLED' }));

  test('a cancel leaves a recorded frame, with its original objects', () => {
    for (const step of everyStep()) {
      const { rewind, game, orcs, steps, frame } = stoppedAt(step);
      steps.return(undefined);
      expect([rewind.frame, rewind.paused, game.n, game.orcs.at(-1) === orcs[frame - 1]]).toEqual([
        frame,
        true,
        frame,
        true,
      ]);
      expect([rewind.history.last, rewind.discarded, rewind.replaying]).toEqual([12, undefined, false]);
    }
  });

  test('a seek ends it, and stands', () => {
    for (const step of everyStep()) {
      const { rewind, game, orcs, steps } = stoppedAt(step);
      rewind.seek(1);
      givesWay(steps);
      expect([rewind.frame, game.orcs.length, game.orcs[0] === orcs[0], rewind.history.last]).toEqual([1, 1, true, 12]);
    }
  });

  test('a resume goes on from the frame shown, and keeps the rest', () => {
    for (const step of everyStep()) {
      const { rewind, game, run, steps, frame } = stoppedAt(step);
      rewind.resume();
      run(2);
      givesWay(steps);
      expect([rewind.paused, game.n, rewind.history.last]).toEqual([false, frame + 2, frame + 2]);
      expect([(rewind.discarded ?? rewind.history).get('game.n', 12), rewind.replay().ok]).toEqual([12, true]);
    }
  });

  test('play takes over', () => {
    for (const step of everyStep()) {
      const { rewind, game, run, steps, frame } = stoppedAt(step);
      rewind.play(-1);
      givesWay(steps);
      run(1);
      expect(game.n).toBe(frame - 1);
    }
  });

  test('an edit ends it, and is kept', async () => {
    for (const step of everyStep()) {
      const { rewind, game, run, steps, frame } = stoppedAt(step);
      await inspectRewind(rewind).set({ path: 'game.camera', text: '7' });
      givesWay(steps);
      rewind.resume();
      run(1);
      expect([game.n, rewind.history.get('game.camera'), rewind.replay().ok]).toEqual([frame + 1, 7, true]);
    }
  });

  test('dispose ends it', () => {
    for (const step of everyStep()) {
      const { rewind, steps } = stoppedAt(step);
      rewind.dispose();
      givesWay(steps);
    }
  });
});

test.each<[string, (begun) => unknown]>([
  ['an eviction', ({ run }) => run(40)],
  ['a resume from the past', ({ rewind }) => (rewind.seek(3), rewind.resume())],
  ['a seek', ({ rewind }) => rewind.seek(1)],
])('%s at any step of why leaves the game right, and gives no wrong answer', (_, disturb) => {
  const create = () => begin('small', { maxFrames: 20 });
  for (let step = countSteps(create().internals.why('game.n', 5)) - 1; step >= 0; step--) {
    const begun = create();
    let shown;
    const write = interleave(begun.internals.why('game.n', 5), (count) => {
      if (count === step) shown = (disturb(begun), begun.rewind.frame);
    });
    expect([begun.rewind.frame, begun.game.n, begun.game.orcs.length]).toEqual([shown, shown, shown]);
    if (write) expect([write.frame, write.stack ?? write.reason]).toEqual([5, expect.stringMatching(/spawn|left the/)]);
  }
});

test("an inspector tells how far why and replay have come, and a cancelled replay's frame is a recorded one", async () => {
  const { rewind } = begin();
  const seen = [];
  const cancel = new AbortController();
  async function nextTurn() {
    const { whyProgress, game } = await inspector.status();
    seen.push(whyProgress ?? game.replayProgress);
    expect(game.unrecorded).toBeUndefined();
    if (game.replayProgress === 0.5) cancel.abort();
  }
  const inspector = overJson(inspectRewind(rewind, { sliceMs: 0, nextTurn }));
  expect((await inspector.why({ path: 'game.orcs.0' })).stack).toContain('spawn');
  expect(seen.splice(0)).toEqual(expect.arrayContaining([0.5, 1]));
  await expect(inspector.replay({ from: 2, to: 12 }, cancel.signal)).rejects.toMatchObject({ code: 'CANCELLED' });
  expect([...new Set(seen)]).toEqual([0, 0.1, 0.2, 0.3, 0.4, 0.5]);
  const { frame, game } = await inspector.status();
  expect([frame, game.replayProgress, game.unrecorded]).toEqual([7, undefined, undefined]);
});
