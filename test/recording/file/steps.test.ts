import fflate from 'fflate';
import { createRewind, readRecording } from 'tickback';
import { runSync } from '../../../lib/base/task.js';
import { openTask } from '../../../lib/recording/file/open.js';
import { saveTask } from '../../../lib/recording/file/save.js';
import { recordsOf } from './craft.js';

/** Its frames hardly compress, so that a chunk's record is far more than one step's worth. */
function noisyGame() {
  const rewind = createRewind({ seed: 1 });
  const game = rewind.track('game', { noise: new Float64Array(2000) });
  let seed = 1;
  const tick = rewind.loop(() => game.noise.forEach((_, at) => (game.noise[at] = Math.sin(seed++))));
  for (let frame = 0; frame < 100; frame++) tick();
  return { rewind, tick };
}

afterEach(() => jest.restoreAllMocks());

/** Runs a task, and finds how many bytes it gave to the spied-on function: in all, and at most without a pause. */
function runMetered(task, spy, betweenSteps = () => {}) {
  for (let [total, most] = [0, 0]; ; betweenSteps()) {
    spy.mockClear();
    const { done, value } = task.next();
    const bytes = spy.mock.calls.reduce((sum, [{ length }]) => sum + length, 0);
    [total, most] = [total + bytes, Math.max(most, bytes)];
    if (done) return { value, total, most };
  }
}

test('a file opens in small steps, with rising progress, to the frames that were saved', () => {
  const { rewind } = noisyGame();
  const bytes = rewind.save();
  const shares = [];
  const task = openTask(bytes, (share) => shares.push(share));
  const { value: history, total, most } = runMetered(task, jest.spyOn(fflate.Inflate.prototype, 'push'));
  expect(total).toBeGreaterThan(bytes.length * 0.9);
  expect(most).toBeLessThanOrEqual(2 ** 14);
  expect(shares).toEqual([...shares].sort((a, b) => a - b));
  expect(shares.at(-1)).toBeCloseTo(1, 1);
  // Nothing is left to inflate.
  bytes.fill(0);
  for (const frame of [0, 1, 50, 100]) expect(history.get('game', frame)).toEqual(rewind.history.get('game', frame));
});

test('a file that is cut short opens in steps to what it does at once', () => {
  const whole = runSync(saveTask(noisyGame().rewind.history));
  const bytes = whole.slice(0, whole.length >> 1);
  const [sliced, plain] = [runSync(openTask(bytes, () => {})), readRecording(bytes)];
  expect(sliced.lost).not.toEqual([]);
  expect([sliced.last, sliced.lost, sliced.get('game')]).toEqual([plain.last, plain.lost, plain.get('game')]);
});

test('a save in steps holds the history of its first step, though the game plays on', () => {
  const { rewind, tick } = noisyGame();
  const expected = runSync(saveTask(rewind.history));
  const steps = saveTask(rewind.history);
  for (let count = 0; count < 20; count++) {
    steps.next();
    tick();
  }
  expect(Buffer.compare(runSync(steps), expected)).toBe(0);
});

test('a large chunk is compressed a little at a time, while the game plays on', () => {
  const rewind = createRewind({ seed: 1 });
  const noise = rewind.track('noise', new Float64Array(400));
  const tick = rewind.loop(() => noise.forEach((_, index) => (noise[index] = rewind.random())));
  for (let count = 0; count < 400; count++) tick();
  const { value: bytes, total, most } = runMetered(saveTask(rewind.history), jest.spyOn(fflate, 'deflateSync'), tick);
  expect(total).toBeGreaterThan(bytes.length * 0.9);
  expect(most).toBeLessThan(2 ** 16);
  const file = readRecording(bytes);
  expect([file.lost, file.last]).toEqual([[], 400]);
  expect(file.series('noise.399')).toEqual(rewind.history.series('noise.399', { to: 400 }));
});

test('a save cuts its steps by bytes, also where a few frames hold nearly all of them', () => {
  const rewind = createRewind({ seed: 1 });
  const game = rewind.track('game', { time: 0, noise: new Float64Array(3000) });
  for (; game.time < 400; game.time++) {
    if (game.time >= 200 && game.time < 206) game.noise.forEach((_, at) => (game.noise[at] = Math.sin(game.time * at)));
    rewind.record();
  }
  const bytes = runSync(saveTask(rewind.history));
  const lengths = recordsOf(bytes).map(({ payload }) => payload.length);
  // A step ends with the frame that takes it past 32 KiB, and these frames have under 30 kB each.
  expect(lengths.reduce((sum, length) => sum + length)).toBeGreaterThan(130_000);
  expect(Math.max(...lengths)).toBeLessThan(63_000);
  for (const frame of [0, 202, 399])
    expect(readRecording(bytes).get('game', frame)).toEqual(rewind.history.get('game', frame));
});
