import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { bundled, runNode, startNode, useFolder } from '../node/programs.js';
import { CHECKOUT } from '../support/processes.js';
import { until } from '../support/until.js';
import { build } from './cli-game.js';
import { held, recordingOf } from './games.js';

const folder = useFolder();
const cli = bundled('lib/node/cli/bin.ts', join(folder, 'cli.cjs'));
bundled('test/explore/cli-game.ts', join(folder, 'my game.cjs'));
const at = (name) => join(folder, name);
writeFileSync(at('stroll.tickback'), recordingOf(build));
writeFileSync(
  at('long.tickback'),
  recordingOf(build, [...held(9, 'left', 'up'), ...held(40, 'right'), ...held(60, 'left')]),
);
const GAME = ['--game', 'my game.cjs'];
const LONG = ['--seconds', '90'];

const optionsWith = (env) => ({ cwd: folder, env: { ...process.env, ...env } });
function tickback(args, env = {}) {
  const { status, stdout, stderr } = runNode([cli, ...args], optionsWith(env));
  expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  return { status, stdout, stderr: stderr.replace(/^(?:Exploring|Shrinking|Replaying).*\n/gm, '') };
}

test('explore writes each failure to a file of its own, and exits with 1', () => {
  writeFileSync(at('bug-2.tickback'), 'an earlier finding');
  const args = ['explore', 'stroll.tickback', ...GAME, '--out', 'bug.tickback', '--max-failures', '2', ...LONG];
  const { status, stdout, stderr } = tickback(args, { FAULT: 'two' });
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(
    /^FOUND bug\.tickback: frame \d+\n.*FOUND bug-3\.tickback.*Found 2 failures in .*Spread: walker\.x/s,
  );
  expect(stdout).toContain('walker.speed becomes NaN');
  expect(stdout).not.toContain('talks');
  expect(readFileSync(at('bug-2.tickback'), 'utf8')).toBe('an earlier finding');
  const ends = ['bug.tickback', 'bug-3.tickback'].map((name) => readRecording(readFileSync(at(name))).get('walker.x'));
  expect(ends.sort()).toEqual([-15, 15]);
});

test('with nothing found it stops at --seconds, writes no file, and says what it covered', () => {
  const { status, stdout } = tickback([
    'explore',
    'stroll.tickback',
    ...GAME,
    '--out',
    'none.tickback',
    '--seconds',
    '0.3',
    '--workers',
    '1',
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Found no failure in [\d.]+ s, [\d,]+ ticks, [\d,]+ states?\.\nInputs: left, right, up, down\nSpread: walker\.x\n$/,
  );
  expect(existsSync(at('none.tickback'))).toBe(false);
});

test('Ctrl+C ends every worker, and prints what they have covered', async () => {
  mkdirSync(at('marks'));
  const args = [
    'explore',
    'stroll.tickback',
    ...GAME,
    '--out',
    'none.tickback',
    '--seconds',
    '900',
    '--workers',
    '2',
    '--json',
  ];
  const { child, ended } = startNode([cli, ...args], optionsWith({ FAULT: 'mark' }));
  await until(() => readdirSync(at('marks')).length === 2 || child.exitCode !== null);
  child.kill('SIGINT');
  const { status, stdout } = await ended;
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ findings: [], spread: ['walker.x'] });
  expect(JSON.parse(stdout).ticks).toBeGreaterThan(2000);
  for (const pid of readdirSync(at('marks'))) expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
});

test("the module's generateInputs is used", () => {
  const args = [
    'explore',
    'stroll.tickback',
    ...GAME,
    '--out',
    'west.tickback',
    '--until',
    'walker.x < -99',
    '--json',
    ...LONG,
  ];
  const { stdout } = tickback([...args, '--workers', '1'], { ONLY_LEFT: '1' });
  expect(JSON.parse(stdout)).toMatchObject({ controls: [], findings: [{ kind: 'condition', file: 'west.tickback' }] });
});

