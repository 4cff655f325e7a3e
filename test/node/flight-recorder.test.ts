import fs, { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRewind, readRecording } from 'tickback';
import { host } from '../../lib/base/host.js';
import { startFlightRecorder } from '../../lib/node/flight-recorder.js';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { errorOf, frameOf, intactFrames, startGame } from '../recording/file/runs.js';
import { until } from '../support/until.js';
import { useFolder } from './programs.js';

const mockClock = { now: () => performance.now() };
jest.mock('../../lib/base/host.js', () => ({
  ...jest.requireActual('../../lib/base/host.js'),
  realNow: () => mockClock.now(),
}));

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
  test('gets a bookmark that is made in a pause, with no new frame', () => {
    const { rewind, play } = startGame();
    const { path, flush } = record(rewind);
    play(10);
    flush();
    rewind.seek(4);
    rewind.bookmark('here');
    flush();
    expect(open(path).bookmarks).toEqual([{ frame: 4, note: 'here' }]);
  });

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
      ['SIGINT', 'SIGTERM', 'SIGHUP', 'exit', 'uncaughtExceptionMonitor'].map((name) => process.listenerCount(name));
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

describe('a disk that fills and recovers', () => {
  /** Lets all files together take this many more bytes. Returns a function that frees the disk. */
  function fillDisk(freeBytes) {
    const full = jest.spyOn(fs, 'writeFileSync').mockImplementation((descriptor, bytes) => {
      const fitting = fs.writeSync(descriptor, bytes, 0, Math.min(bytes.length, freeBytes));
      freeBytes -= fitting;
      if (fitting < bytes.length) throw new Error('ENOSPC: no space left on device');
    });
    return () => full.mockRestore();
  }

  test.each([1, 2, 3, 4, 5, 6])('gives the whole history after any mix of evictions and resumes, seed %d', (seed) => {
    const random = seededRandom(seed);
    const { rewind, game, play } = startGame({ maxFrames: 40 });
    const onError = jest.fn();
    play(5);
    const { path, flush } = record(rewind, { onError });
    for (let outage = 0; outage < 8; outage++) {
      const free = fillDisk(Math.floor(random() * 300));
      for (let turn = 0; turn < 1 + outage; turn++) {
        if (random() < 0.2) {
          rewind.seek(rewind.history.last - 3);
          game.x = random();
          rewind.resume();
        }
        play(10 + Math.floor(random() * 30));
        flush();
        expect(open(path).lost).toEqual([]);
      }
      free();
      flush();
      expectCurrent(path, rewind);
    }
    expect(onError.mock.calls).toEqual([[expect.objectContaining({ message: expect.stringContaining('ENOSPC') })]]);
  });

  test('needs room only for the new frames, not for a second copy of the file', () => {
    const random = seededRandom(1);
    const { rewind, play } = startGame();
    rewind.track(
      'level',
      Uint8Array.from({ length: 100_000 }, () => random() * 256),
    );
    play(2);
    const { path, flush } = record(rewind, { onError() {} });
    const free = fillDisk(0);
    play(2);
    flush();
    free();
    fillDisk(20_000);
    flush();
    expectCurrent(path, rewind);
  });

  test('is tried again each second, however long it has been full', () => {
    let [now, onTimer] = [0, undefined];
    jest.spyOn(host, 'setInterval').mockImplementation((run) => ((onTimer = run), 0));
    jest.spyOn(mockClock, 'now').mockImplementation(() => now);
    const { rewind, play } = startGame();
    const { path } = record(rewind, { everyMs: 500, onError() {} });
    const wait = (ms) => {
      for (const end = now + ms; now < end; onTimer()) now += 500;
    };
    const free = fillDisk(0);
    play(5);
    wait(600_000);
    expect(fs.writeFileSync).toHaveBeenCalledTimes(600);
    free();
    wait(1000);
    expectCurrent(path, rewind);
  });
});

