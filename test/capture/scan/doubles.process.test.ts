import { runScript } from '../../support/processes.js';

test("recording and restoring leave the game's arrays of doubles unboxed, so its own code stays fast", () => {
  const report = runScript('test/capture/scan/check-doubles.ts', { nodeFlags: ['--allow-natives-syntax'] });
  expect(JSON.parse(report)).toEqual({ recorded: 0, restored: 0 });
});
