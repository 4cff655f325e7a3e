import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { startFlightRecorder } from 'tickback/node';
import { dump } from 'tickback/text';
import { collectWarnings, expectRefusal } from '../../base/refusals.js';
import { temporaryFolder } from '../../support/processes.js';
import { until } from '../../support/until.js';
import { startGame, stretches, xAt } from './game.js';

const warnings = collectWarnings();
const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const versionOf = (bytes: Uint8Array) => bytes[8];

test('a file has version 2 only if some frames lack state', () => {
  const [sparse, dense] = [startGame(), startGame({ stateEvery: 1 })];
  for (const { run } of [sparse, dense]) run(15);
  expect([sparse, dense].map(({ rewind }) => versionOf(rewind.save()))).toEqual([2, 1]);
});

describe.each(['a live history', 'a file'])('%s', (kind) => {
  function open(prepare = (_rewind) => {}) {
    const { rewind, run, counts } = startGame({}, (game) => game.n === 14 && (game.flash = NaN));
    run(30);
    prepare(rewind);
    return { recording: kind === 'a file' ? readRecording(rewind.save()) : rewind.history, counts };
  }

  test.each([
    ['get', (recording) => recording.get('game.x', 15)],
    ['get by id', (recording) => recording.get('#4', 15)],
    ['series', (recording) => recording.series('game.x', { from: 10 })],
    ['changes', (recording) => recording.changes('game.x', { from: 20, to: 20 })],
    ['diff', (recording) => recording.diff(10, 15)],
    ['find', (recording) => recording.find('game.n >= 15', { from: 10 })],
    ['find that matches nothing', (recording) => recording.find('game.n == 15', { from: 10, to: 20 })],
    ['find NaN', (recording) => recording.find('NaN', { from: 10 })],
    ['coverage', (recording) => recording.coverage(15)],
  ])('refuses %s on frames without state, and names them', (_, ask) => {
    const { recording, counts } = open();
    expectRefusal(() => ask(recording), 'NO_STATE', /Frames 11 to 19 have inputs.*or read frame 10 or 20/);
    expect(counts.reruns).toBe(0);
  });

  test('answers for a range that has been filled in', () => {
    const { recording } = open((rewind) => rewind.fill({ from: 12, to: 13 }));
    expect(recording.withoutState()).toEqual(stretches([1, 9], [21, 29]));
    expect(recording.series('game.x', { from: 18, to: 20 })).toEqual([18, 19, 20].map(xAt));
    expect(recording.find('NaN', { from: 10 })).toBe(14);
    expect(recording.costs().length).toBeGreaterThan(0);
  });

  test('is dumped with its inputs, and says where the state is missing', () => {
    const text = [...dump(open().recording, { from: 9, to: 11, paths: ['game.n'] })].join('\n');
    expect(text.match(/state: not stored|game\.n: \d+|\$args\S*: \d+/g).join()).toMatch(
      /: 9,state: not stored,.*: 10,game.n: 10,.*: 11,state: not stored$/,
    );
  });
});

test('an argument that is an object of the game is not read from another frame', () => {
  const { rewind, history, game } = startGame();
  const tick = rewind.loop((world) => void world.n++);
  for (let count = 0; count < 20; count++) tick(game);
  expect(String(history.inputs(15).args[0])).toMatch(/^\[Object #\d+\]$/);
  expectRefusal(() => history.get('$args.0.n', 15), 'NO_STATE');
  rewind.seek(15);
  expect([game.n, history.get('$args.0.n', 15)]).toEqual([15, 15]);
});

describe('the flight recorder', () => {
  test('stores no state for its timer, and the newest state at the end', async () => {
    const path = join(folder, 'timer.tickback');
    const { rewind, run } = startGame();
    const recorder = startFlightRecorder(rewind, { path, everyMs: 1 });
    run(14);
    // A game at rest gets its state.
    await until(() => readRecording(readFileSync(path)).last === 14);
    run(13);
    recorder.stop();
    const bytes = readFileSync(path);
    const file = readRecording(bytes);
    expect([versionOf(bytes), file.lost, file.get('game.x')]).toEqual([2, [], xAt(27)]);
    expect(file.withoutState()).toEqual(stretches([1, 9], [11, 13], [15, 19], [21, 26]));
  });

  test('of a process that was killed leaves frames that load, and are said to be unchecked', () => {
    const path = join(folder, 'killed.tickback');
    // A flush inside an update cannot store state, just as the timer's does not.
    const recorded = startGame({}, ({ n }) => n === 27 && recorder.flush());
    const recorder = startFlightRecorder(recorded.rewind, { path });
    recorded.run(27);
    const bytes = readFileSync(path);
    recorder.stop();
    expect(readRecording(bytes)).toMatchObject({ last: 26, lost: [] });

    const { rewind, game, run } = startGame();
    rewind.load(bytes);
    expect([rewind.frame, game.n, warnings]).toEqual([20, 20, []]);
    rewind.seek(26);
    expect([game.x, warnings]).toEqual([xAt(26), [expect.stringContaining('not fully checked')]]);
    expect(readRecording(rewind.save()).withoutState().at(-1)).toEqual({ from: 21, to: 26 });
    const result = rewind.replay();
    expect([result.ok, result.exact, result.unchecked[0].cause]).toEqual([true, false, 'no state']);
    rewind.resume();
    run(10);
    expect([game.x, rewind.replay().exact]).toEqual([xAt(36), true]);
  });
});
