import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind, readRecording } from 'tickback';
import { createConsole } from 'tickback/console';
import { explore } from 'tickback/node';
import { useFolder } from '../node/programs.js';
import { argumentsIn, gameOf, held, recordingOf, STROLL, walker } from './games.js';

const folder = useFolder();

const LONG = { seconds: 200, timeout: 60 };
const search = (build, options = {}) => explore(recordingOf(build), { game: gameOf(build), ...LONG, ...options });

const cliff = walker(({ x }) => {
  if (x > 40) throw new RangeError(`No ground at ${x}`);
});

test('a throw comes back as a recording that ends in it, and replays exactly', async () => {
  const { findings, controls, spread } = await search(cliff, { maxFailures: 1 });
  const [{ kind, message, stack, frame, recording }] = findings;
  expect([kind, message]).toEqual(['throw', 'The update throws RangeError: No ground at 41']);
  expect(stack).toMatch(/explore\.test\.ts/);
  expect(stack).not.toMatch(/simulator/);
  expect([controls, spread]).toEqual([['left', 'right', 'up', 'down'], ['walker.x']]);

  const file = readRecording(recording);
  expect([file.first, file.crash]).toMatchObject([0, { frame, name: 'RangeError' }]);
  expect(file.bookmarks).toEqual([{ frame, note: message }]);
  const rewind = gameOf(cliff)();
  rewind.load(recording);
  const { divergence, error, frames } = rewind.replay();
  expect([divergence, error.message, frames]).toEqual([undefined, 'No ground at 41', frame]);
});

test('each distinct failure is reported once, though its numbers differ', async () => {
  const build = walker((state, keys) => {
    if (state.x > 9 && keys.up) throw new Error(`Too high at ${state.x}`);
    if (state.x < -30) state.speed = NaN;
    if (state.x > 200) throw new Error('Off the map');
  });
  const seen = [];
  const { findings } = await search(build, { maxFailures: 3, onFinding: (finding) => seen.push(finding) });
  expect(seen).toEqual(findings);
  expect(findings.map(({ message }) => message.replace(/\d+/, 'N')).sort()).toEqual([
    'The update throws Error: Off the map',
    'The update throws Error: Too high at N',
    'walker.speed becomes NaN',
  ]);
});

test('a NaN that the first state has is no failure, and a new one ends the recording in its frame', async () => {
  const build = walker((state) => state.x === 25 && (state.ratios[1] = NaN), {
    unused: NaN,
    ratios: new Float32Array(2),
  });
  const [{ condition, frame, recording }] = (await search(build, { until: 'NaN' })).findings;
  expect(condition).toBe('walker.ratios.* is NaN');
  expect(readRecording(recording).find(condition)).toBe(frame);
});

test('an update that hangs is a finding, and the search goes on', async () => {
  const build = walker((state) => {
    while (state.x === 12);
    if (state.x < -3000) throw new Error('Far out');
  });
  const { findings } = await search(build, { maxFailures: 2, timeout: 0.4 });
  expect(findings.map(({ kind }) => kind).sort()).toEqual(['hang', 'throw']);
  const file = readRecording(findings.find(({ kind }) => kind === 'hang').recording);
  expect([file.crash.name, file.get('walker.x'), file.get('$args.0.right')]).toEqual(['UpdateHangs', 11, true]);
});

test('the same seed gives the same search, and another seed another', async () => {
  const ways = [];
  for (const seed of [5, 5, 6])
    ways.push(argumentsIn((await search(walker(), { until: 'walker.x > 900', seed })).findings[0].recording));
  expect(ways[1]).toEqual(ways[0]);
  expect(ways[2]).not.toEqual(ways[0]);
});

test('a position that comes and goes is not taken for the player', async () => {
  const build = (rewind) => {
    const board = rewind.track('board', { score: 0, cells: [{ x: 0, y: 0 }] });
    return rewind.loop(({ left, right }) => {
      board.cells[0] = left ? null : { x: Number(right), y: 0 };
      if (right) board.score++;
    });
  };
  expect((await search(build, { until: 'board.score > 200' })).spread[0]).toBe('board.score');
});

test('a signal ends the search with what it has covered', async () => {
  const controller = new AbortController();
  const onProgress = ({ states }) => states > 5 && controller.abort();
  const result = await search(walker(), { signal: controller.signal, onProgress, spread: ['walker.x'] });
  expect(result).toMatchObject({ findings: [], spread: ['walker.x'] });
  expect(result.ticks).toBeGreaterThan(result.states);
  expect(result.states).toBeGreaterThan(5);
});