describe('a file that another program harms', () => {
  function replace(path, contents) {
    writeFileSync(`${path}.new`, contents);
    fs.renameSync(`${path}.new`, path);
  }
  const HARMS = [
    ['removed', 'removed or renamed', (path) => fs.rmSync(path)],
    ['renamed', 'removed or renamed', (path) => fs.renameSync(path, `${path}.1`)],
    ['removed with its folder', 'removed or renamed', (path) => fs.rmSync(dirname(path), { recursive: true })],
    ['renamed with its folder', 'removed or renamed', (path) => fs.renameSync(dirname(path), dirname(newPath()))],
    ['replaced by an empty file', 'replaced', (path) => replace(path, '')],
    ['replaced by a copy', 'replaced', (path) => replace(path, readFileSync(path))],
    ['emptied', 'cut or overwritten', (path) => fs.truncateSync(path)],
    ['cut by one byte', 'cut or overwritten', (path) => fs.truncateSync(path, statSync(path).size - 1)],
    ['appended to', 'cut or overwritten', (path) => fs.appendFileSync(path, 'a line of a log')],
    [
      'overwritten at the same size',
      'cut or overwritten',
      (path) => writeFileSync(path, Buffer.alloc(statSync(path).size)),
    ],
  ];

  test.each(HARMS)('is written anew when it is %s, in play and in a pause, with one report', (_, words, harm) => {
    const { rewind, play } = startGame();
    const onError = jest.fn();
    const { path, flush } = record(rewind, { onError });
    for (const framesMeanwhile of [7, 0]) {
      play(20);
      flush();
      harm(path);
      play(framesMeanwhile);
      flush();
      expectCurrent(path, rewind);
    }
    const message = expect.stringContaining(`${path} was ${words}`);
    expect(onError.mock.calls).toEqual([[expect.objectContaining({ code: 'CANNOT_WRITE', message })]]);
  });

  test('is noticed by the timer, and by default in a warning', async () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const { rewind, play } = startGame();
    play(10);
    const { path } = record(rewind, { everyMs: 5 });
    fs.rmSync(path);
    await until(() => existsSync(path));
    expectCurrent(path, rewind);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('has written the history again')]]);
  });

  test('keeps what replaced it, and the previous run', () => {
    const earlier = startGame();
    earlier.play(3);
    const { path, stop } = record(earlier.rewind);
    stop();
    const { rewind, play } = startGame();
    play(9);
    const { flush } = record(rewind, { path, onError() {} });
    replace(path, 'notes');
    flush();
    expectCurrent(path, rewind);
    expect(readFileSync(join(dirname(path), 'game.replaced.tickback'), 'utf8')).toBe('notes');
    expect(open(join(dirname(path), 'game.previous.tickback')).last).toBe(3);
  });

  test('loses neither run when two recorders are given one path', () => {
    const [old, next] = [startGame(), startGame()];
    old.play(3);
    const first = record(old.rewind, { onError() {} });
    const second = record(next.rewind, { path: first.path, onError() {} });
    old.play(4);
    next.play(20);
    second.flush();
    first.stop();
    second.flush();
    expectCurrent(first.path, next.rewind);
    expectCurrent(join(dirname(first.path), 'game.replaced.tickback'), old.rewind);
  });

  test('and then cannot be written is reported as a failure, also after an earlier loss', () => {
    const { rewind, play } = startGame();
    const onError = jest.fn();
    const { path, flush } = record(rewind, { onError });
    fs.rmSync(path);
    flush();
    fs.rmSync(dirname(path), { recursive: true });
    writeFileSync(dirname(path), 'a file where the folder should be');
    play(5);
    flush();
    flush();
    fs.rmSync(dirname(path));
    flush();
    expectCurrent(path, rewind);
    expect(onError.mock.calls.map(([{ message }]) => message)).toEqual([
      expect.stringContaining('was removed'),
      expect.stringContaining('cannot write'),
    ]);
  });
});
