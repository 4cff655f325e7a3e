import { createActions, createRewind } from 'tickback';
import { expectRefusal } from './refusals.js';

/** Each tick is the key events since the last one. Gives the states that hold in each. */
function statesOver(...ticks: boolean[][]) {
  const actions = createActions(['jump']);
  return ticks.map((events) => {
    events.forEach((down) => actions.set('jump', down));
    return Object.entries(actions.sample())
      .filter(([, flags]) => flags.jump)
      .map(([state]) => state)
      .join(' ');
  });
}

test('an action is pressed for one tick, held while down, and released for one tick', () => {
  expect(statesOver([], [true], [], [false], [])).toEqual(['', 'held pressed', 'held', 'released', '']);
});

test('a tap shorter than a tick is not lost', () => {
  expect(statesOver([true, false], [])).toEqual(['held pressed released', '']);
});

test("a key's auto-repeat is no new press", () => {
  expect(statesOver([true], [true, true])).toEqual(['held pressed', 'held']);
});

test('an unknown action is refused with the known ones', () => {
  expectRefusal(() => createActions<string>(['left', 'jump']).set('jmup', true), 'BAD_ARGUMENT', 'left, jump');
});

test('samples are logged and replay', () => {
  const rewind = createRewind();
  const actions = createActions(['jump']);
  const sample = rewind.input('actions', actions.sample);
  const game = rewind.track('game', { jumps: 0 });
  const tick = rewind.loop(() => (game.jumps += Number(sample().pressed.jump)));
  [true, true, false, true].forEach((down) => (actions.set('jump', down), tick()));
  expect([rewind.replay(), game.jumps]).toEqual([{ ok: true, frames: 4 }, 2]);
});