test('it also plays on from after a cheat, which the inputs alone do not reach', async () => {
  const build = walker((state, keys) => {
    if (state.x > 1e6 && keys.up) throw new Error('No sky here');
  });
  const rewind = createRewind();
  const tick = build(rewind);
  STROLL.forEach((keys) => tick(keys));

  createConsole(rewind).run('set walker.x 2000000');
  STROLL.forEach((keys) => tick(keys));
  const { findings } = await explore(rewind.save(), { game: gameOf(build), maxFailures: 1, ...LONG });
  const found = readRecording(findings[0].recording);
  expect([found.first, found.get('walker.x', STROLL.length + 1) > 1e6]).toEqual([STROLL.length, true]);
});

describe('a game that does not replay exactly', () => {
  test('is refused at the start, with the path and the cause', async () => {
    const build = walker((state) => (state.speed = Math.random()));
    const onProgress = jest.fn();
    await expect(search(build, { onProgress, onWarning: () => undefined })).rejects.toMatchObject({
      code: 'NOT_EXACT',
      path: 'walker.speed',
      message: expect.stringContaining('Math.random'),
    });
    expect(onProgress).not.toHaveBeenCalled();
  });

  test('is explored once the globals are recorded', async () => {
    const build = walker((state) => (state.speed = Math.random() + Date.now()));
    const options = { patchGlobals: true };
    const game = gameOf(build, options);
    const { findings } = await explore(recordingOf(build, STROLL, options), { game, until: 'walker.x > 300', ...LONG });
    expect(findings).toHaveLength(1);
  });

  test('gives no finding that needs state which a fresh game lacks', async () => {
    const build = (rewind) => {
      let hasBeenEast = false;
      return walker(({ x }) => {
        hasBeenEast ||= x > 500;
        if (hasBeenEast && x === 1) throw new Error('Back too soon');
      })(rewind);
    };
    const controller = new AbortController();
    const result = search(build, { signal: controller.signal, onWarning: () => controller.abort() });
    await expect(result).rejects.toThrow(/Back too soon" was met, but does not replay in a fresh game/);
  });

  test('is not confused with a game that has changed since the recording', async () => {
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    const game = gameOf(walker((state) => (state.speed = 2)));
    const { findings } = await explore(recordingOf(walker()), { game, until: 'walker.x > 30', onWarning, ...LONG });
    expect(warnings).toEqual([expect.stringMatching(/frame 1, walker\.speed was first 1 and then 2/)]);
    expect(findings).toHaveLength(1);
  });
});

describe('bad input', () => {
  test.each([
    [{ until: 'walker.y > 3' }, 'PATH_NOT_FOUND', /walker\.y/],
    [{ until: 'walker.x >' }, 'BAD_CONDITION', /walker\.x >/],
    [{ until: 'walker.x == 0' }, 'BAD_CONDITION', /holds already in frame 0/],
    [{ until: '$args.0.up' }, 'BAD_PATH', /path in the game's state/],
    [{ spread: ['wakler.x'] }, 'PATH_NOT_FOUND', /wakler/],
    [{ spread: 'walker.x' }, 'BAD_OPTION', /list of paths/],
    [{ seconds: 0 }, 'BAD_OPTION', /above 0/],
    [{ sconds: 3 }, 'BAD_OPTION', /no option "sconds"/],
    [{ workers: 2 }, 'BAD_OPTION', /path of the game's module/],
    [{ game: undefined }, 'BAD_OPTION', /The option game is undefined/],
    [{ game: () => ({}) }, 'BAD_GAME', /returned no rewind/],
    [{ generateInputs: () => ({ left: true }) }, 'BAD_GAME', /arguments in an array/],
  ])('%p is refused', async (options, code, message) => {
    await expect(search(walker(), options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('a module that never returns its rewind is given up on', async () => {
    mkdirSync(folder);
    const game = join(folder, 'waits.mjs');
    writeFileSync(game, 'export default () => new Promise(() => {});');
    const recording = recordingOf(walker());
    jest.useFakeTimers();
    const result = explore(recording, { game });
    jest.advanceTimersByTime(60_000);
    jest.useRealTimers();
    await expect(result).rejects.toMatchObject({
      code: 'BAD_GAME',
      message: expect.stringContaining('after 60 seconds'),
    });
  });

  test('a recording with no inputs is refused', async () => {
    const build = (rewind) => {
      const clock = rewind.track('clock', { time: 0 });
      return rewind.loop((dt) => void (clock.time += dt));
    };
    const recording = recordingOf(build, [0.016, 0.017, 0.0165, 0.016]);
    await expect(explore(recording, { game: gameOf(build) })).rejects.toMatchObject({ code: 'NO_INPUTS' });
  });

  test("a listener's error ends the search", async () => {
    const onFinding = () => {
      throw new Error('The disk is full');
    };
    await expect(search(cliff, { onFinding })).rejects.toThrow('The disk is full');
  });
});

test('a recording that has the failure already gives it', async () => {
  const recording = recordingOf(cliff, held(50, 'right'));
  const { findings } = await explore(recording, { game: gameOf(cliff), maxFailures: 1, ...LONG });
  expect(findings[0].kind).toBe('throw');
});
