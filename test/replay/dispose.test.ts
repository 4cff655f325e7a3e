import { createRewind } from 'tickback';

test.each([
  ['afterRestore', true, 0],
  ['afterRestore', false, 0],
  ['the update', false, 1],
])('dispose() from %s cancels a replay with compare: %s', (caller, compare, updates) => {
  const rewind = createRewind();
  const game = rewind.track('game', { x: 0 }, { afterRestore: () => caller === 'afterRestore' && rewind.dispose() });
  const update = jest.fn(() => {
    game.x++;
    if (rewind.replaying) rewind.dispose();
  });
  const tick = rewind.loop(update);
  for (let frame = 0; frame < 3; frame++) tick();
  update.mockClear();
  expect(() => rewind.replay({ compare })).toThrow(expect.objectContaining({ code: 'CANCELLED' }));
  expect(update).toHaveBeenCalledTimes(updates);
});
