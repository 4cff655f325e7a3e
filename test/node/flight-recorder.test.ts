import fs, { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRewind, readRecording } from 'tickback';
import { startFlightRecorder } from '../../lib/node/flight-recorder.js';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { errorOf, frameOf, intactFrames, startGame } from '../recording/file/runs.js';
import { until } from '../support/until.js';
import { useFolder } from './programs.js';

const NEVER = 2 ** 30;
const folder = useFolder();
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
