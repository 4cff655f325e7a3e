import { createRewind, type Rewind } from 'tickback';

/** A game on a real engine. It spawns and despawns on fixed ticks, which it counts in its own tracked state. */
export interface Game {
  update(): void;
  /** All that a player could see, read through the engine's own API. */
  look(): unknown;
}

export type Setup = (rewind: Rewind) => Game;

export function start<G extends Game>(setup: (rewind: Rewind) => G, rewind = createRewind()) {
  const game = setup(rewind);
  const tick = rewind.loop(() => game.update());
  const run = (ticks: number) =>
    Array.from({ length: ticks }, () => {
      tick();
      return game.look();
    });
  return { rewind, game, tick, run };
}
