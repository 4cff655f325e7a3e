import { createRewind } from 'tickback';
import { dump } from 'tickback/text';
import { historyOf } from '../../lib/recording/recording.js';

function record(create) {
  const rewind = create({ label: 'run' });
  const game = rewind.track('game', { npcs: [{ hp: 2 }] });
  const tick = rewind.loop(() => void game.npcs[0].hp--);
  for (let frame = 0; frame < 3; frame++) tick();
  return rewind.history;
}

test("a history that the package's other copy made reads like one of our own", async () => {
  let other;
  await jest.isolateModulesAsync(async () => void (other = await import('tickback')));
  expect(other.createRewind).not.toBe(createRewind);
  const [theirs, ours] = [record(other.createRewind), record(createRewind)];
  const history = historyOf(theirs);
  expect([history.label, history.find('game.npcs.*.hp == 0')]).toEqual(['run', 2]);
  expect(history.changes('game')).toEqual(ours.changes('game'));
  expect([...dump(theirs, { paths: ['game'] })].at(-1)).toBe([...dump(ours, { paths: ['game'] })].at(-1));
});

test('what only looks like a history is refused', () => {
  expect(() => historyOf({ series() {} })).toThrow(expect.objectContaining({ code: 'BAD_ARGUMENT' }));
});

test('the history of a rewind that is off dumps as empty', () => {
  expect([...dump(createRewind({ enabled: false }).history)]).toEqual(['No ticks were recorded.']);
});
