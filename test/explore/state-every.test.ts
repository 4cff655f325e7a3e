import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { explore, shrink } from 'tickback/node';
import { inspectRewind } from '../../lib/inspector/live/inspect-rewind.js';
import { internalsOf } from '../../lib/rewind/internals.js';
import { gameOf, held, recordingOf, walker } from './games.js';

const SPARSE = { stateEvery: 10 };
const LONG = { seconds: 200, timeout: 60 };
const build = walker(
  (state, keys) => {
    state.trail = [...state.trail.slice(-2), { x: state.x }];
    if (state.x < -4 && keys.up && state.speed === 1) throw new Error('A pit');
    if (keys.down && state.speed > 1) throw new Error('Too fast');
  },
  { trail: [] },
);
const game = gameOf(build, SPARSE);
const WALK = [...held(25, 'right'), ...held(38, 'left')];

test('a file that has state for every tenth frame is explored and shrunk', async () => {
  const { findings } = await explore(recordingOf(build, WALK, SPARSE), {
    game,
    until: 'walker.trail.2.x > 50',
    ...LONG,
  });
  expect(findings.at(-1).kind).toBe('condition');
  const { steps } = await shrink(recordingOf(build, [...WALK, ...held(1, 'up')], SPARSE), { game, ...LONG });
  expect(steps).toEqual(['hold left for 4 frames', 'press left and up']);
});

test('a cheat in such a file is started from', async () => {
  const rewind = createRewind(SPARSE);
  const tick = build(rewind);
  WALK.forEach((keys) => tick(keys));
  createConsole(rewind).run('set walker.speed 9');
  expect(() => [...WALK, ...held(1, 'down')].forEach((keys) => tick(keys))).toThrow('Too fast');
  const { steps } = await shrink(rewind.save(), { game, onWarning: () => undefined, ...LONG });
  expect(steps).toEqual(['press down']);
});

test('the panel explores from a frame that was filled in, and the history then still replays', async () => {
  const rewind = createRewind(SPARSE);
  const tick = build(rewind);
  WALK.forEach((keys) => tick(keys));
  rewind.seek(13);
  const inspector = inspectRewind(rewind);
  const { branches } = internalsOf(rewind, 'test');
  await inspector.explore({ until: 'walker.x > 16' });
  await inspector.shrink({ branch: branches.all.at(-1).id });
  const { id, history } = branches.all.at(-1);
  expect([history.last, history.get('walker.x'), rewind.frame, rewind.history.last]).toEqual([17, 17, 13, WALK.length]);
  expect(rewind.replay().exact).toBe(true);
  await inspector.switchBranch({ branch: id });
  expect(rewind.replay()).toEqual({ ok: true, frames: 17 });
});

test("a server's viewer may not hold up the match", async () => {
  const inspector = inspectRewind(game(), { moves: 'picture' });
  await expect(inspector.explore({})).rejects.toThrow(/others are playing/);
});
