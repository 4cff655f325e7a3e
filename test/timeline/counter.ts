import { createRewind, type RewindOptions } from 'tickback';

export const DRIVERS = ['record', 'loop'];

/** A game whose `n` counts its updates, so that frame N holds N. `run` ticks its loop as a game would. */
export function startCounter(driver = 'loop', options: RewindOptions = {}) {
  const rewind = createRewind(options);
  const game = rewind.track('game', { n: 0, note: '' });
  const update = () => void game.n++;
  const tick =
    driver === 'loop'
      ? rewind.loop(update)
      : () => {
          if (!rewind.paused) update();
          rewind.record();
        };
  if (driver === 'record') rewind.record();
  const run = (ticks: number) => Array.from({ length: ticks }, () => (tick(), game.n));
  return { rewind, history: rewind.history, game, run };
}
