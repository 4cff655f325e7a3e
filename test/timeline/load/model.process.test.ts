import { rmSync } from 'node:fs';
import { runScript, temporaryFolder } from '../../support/processes.js';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const seed = process.env.TICKBACK_SEED ?? '1';

// A script runs the model several times faster than jest's sandbox does.
describe.each([
  ['small', process.env.TICKBACK_RUNS ?? '100'],
  ['large', process.env.TICKBACK_RUNS ?? '4'],
])('a file of a %s state with changing keys, locks and prototypes agrees with a model', (size, runs) => {
  const run = (mode) => runScript('test/timeline/load/model/run.ts', { args: [mode, size, seed, runs, folder] });
  const allPassed = `${runs} of ${runs} passed\n`;

  test('in the process that saved it', () => expect(run('here')).toBe(allPassed));
  test('in a fresh process', () => expect([run('record'), run('load')]).toEqual([allPassed, allPassed]));
});
