import { createRewind, readRecording } from 'tickback';
import { createConsole } from 'tickback/console';
import { shrink } from 'tickback/node';
import { gameOf, held, recordingOf, STROLL, walker } from './games.js';

const LONG = { seconds: 200, timeout: 60 };
const shrunk = (build, inputs, options = {}) =>
  shrink(recordingOf(build, inputs), { game: gameOf(build), ...LONG, ...options });

const pits = walker(({ x }, keys) => {
  if (x === 10 && keys.up) throw new Error('The east pit');
  if (x === -2 && keys.up) throw new Error('The west pit');
});
const WANDER = [
  ...held(7, 'left', 'down'),
  ...held(30),
  ...held(25, 'right'),
  ...held(8, 'left', 'down'),
  ...held(1, 'up', 'down'),
];

test('it keeps the first state and the failure, though another failure is nearer', async () => {
  const result = await shrunk(pits, WANDER);
  expect(result).toMatchObject({
    message: 'The update throws Error: The east pit',
    framesBefore: 71,
    frames: 10,
    steps: ['hold right for 9 frames', 'press right and up'],
    isComplete: true,
  });
  const file = readRecording(result.recording);
  expect([file.first, file.get('walker.x', 0), file.crash]).toMatchObject([
    0,
    0,
    { frame: 10, message: 'The east pit' },
  ]);
});

test('a history that has lost its start is shrunk from its oldest frame', async () => {
  const recording = recordingOf(pits, WANDER, { maxFrames: 20 });
  const before = readRecording(recording);
  const after = readRecording((await shrink(recording, { game: gameOf(pits), ...LONG })).recording);
  expect([after.first, after.get('walker', after.first)]).toEqual([before.first, before.get('walker', before.first)]);
  expect(after.last - after.first).toBe(10 - before.get('walker.x', before.first));
});

test('a condition says what the failure is', async () => {
  const { steps, kind } = await shrunk(walker(), WANDER, { until: 'walker.x > 14' });
  expect([kind, steps]).toEqual(['condition', ['hold right for 15 frames']]);
});

test('a failure that needs a cheat starts with it, and that is said', async () => {
  const build = walker(({ speed }, keys) => {
    if (speed > 1 && keys.up) throw new Error('Too fast');
  });
  const rewind = createRewind();
  const tick = build(rewind);
  STROLL.forEach((keys) => tick(keys));
  createConsole(rewind).run('set walker.speed 9');
  expect(() => WANDER.forEach((keys) => tick(keys))).toThrow('Too fast');
  const onWarning = jest.fn();
  const { steps } = await shrink(rewind.save(), { game: gameOf(build), onWarning, ...LONG });
  expect(steps).toEqual(['press up']);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining(`in frame ${STROLL.length + 1}`)]]);
});

test.each([0, 5])('a cheat %i frames before the crash is found, among plots made between updates', async (frames) => {
  const build = walker(({ speed }, keys) => {
    if (speed > 1 && keys.up) throw new Error('Too fast');
  });
  const rewind = createRewind();
  const update = build(rewind);
  const tick = (keys) => (rewind.plot('drawn', rewind.frame), update(keys));
  STROLL.forEach(tick);
  createConsole(rewind).run('set walker.speed 9');
  expect(() => [...held(frames), ...held(1, 'up')].forEach(tick)).toThrow('Too fast');
  const onWarning = jest.fn();
  const { steps, frame } = await shrink(rewind.save(), { game: gameOf(build), onWarning, ...LONG });
  expect([steps, frame]).toEqual([['press up'], STROLL.length + 1]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining(`in frame ${STROLL.length + 1}`)]]);
});

test("a hook's writes, which the search leaves out, are warned of, and its plots are not", async () => {
  const warnings = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  const rewind = createRewind();
  const tick = walker()(rewind);
  rewind.afterUpdate(() => rewind.plot('seen', rewind.frame));
  STROLL.forEach((keys) => tick(keys));
  createConsole(rewind).run('pin walker.x 1');
  held(2, 'right').forEach((keys) => tick(keys));
  await shrink(rewind.save(), { game: gameOf(walker()), until: 'walker.x == 2', ...LONG });
  expect(warnings.mock.calls).toEqual([
    [expect.stringContaining(`a pin writes to the state, first in frame ${STROLL.length + 1}`)],
  ]);
  warnings.mockRestore();
});

test('stopped at once, it gives the run as it was and says so', async () => {
  const result = await shrunk(pits, WANDER, { signal: AbortSignal.abort() });
  expect(result).toMatchObject({ frames: 71, isComplete: false });
});

test.each([
  ['that does not fail', walker(), {}, /do not fail in this game.*until condition/],
  ['whose condition never holds', walker(), { until: 'walker.x > 99' }, /never make walker\.x > 99 hold/],
  ['that fails before the condition holds', pits, { until: 'walker.x > 99' }, /in another way.*The east pit/],
  ['whose crash has been mended', pits, { game: gameOf(walker()) }, /Use the code that made the recording/],
])('a file %s is refused', async (_, build, options, message) => {
  await expect(shrunk(build, WANDER, options)).rejects.toMatchObject({
    code: 'NO_FAILURE',
    message: expect.stringMatching(message),
  });
});
