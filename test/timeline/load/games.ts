import { createRewind } from 'tickback';

/** Silences `console.warn` in each test of a file. The result gives what was said since it was last asked. */
export function listenToWarnings() {
  let spy;
  beforeEach(() => (spy = jest.spyOn(console, 'warn').mockImplementation(() => {})));
  afterEach(() => spy.mockRestore());
  return () => spy.mock.calls.splice(0).join('\n');
}

/** A game whose update takes the actions to perform by name, so that a replay performs them too. */
export function gameOf(state, actions = {}, options = {}) {
  const rewind = createRewind(options);
  const game = rewind.track('game', state);
  const tick = rewind.loop((action) => {
    actions[action]?.(game);
    actions.always?.(game);
  });
  const play = (...list) => list.forEach((action) => tick(action));
  return { rewind, game, play, idle: (ticks) => play(...Array(ticks).fill('idle')) };
}
