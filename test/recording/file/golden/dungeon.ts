// The game of the golden files in v1-origin. It has what version 1 gained later: an origin, locks and fingerprints.
import { createRewind } from 'tickback';

class Torch {
  fuel = 50;
}

export function createDungeon() {
  const rewind = createRewind({ names: { Torch }, seed: 4, maxFrames: 8 });
  const game = rewind.track('game', { time: 0, doors: { red: true, blue: true }, torches: [new Torch()], loot: [] });
  const tick = rewind.loop(() => {
    game.torches[0].fuel--;
    if (++game.time === 1) delete game.doors.red;
    if (game.time === 2)
      game.loot.push(Object.freeze([1, 2]), Object.seal({ gold: 3 }), Object.preventExtensions({ gems: 4 }));
  });
  return { rewind, game, tick };
}
