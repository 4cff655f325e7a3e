import { gsap } from 'gsap';
import { expectRefusal } from '../base/refusals.js';
import { startCounter } from '../timeline/counter.js';

/** The update throws in frame 3, after a write. */
function crash(makeError: () => unknown = () => new RangeError('Too fast')) {
  const counter = startCounter();
  const tick = counter.rewind.loop((speed: number) => {
    counter.game.n++;
    if (speed > 9) throw makeError();
  });
  try {
    [1, 2, 99].forEach((speed) => tick(speed));
  } catch (error) {
    return { ...counter, tick, error };
  }
  throw new Error('The error did not reach the game');
}

test('an update that throws stores its frame, with its inputs and the error', () => {
  const { history, error } = crash();
  expect(history.get('game.n', 3)).toBe(3);
  expect(history.inputs(3)).toMatchObject({
    args: [99],
    error: { name: 'RangeError', message: 'Too fast', stack: error.stack },
  });
});

test('the game can go on, and later frames have no error', () => {
  const { history, tick } = crash();
  tick(1);
  expect([history.inputs(4).error, history.find('$error')]).toEqual([undefined, 3]);
});

test('a replay throws it again at the same line, and reports it', () => {
  const { rewind, error } = crash();
  const result = rewind.replay();
  const topOf = ({ stack }) => stack.split('\n').slice(0, 3);
  expect(result).toEqual({ ok: false, frames: 3, error });
  expect([result.error === error, topOf(result.error as Error)]).toEqual([false, topOf(error)]);
  expect([rewind.frame, rewind.replaying]).toEqual([3, false]);
});

test.each([undefined, null, 'text', Object.create(null)])('throwing %p is kept and replayed too', (thrown) => {
  const { rewind, history, error } = crash(() => thrown);
  expect(error).toBe(thrown);
  expect(history.inputs(3).error).toBeDefined();
  expect(rewind.replay()).toStrictEqual({ ok: false, frames: 3, error: thrown });
});

test('a fix can be tried on the inputs that crashed', () => {
  const { rewind, history, game } = crash();
  rewind.loop(() => game.n++);
  expect(rewind.replay({ compare: false })).toEqual({ ok: true, frames: 3 });
  rewind.resume();
  expect(history.inputs(3)).toEqual({ args: [99], answers: {}, now: expect.any(Number) });
});

test('why finds a write in the tick that threw', () => {
  expect(crash().rewind.why('game.n').stack).toMatch(/^.*errors\.test\.ts/);
});

test('an async update is refused, and the old one stays', () => {
  const { rewind, run } = startCounter();
  expectRefusal(() => rewind.loop(async () => undefined), 'ASYNC_UPDATE');
  expect(run(1)).toEqual([1]);
});

test('an update that returns a promise is refused, and its frame is kept', () => {
  const { rewind, history, game } = startCounter();
  expectRefusal(
    rewind.loop(() => Promise.resolve(game.n++)),
    'ASYNC_UPDATE',
  );
  expect(history.series('game.n')).toEqual([0, 1]);
});

test('an update may return a GSAP timeline, which has a then method and is no promise', () => {
  const { rewind, history, game } = startCounter();
  const timeline = gsap.timeline({ paused: true }).to(game, { n: 10, duration: 1, ease: 'none' });
  try {
    expect(rewind.loop((time) => timeline.time(time))(0.5)).toBe(timeline);
  } finally {
    gsap.ticker.sleep();
  }
  expect(history.series('game.n')).toEqual([0, 5]);
});

test('an update that calls its own looped function is refused', () => {
  const tick = startCounter().rewind.loop(() => tick());
  expectRefusal(tick, 'BUSY');
});

test('the hint says so when only the replay throws', () => {
  const { rewind, run } = startCounter();
  run(1);
  rewind.loop(() => JSON.parse('{'));
  expect(rewind.replay().hint).toMatch(/^The update threw only in the replay/);
});
