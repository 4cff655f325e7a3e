import { ALL, inspected, whole } from '../fixture.js';

test('graphs and events start at the oldest frame of a history that has dropped some', async () => {
  const update = (game, rewind) => rewind.log(`tick ${++game.time}`);
  const { rewind, run, inspector } = inspected({ time: 0 }, update, { options: { maxFrames: 5000 } });
  run(5010);
  const { first, last } = rewind.history;
  expect(first).toBeGreaterThan(0);
  const events = await whole(() => inspector.events({ kinds: ['log'], ...ALL }));
  expect([events.rows[0].frame, events.total]).toEqual([first, last - first + 1]);
  const span = { from: first, to: first + 2, buckets: 3 };
  const { series } = await whole(() => inspector.graphs({ series: [{ path: 'game.time' }], ...span }));
  expect(series[0][0].min).toEqual([first, first + 1, first + 2]);
});
