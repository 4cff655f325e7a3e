import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { createCave } from '../../node/cave.js';
import { bundled, runNode, useFolder } from '../../node/programs.js';

const folder = useFolder();
const dense = createCave();
const cli = bundled('lib/node/cli/bin.ts', join(folder, 'cli.cjs'));
bundled('test/node/cave.ts', join(folder, 'cave.cjs'));

const tickback = (args: string, env = {}) =>
  runNode([cli, ...args.split(' ')], { cwd: folder, env: { ...process.env, ...env } });
const opened = (name: string) => readRecording(readFileSync(join(folder, name)));

beforeAll(() => {
  const sparse = createCave('', { stateEvery: 8 });
  for (const { play } of [sparse, dense]) play(24);
  writeFileSync(join(folder, 'run.tickback'), sparse.rewind.save());
  writeFileSync(join(folder, 'dense.tickback'), dense.rewind.save());
});

test('the commands that read state say which frames have none', () => {
  expect(tickback('info run.tickback').stdout).toContain('No state  Frames 1 to 7, 9 to 15, 17 to 23.');
  expect(tickback('export run.tickback --path cave.time --from 7 --to 9')).toMatchObject({
    stdout: expect.stringMatching(
      /^frame,seconds,\$hasState,cave.time\n7,[\d.]+,false,\n8,[\d.]+,true,8\n9,[\d.]+,false,\n$/,
    ),
    stderr: expect.stringContaining('Frames 7, 9 have no state'),
  });
  expect(tickback('find run.tickback cave.time>=3').stdout).toMatch(/^Frame 8 .*of those that have state/);
  expect(tickback('diff run.tickback dense.tickback').stdout).toContain(
    'alike from frame 0 to 24, of those that have state',
  );
  expect(tickback('diff run.tickback 0 3')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Frames 1 to 7'),
  });
});

test('why and writes take a path in a frame without state', () => {
  const { stdout } = tickback('why run.tickback time --frame 5 --game cave.cjs');
  expect(stdout).toMatch(/^Frame 5: cave.time: 4 → 5\n {2}at /);
  expect(tickback('writes run.tickback 5 --path time --game cave.cjs').stdout).toMatch(/^cave.time: 4 → 5 {2}at /);
});

test('fill writes a file with the state of a range, and keeps what was filled in before', () => {
  expect(tickback('fill run.tickback --game cave.cjs --out part.tickback --from 10 --to 11')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Filled in 7 frames.'),
  });
  expect(tickback('fill part.tickback --game cave.cjs --out more.tickback --to 3').status).toBe(0);
  expect(tickback('dump more.tickback --to 9').stderr).toContain('Frames 1 to 7, 9 to 15: not stored, but run again');
  expect(tickback('dump more.tickback --from 8 --to 8').stderr).toBe('');
  const file = opened('more.tickback');
  expect([file.label, file.withoutState()]).toEqual([dense.rewind.history.label, [{ from: 17, to: 23 }]]);
  expect(file.series('cave.bats', { to: 16 })).toEqual(dense.rewind.history.series('cave.bats', { to: 16 }));
  expect(tickback('replay more.tickback --game cave.cjs')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('24 frames'),
  });
});

test('fill with other code fills in only what agrees, and fails', () => {
  const { status, stderr } = tickback('fill run.tickback --game cave.cjs --out other.tickback', { CAVE: 'faster' });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/Frames 1 to 7 cannot be shown.*in frame 8, cave\.(leader|bats)/),
  ]);
  expect(opened('other.tickback').withoutState()).toHaveLength(3);
});
