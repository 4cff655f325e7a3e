import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRewind } from 'tickback';
import { createPlatformer, names } from '../../sandbox/platformer/game/index.js';
import { keysThatReach } from '../../sandbox/platformer/game/scripts.js';
import { bundled, runNode, useFolder } from './programs.js';

const folder = useFolder();
const cli = bundled('lib/node/cli/bin.ts', join(folder, 'cli.cjs'));
bundled('sandbox/platformer/replay.ts', join(folder, 'game.mjs'), {
  format: 'esm',
  platform: 'browser',
  sourcemap: true,
});

const rewind = createRewind({ names, seed: 1 });
const { tick } = createPlatformer(rewind, { bugs: ['nan'] });
keysThatReach('nan').forEach((keys) => tick(keys));
writeFileSync(join(folder, 'run.tickback'), rewind.save());

function tickback(command, args, BUGS = 'nan') {
  const options = { cwd: folder, env: { ...process.env, BUGS } };
  return runNode([cli, command, 'run.tickback', ...args, '--game', 'game.mjs'], options);
}

test("writes lists a tick's writes in order, with the lines of the source and not of the bundle", () => {
  const { status, stdout } = tickback('writes', ['61']);
  expect(status).toBe(0);
  expect(stdout.split('\n').filter((line) => line.includes('NaN'))).toEqual([
    expect.stringMatching(/^player\.vel\.x: 0 → NaN {2}at dash \(.*game.player\.ts:\d+:\d+\)$/),
    expect.stringMatching(/^player\.pos\.x: 230\.\d+ → NaN {2}at .*collision\.ts/),
    expect.stringMatching(/^world\.camera\.x: .* → NaN {2}at .*surroundings\.ts/),
  ]);
});

test('--path filters, --json has the stack, and other code gets a reason in place of a line', () => {
  const json = (bugs) => JSON.parse(tickback('writes', ['61', '--path', 'vel.x', '--json'], bugs).stdout);
  const change = { frame: 61, path: 'player.vel.x', before: '0', after: 'NaN' };
  expect(json('nan')).toEqual({ ...change, stack: expect.stringContaining('player.ts') });
  expect(json('')).toEqual({ ...change, reason: expect.stringContaining('another course') });
});

test('why on a NaN gives its last write, and then the first NaN', () => {
  expect(tickback('why', ['camera.x']).stdout).toMatch(
    /^Frame 61: world\.camera\.x: .*\nThe first NaN came in frame 61: player\.vel\.x: 0 → NaN\n {2}at dash /s,
  );
});

test('no write ends in 1, and a frame that the file lacks in 2', () => {
  expect(tickback('why', ['player.hp'])).toMatchObject({ status: 1, stdout: 'It does not change in these frames.\n' });
  expect(tickback('writes', ['900'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Frame 900') });
});
