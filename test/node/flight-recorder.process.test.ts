import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRewind, readRecording } from 'tickback';
import { startFlightRecorder } from 'tickback/node';
import { seededRandom } from '../../sandbox/seeded-random.js';
import { intactFrames } from '../recording/file/runs.js';
import { bundled, runNode, startNode, useFolder } from './programs.js';

const NEVER = 2 ** 30;
const folder = useFolder();
const program = bundled('test/node/flying-game.ts', join(folder, 'game.cjs'));
const open = (path) => readRecording(readFileSync(path));
let paths = 0;
const newPath = () => join(folder, `run ${paths++}`, 'game.tickback');

test('a failure to write from a limit on file size does not stop a real game', () => {
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, program, newPath(), 'return'];
  const { status, stdout, stderr } = spawnSync('sh', limited, { encoding: 'utf8' });
  expect([status, stdout, stderr.match(/cannot write.*EFBIG/g).length]).toEqual([0, 'ready\n', 1]);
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
    ['SIGHUP', 'wait', { signal: 'SIGHUP' }, 10],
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
  startFlightRecorder(createRewind(), { path, everyMs: NEVER }).stop();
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
