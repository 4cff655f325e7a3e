import { spawnSync } from 'node:child_process';
import fs, { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRewind, readRecording } from 'tickback';
import { startFlightRecorder } from '../../lib/node/flight-recorder.js';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { errorOf, frameOf, intactFrames, startGame } from '../recording/file/runs.js';
import { until } from '../support/until.js';
import { bundled, runNode, startNode, useFolder } from './programs.js';

const NEVER = 2 ** 30;
const folder = useFolder();
const program = bundled('test/node/flying-game.ts', join(folder, 'game.cjs'));
const open = (path) => readRecording(readFileSync(path));
let paths = 0;
const newPath = () => join(folder, `run ${paths++}`, 'game.tickback');

const recorders = [];
function record(rewind, options = {}) {
  const path = options.path ?? newPath();
  recorders.push(startFlightRecorder(rewind, { everyMs: NEVER, ...options, path }));
  return { path, ...recorders.at(-1) };
}
afterEach(() => {
  jest.restoreAllMocks();
  for (const recorder of recorders.splice(0)) recorder.stop();
});

function expectCurrent(path, { history }) {
  const file = open(path);
  expect([file.first, file.last, file.lost]).toEqual([history.first, history.last, []]);
  for (const frame of intactFrames(file)) expect(frameOf(file, frame)).toEqual(frameOf(history, frame));
}

describe('the file', () => {
  test('opens from the start, is left alone by ticks, and is current after a flush', () => {
    const { rewind, play } = startGame();
    const { path, flush } = record(rewind);
    play(100);
    expect(open(path)).toMatchObject({ last: -1, label: 'build 7' });
    flush();
    expectCurrent(path, rewind);
  });

  test('is brought up to date by a timer, also under a fake clock', async () => {
    const { rewind, play } = startGame();
    jest.useFakeTimers();
    const { path } = record(rewind, { everyMs: 5 });
    jest.useRealTimers();
    play(10);
    await until(() => open(path).last === 10);
    expectCurrent(path, rewind);
  });

  test('stays bounded, and keeps the blocks that its oldest chunk needs', () => {
    const random = seededRandom(1);
    const { rewind, play } = startGame();
    const tiles = Uint8Array.from({ length: 50_000 }, () => random() * 256);
    rewind.track('level', { tiles });
    const { path, flush } = record(rewind);
    let largest = 0;
    for (let count = 0; count < 250; count++) {
      play(1 + (count % 23));
      flush();
      largest = Math.max(largest, statSync(path).size);
    }
    expect(largest).toBeLessThan(rewind.save().length * 2 + 30_000);
    const file = open(path);
    expect([file.first, file.last, file.lost]).toEqual([rewind.history.first, rewind.history.last, []]);
    expect(Buffer.compare(file.get('level.tiles', file.first), tiles)).toBe(0);
    expect(readdirSync(dirname(path))).toEqual(['game.tickback']);
  });

  test('opens wherever an append is cut, even one that replaces every frame', () => {
    const { rewind, play } = startGame({ maxFrames: 8 });
    play(5);
    const { path, flush } = record(rewind);
    const before = statSync(path).size;
    play(60);
    flush();
    const bytes = readFileSync(path);
    for (let length = before; length <= bytes.length; length += 7) {
      const file = readRecording(bytes.subarray(0, length));
      expect(file.get('game.time')).toBe(file.last);
    }
  });

  test('follows a resume from the past, and the load that undoes it', () => {
    const { rewind, game, play } = startGame();
    const { path, flush } = record(rewind);
    play(60);
    flush();
    rewind.seek(20);
    game.x = 1000;
    rewind.resume();
    play(3);
    flush();
    expectCurrent(path, rewind);
    rewind.load(rewind.discarded);
    flush();
    expect(rewind.history.last).toBe(60);
    expectCurrent(path, rewind);
  });

  test('keeps every frame when the rewind is disposed', () => {
    const { rewind, play } = startGame();
    const { path, stop } = record(rewind);
    play(10);
    rewind.dispose();
    stop();
    expect(open(path).get('game.time')).toBe(10);
  });

  test('is not touched after stop, which removes every listener', () => {
    const counts = () =>
      ['SIGINT', 'SIGTERM', 'exit', 'uncaughtExceptionMonitor'].map((name) => process.listenerCount(name));
    const before = counts();
    const { rewind, play } = startGame();
    const { path, flush, stop } = record(rewind);
    play(3);
    stop();
    play(3);
    flush();
    expect([open(path).last, counts()]).toEqual([3, before]);
  });

  test('is not made for a rewind that is not enabled', () => {
    const { path, flush } = record(createRewind({ enabled: false }));
    flush();
    expect(existsSync(dirname(path))).toBe(false);
  });

  test.each([[undefined], [{}], [{ path: 'a', everyMs: 0 }], [{ path: 'a', every: 1 }]])(
    'needs good options: %j',
    (options) => {
      expect(errorOf(() => startFlightRecorder(createRewind(), options)).code).toBe('BAD_OPTION');
    },
  );
});

