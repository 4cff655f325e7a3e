import { runScript } from '../../support/processes.js';

test('a restored integer stays a small one, so the game keeps its compiled code', () => {
  const report = runScript('test/capture/restore/check-integers.ts', { nodeFlags: ['--allow-natives-syntax'] });
  expect(JSON.parse(report)).toEqual([true, true]);
});
