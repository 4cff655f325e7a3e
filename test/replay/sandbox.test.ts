import { runScript } from '../support/processes.js';

// In a process of its own, because games run several times slower inside jest.
test.each([
  ['platformer', 36_000],
  ['pile', 1800],
])('the %s replays %i ticks of random inputs exactly', (game, frames) => {
  const result = runScript('test/replay/replay-sandbox.ts', { args: [game, String(frames)] });
  expect(JSON.parse(result)).toEqual({ ok: true, frames });
});
