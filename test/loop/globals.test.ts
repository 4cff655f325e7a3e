import { createRewind } from 'tickback';
import { dateChecks } from '../support/date-checks.js';

const earlier = { Date, date: new Date(5000), Subclass: class extends Date {} };

function tickOnce(update, options) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { result: undefined });
  rewind.loop(() => void (game.result = update()))();
  return { rewind, result: game.result };
}

test.each([true, false])('Date passes for Date in an update and in its replay (patch: %s)', (patchGlobals) => {
  const { rewind, result } = tickOnce(() => dateChecks(earlier), { patchGlobals });
  expect(result).toEqual(dateChecks(earlier));
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
  expect(new Date().constructor).toBe(earlier.Date);
});

test('without patchGlobals, a replay sees the very Date that the game saw', () => {
  const { rewind } = tickOnce(() => [Date === earlier.Date, earlier.date.constructor === earlier.Date]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 1 });
});

test('a Date that one update kept is the global in the next, and tells the real time between them', () => {
  const { result: Kept } = tickOnce(() => Date, { patchGlobals: true });
  expect(tickOnce(() => Kept === Date, { patchGlobals: true }).result).toBe(true);
  const [before, between, after] = [Date.now(), +new Kept(), Date.now()];
  expect([before <= between, between <= after]).toEqual([true, true]);
});

test("a game's own Date.now, built on new Date, does not call itself", () => {
  const { result } = tickOnce(() => (Date.now = () => +new Date())() - +new Date(), { patchGlobals: true });
  expect(result).toBe(0);
});
