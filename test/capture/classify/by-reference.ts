// `by-reference.tickback` is `createGame` after three ticks, as saved by the first release, which kept classes, Errors
// and RegExps by reference. Do not save it again.
import { createRewind } from 'tickback';

export function createGame() {
  class Slime {
    static total = 0;
  }
  class Bat {
    static total = 0;
  }
  const blocked = new Error('blocked');
  const rewind = createRewind({ names: { Bat } });
  const game = rewind.track('game', { turn: 0, word: /\w+/g, blocked, types: [Slime], problem: null });
  const fault = rewind.track('fault', Object.assign(new RangeError('none'), { count: 0, stack: 'RangeError: none' }));
  const tick = rewind.loop(() => {
    game.types.push(++game.turn === 2 ? Bat : Slime);
    game.problem = game.turn === 2 ? null : blocked;
    fault.count++;
  });
  return { rewind, game, fault, tick, Slime, Bat };
}
