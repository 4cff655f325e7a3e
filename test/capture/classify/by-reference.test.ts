import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createGame } from './by-reference.js';

test('a file that has classes, Errors and RegExps by reference loads, replays and plays on', () => {
  const { rewind, game, fault, tick, Slime, Bat } = createGame();
  const { word, blocked } = game;
  rewind.load(readFileSync(join(__dirname, 'by-reference.tickback')));
  expect([game.word === word, game.problem === blocked, fault.count]).toEqual([true, true, 3]);
  expect(game.types).toEqual([Slime, Slime, Bat, Slime]);
  expect(rewind.replay()).toMatchObject({ ok: true, frames: 3 });
  rewind.resume();
  tick();
  expect(rewind.replay()).toMatchObject({ ok: true, frames: 4 });
});
