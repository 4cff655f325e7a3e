import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { useFolder } from '../node/programs.js';
import { runScript } from '../support/processes.js';

const cwd = useFolder();

test('the headless platformer records only with --debug-log, and plays the same either way', () => {
  const play = (...flags) => runScript('sandbox/platformer/headless.ts', { cwd, args: ['--ticks', '900', ...flags] });
  mkdirSync(cwd);
  const score = play();
  expect([score, readdirSync(cwd)]).toEqual([expect.stringMatching(/^900 ticks/), []]);
  expect(play('--debug-log')).toBe(score);
  const file = readRecording(readFileSync(join(cwd, 'platformer.tickback')));
  expect([file.last, file.label]).toEqual([900, 'platformer, seed 1, bugs: none']);
  expect(score).toContain(`${file.get('score.gems')} gems`);
});
