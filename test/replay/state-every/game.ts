import { createRewind, type RewindOptions } from 'tickback';

/** Frame N has `n` at N and `x` at N + 2 + 3 + …, unless `also` does more. `run` passes each frame its own number. */
export function startGame(options: RewindOptions = {}, also: (game, rewind, input: number) => void = () => {}) {
  const rewind = createRewind({ stateEvery: 10, ...options });
  const game = rewind.track('game', { n: 0, x: 0, flash: 0, orcs: [] });
  const counts = { reruns: 0 };
  const tick = rewind.loop((input: number) => {
    game.n++;
    game.x += input;
    if (rewind.replaying) counts.reruns++;
    also(game, rewind, input);
  });
  const run = (ticks: number) => Array.from({ length: ticks }, () => tick(game.n + 1));
  return { rewind, history: rewind.history, game, tick, run, counts };
}

export const xAt = (frame: number) => (frame * (frame + 1)) / 2;

export const stretches = (...ends: number[][]) => ends.map(([from, to]) => ({ from, to }));
