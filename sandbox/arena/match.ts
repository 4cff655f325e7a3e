import { createRewind, type Rewind } from 'tickback';
import { trackBitecs } from 'tickback/adapters/bitecs';
import { connectBots } from './bots.js';
import { addPlayer, type Arrivals, SYSTEMS } from './systems.js';
import { type Arena, createArena, NAMES, TICK_RATE } from './world.js';

export interface Match {
  arena: Arena;
  rewind: Rewind;
  tick(): void;
}

export function createMatch(seed: number): Match {
  const rewind = createRewind({ seed, tickRate: TICK_RATE, label: `arena, seed ${seed}`, maxBytes: 16 * 2 ** 20 });
  const arena = createArena();
  NAMES.forEach((_, index) => addPlayer(arena, [index % 2 ? -24 : 24, (index - 2.5) * 5]));
  trackBitecs(rewind, 'ecs', arena);

  const update = rewind.loop((arrivals: Arrivals) => {
    for (const [name, system] of Object.entries(SYSTEMS)) {
      const start = performance.now();
      system(arena, rewind, arrivals);
      rewind.plot(`system time::${name}`, performance.now() - start);
    }
  });
  const receive = connectBots(arena, seed, (seed % NAMES.length) + 1);
  // While the match is paused the bots wait, or their commands would be lost.
  return { arena, rewind, tick: () => update(rewind.paused ? {} : receive()) };
}