describe('a failure to write', () => {
  test('is reported once, and writing goes on when it can', () => {
    const path = newPath();
    mkdirSync(folder, { recursive: true });
    writeFileSync(dirname(path), 'a file where the folder should be');
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const { rewind, play } = startGame();
    const { flush } = record(rewind, { path });
    play(5);
    flush();
    expect(warn.mock.calls).toEqual([[expect.stringContaining(`cannot write to ${path}`)]]);
    fs.rmSync(dirname(path));
    flush();
    expectCurrent(path, rewind);
  });

  test('on a full disk leaves the frames that were written', () => {
    const { rewind, play } = startGame();
    const onError = jest.fn();
    play(5);
    const { path, flush } = record(rewind, { onError });
    const full = jest.spyOn(fs, 'writeFileSync').mockImplementation((descriptor, bytes) => {
      fs.writeSync(descriptor, bytes, 0, 10);
      throw new Error('ENOSPC: no space left on device');
    });
    for (let count = 0; count < 3; count++) {
      play(5);
      flush();
    }
    expect(onError.mock.calls).toEqual([[expect.objectContaining({ code: 'CANNOT_WRITE' })]]);
    expect([open(path).last, readdirSync(dirname(path))]).toEqual([5, ['game.tickback']]);
    full.mockRestore();
    flush();
    expectCurrent(path, rewind);
  });

  test('from a limit on file size does not stop a real game', () => {
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, program, newPath(), 'return'];
    const { status, stdout, stderr } = spawnSync('sh', limited, { encoding: 'utf8' });
    expect([status, stdout, stderr.match(/cannot write.*EFBIG/g).length]).toEqual([0, 'ready\n', 1]);
  });

  test('to a folder leaves the folder where it is', () => {
    const path = newPath();
    mkdirSync(path, { recursive: true });
    const onError = jest.fn();
    record(startGame().rewind, { path, onError });
    expect([onError.mock.calls[0][0].message, readdirSync(dirname(path))]).toEqual([
      expect.stringMatching(/not a file/),
      ['game.tickback'],
    ]);
  });
});

describe('a process ends as it would without a recorder, and its file has the last frame', () => {
  const CRASHES = { throw: { frame: 10, name: 'RangeError' }, reject: { frame: 10, message: 'no such asset' } };

  test.each(['return', 'exit', 'throw', 'reject'])('on %s', (ending) => {
    const path = newPath();
    const [bare, flown] = ['-', path].map((each) => runNode([program, each, ending, NEVER]));
    expect([flown.status, flown.stdout, flown.stderr]).toEqual([bare.status, bare.stdout, bare.stderr]);
    expect(open(path)).toMatchObject({ last: 10, lost: [], crash: CRASHES[ending] });
  });

  test.each([
    ['SIGINT', 'wait', { signal: 'SIGINT' }, 10],
    ['SIGTERM', 'wait', { signal: 'SIGTERM' }, 10],
    ['SIGTERM', 'two recorders', { signal: 'SIGTERM' }, 10],
    ['SIGINT', 'own listener', { status: 3 }, 11],
  ])('on %s: %s', async (signal, ending, outcome, last) => {
    const path = newPath();
    const { child, printed, ended } = startNode([program, path, ending, NEVER]);
    await printed('ready');
    child.kill(signal);
    expect(await ended).toMatchObject(outcome);
    expect(open(path).last).toBe(last);
  });
});

test('a restart keeps the previous run, and a crash outlives clean restarts', () => {
  const path = newPath();
  const labels = () =>
    Object.fromEntries(readdirSync(dirname(path)).map((name) => [name, open(join(dirname(path), name)).label]));
  runNode([program, path, 'throw']);
  record(createRewind(), { path }).stop();
  runNode([program, path, 'return']);
  expect(labels()).toEqual({ 'game.tickback': 'return', 'game.previous.tickback': 'throw' });
  runNode([program, path, 'exit']);
  runNode([program, path, 'return']);
  expect(labels()).toEqual({
    'game.tickback': 'return',
    'game.previous.tickback': 'exit',
    'game.crash.tickback': 'throw',
  });
});

test('50 kills at random moments lose no file, and at most the last second of one', async () => {
  const random = seededRandom(5);
  // Most runs write all the time, so that the kill lands in an append or a rewrite. Every tenth has the default pace.
  const runs = Array.from({ length: 50 }, (_, index) =>
    index % 10 === 0 ? { everyMs: '', delay: 1100 + random() * 600 } : { everyMs: '1', delay: 20 + random() * 200 },
  );
  let killed = 0;
  async function work() {
    for (let run; (run = runs.pop()); killed++) {
      const path = newPath();
      const { child, printed, ended } = startNode([program, path, 'endless', run.everyMs]);
      await printed('\n');
      await setTimeout(run.delay);
      child.kill('SIGKILL');
      const { stdout, signal } = await ended;
      const ticks = stdout
        .trim()
        .split('\n')
        .map((line) => line.split(' ').map(Number));
      // A process that was kept waiting may print two more lines before its overdue flush has its turn.
      const [, end] = ticks.at(-3) ?? ticks[0];
      const [due] = ticks.findLast(([, time]) => time < end - 1000) ?? [-1];
      const file = open(path);
      expect(signal).toBe('SIGKILL');
      expect(file.last).toBeGreaterThanOrEqual(due);
      for (const frame of intactFrames(file)) {
        expect([file.get('game.noise.199', frame), file.get('game.level.39999', frame)]).toEqual([
          Math.sin(frame * 199),
          7,
        ]);
      }
    }
  }
  await Promise.all([work(), work()]);
  expect(killed).toBe(50);
});
