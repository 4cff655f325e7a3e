import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { NEW_TURN } from '../../lib/base/task.js';
import { runTask } from '../../lib/console/run.js';
import { sessionOf } from '../../lib/console/create-console.js';
import { runSliced } from '../../lib/base/scheduler.js';

test('a long step starts a turn of its own, however much of the slice is left', async () => {
  const events = [];
  function* task() {
    yield void events.push('short');
    yield void events.push('short');
    yield NEW_TURN;
    return events.push('long');
  }
  await runSliced(
    task(),
    Infinity,
    () => false,
    async () => void events.push('turn'),
  );
  expect(events).toEqual(['short', 'short', 'turn', 'long']);
});

test.each(['dump 3', 'dump game.units 2 4', 'game.units@3', 'game.units.*.pos@3'])(
  'the console reads a long list in steps for %s, and a game that plays on changes nothing in the answer',
  (line) => {
    const rewind = createRewind();
    const game = rewind.track('game', { units: Array.from({ length: 3000 }, (_, id) => ({ id, pos: { x: id } })) });
    const tick = rewind.loop(() => game.units.push(game.units.shift()) && game.units[0].pos.x++);
    for (let count = 0; count < 5; count++) tick();
    const expected = createConsole(rewind).run(line);
    expect(expected).toEqual({ ok: true, text: expect.stringContaining('x: ') });

    const steps = runTask(sessionOf(rewind), line, true);
    const lastAtStart = rewind.history.last;
    let step = steps.next();
    for (; !step.done; step = steps.next()) if (rewind.history.last < lastAtStart + 30) tick();
    expect(step.value).toEqual(expected);
    expect(rewind.history.last).toBeGreaterThan(lastAtStart);
  },
);
