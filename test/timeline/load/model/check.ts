// The model of a load: a game with the same code must show, in every frame, what the recorded game showed.
import assert from 'node:assert/strict';
import { createGame, randomOf } from './game.js';

export type Size = 'small' | 'large';

/** Plays a game and saves it. It then plays on, to learn what should follow the file. */
export function recordRun(seed: number, size: Size) {
  const { below, pick, times } = randomOf(seed);
  const isLarge = size === 'large';
  const setup = {
    way: pick(['track', 'proxy', 'bind']),
    usesLoop: below(4) > 0,
    isLarge,
    maxFrames: pick([4, 7, 1000]),
  };
  const game = createGame(setup);
  const ticks = 2 + below(isLarge ? 10 : 24);
  // By frame. The first tick of a loop stores two frames, and the first of those has no input.
  const inputs = [];
  const looks = [game.look()];
  let bytes, first, last;
  times(ticks + 3, (_, count) => {
    const input = below(2 ** 30);
    game.tick(input);
    inputs[game.rewind.frame] = input;
    looks[game.rewind.frame] = game.look();
    if (count === ticks - 1) [bytes, { first, last }] = [game.rewind.save(), game.rewind.history];
  });
  return { game, run: { seed, setup, first, last, inputs, looks }, bytes };
}

/** Loads a run into a new game, into one that has played, or into `recorded`, the game that made it. */
export function checkLoad(run, bytes: Uint8Array, recorded?): void {
  const { below } = randomOf(run.seed + 0x5bd1e995);
  const newGame = () => {
    const game = createGame(run.setup);
    for (let count = below(2) * below(12); count > 0; count--) game.tick(below(2 ** 30));
    return game;
  };
  const warn = console.warn;
  // Only a doubt about what looks alike may be voiced. The code has gained nothing, and every restore must succeed.
  console.warn = (message) => assert.match(message, /may not be exact:(\n[^\n]*looks like a shared constant[^\n]*)$/);
  try {
    const game = recorded && below(3) === 0 ? recorded : newGame();
    const { first, last } = checkGame(game, run, bytes, below);
    if (below(3) === 0) checkGame(newGame(), { ...run, first, last }, game.rewind.save(), below);
  } finally {
    console.warn = warn;
  }
}

/** Leaves the game on the run's own course, and returns the range of its history. */
function checkGame({ rewind, tick, look }, { setup, first, last, inputs, looks }, bytes, below) {
  const expectFrame = () => assert.equal(look(), looks[rewind.frame]);
  const seekSomewhere = () => {
    const { history } = rewind;
    rewind.seek(history.first + below(history.last - history.first + 1));
    expectFrame();
  };
  rewind.load(bytes);
  assert.deepEqual([rewind.history.first, rewind.frame], [first, last]);
  expectFrame();
  for (let count = below(4); count > 0; count--) seekSomewhere();
  if (setup.usesLoop) {
    assert.deepEqual(rewind.replay(), { ok: true, frames: last - first });
    expectFrame();
  }

  // A detour adds and deletes keys in frames that this game records, and a seek has to undo that.
  seekSomewhere();
  const { frame } = rewind;
  rewind.resume();
  if (frame + 1 < inputs.length) tick(inputs[frame + 1]);
  expectFrame();
  const junction = rewind.frame;
  tick(below(2 ** 30));
  tick(below(2 ** 30));
  rewind.seek(junction);
  expectFrame();
  rewind.resume();
  for (let count = 0; count < 3 && rewind.frame + 1 < inputs.length; count++) {
    tick(inputs[rewind.frame + 1]);
    expectFrame();
  }
  seekSomewhere();
  return { first: rewind.history.first, last: rewind.history.last };
}