test('a hang that eats memory is found and shrunk, and its replay ends', () => {
  const flags = [...GAME, '--timeout', '0.5', ...LONG];
  const env = { FAULT: 'hang' };
  const found = tickback(
    ['explore', 'stroll.tickback', '--out', 'hang.tickback', '--max-failures', '1', '--workers', '1', ...flags],
    env,
  );
  expect(found).toMatchObject({ status: 1, stdout: expect.stringContaining('The update does not return') });
  const shrunk = tickback(['shrink', 'hang.tickback', '--out', 'short hang.tickback', ...flags], env);
  expect(shrunk).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1. hold right for 5 frames\nThe update does not'),
  });
  const replayed = tickback(['replay', 'short hang.tickback', ...GAME], env);
  expect(replayed).toMatchObject({ status: 1, stdout: expect.stringMatching(/frame 5\n.*does not return/) });
});

test('shrink prints steps, and writes jest tests that fail until the game is mended', () => {
  mkdirSync(at('tests'));
  const shrink = (name, ...flags) =>
    tickback(
      [
        'shrink',
        'long.tickback',
        ...GAME,
        '--out',
        `${name}.tickback`,
        '--jest',
        `tests/${name}.test.js`,
        ...LONG,
        ...flags,
      ],
      { FAULT: 'two' },
    );
  const { status, stdout } = shrink('throw');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Shrunk from 33 frames to 15\..*\n {3}1\. hold right for 15 frames\nThe update throws Error: It's \\u001b/,
  );
  writeFileSync(at('long.tickback'), recordingOf(build, held(40, 'left', 'up')));
  expect(shrink('nan').stdout).toContain('hold left for 15 frames\nwalker.speed becomes NaN');

  const jestIn = (env) => {
    const config = JSON.stringify({ rootDir: folder, transform: {} });
    const { stdout } = runNode(
      [join(CHECKOUT, 'node_modules/jest/bin/jest.js'), '-i', '--silent', '--json', '--config', config],
      optionsWith(env),
    );
    return JSON.parse(stdout);
  };
  expect(jestIn({ FAULT: 'two' })).toMatchObject({ numFailedTests: 2, numRuntimeErrorTestSuites: 0 });
  expect(jestIn({})).toMatchObject({ numPassedTests: 2, success: true });
});

describe('bad input', () => {
  writeFileSync(at('no game.mjs'), 'export const speed = 3;');
  symlinkSync(at('stroll.tickback'), at('link.tickback'));

  test.each([
    ['explore', ['--out', './stroll.tickback'], /would overwrite stroll\.tickback/],
    ['shrink', ['--out', 'link.tickback'], /would overwrite stroll\.tickback/],
    ['shrink', ['--jest', 'my game.cjs'], /would overwrite my game\.cjs/],
    ['explore', ['--out', 'nowhere/out.tickback'], /its folder does not exist/],
    ['explore', ['--game', 'no game.mjs'], /no game\.mjs exports no such function/],
    ['shrink', ['--game', 'missing.js'], /missing\.js: There is no such file/],
    ['explore', ['--until', 'walker.x >'], /walker\.x >/],
    ['explore', ['--spread', 'walker.z', '--workers', '1'], /walker\.z/],
    ['explore', ['--seconds', 'soon'], /number of seconds/],
    ['shrink', [], /do not fail in this game/],
  ])('%s %j is refused', (command, flags, message) => {
    const before = readFileSync(at('stroll.tickback'));
    const result = tickback([command, 'stroll.tickback', ...GAME, '--out', 'refused.tickback', ...flags]);
    expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(readFileSync(at('stroll.tickback'))).toEqual(before);
    expect(existsSync(at('refused.tickback'))).toBe(false);
  });

  test('a game that ends its process is an error, and no clean search', () => {
    const result = tickback(['explore', 'stroll.tickback', ...GAME, '--out', 'refused.tickback', ...LONG], {
      FAULT: 'exit',
    });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('has ended with code 7') });
  });
});
