import { readRecording } from 'tickback';
import { start } from '../capture/ways-in.js';

// A branch has no object for the arguments and logs of the frame that it starts from, and another can start from it.

function play() {
  const { rewind, game } = start('track', { n: 0 }, { size: 'large' });
  const tick = rewind.loop((...keys: unknown[]) => (game.n += keys.length));
  return { rewind, tick };
}

test('a large game that goes on from the middle of a file can be saved again', () => {
  const first = play();
  for (let count = 0; count < 3; count++) first.tick('left');
  const { rewind, tick } = play();
  rewind.load(first.rewind.save());
  rewind.seek(2);
  rewind.resume();
  tick('left', 'up');
  expect(readRecording(rewind.save()).series('game.n')).toEqual([0, 1, 2, 4]);
});
