import { runScript } from '../support/processes.js';

// In a process of its own, because games run several times slower inside jest.
test.each([
  ['platformer', 36_000, 36_000],
  ['pile', 4000, 2000],
])('the %s replays %i ticks of random inputs exactly, %i at a time', (game, frames, window) => {
  const result = runScript('test/replay/replay-sandbox.ts', { args: [game, String(frames), String(window)] });
  expect(JSON.parse(result)).toEqual({ ok: true, frames });
});
