import { start, WAYS_IN } from '../ways-in.js';

class Player extends EventTarget {
  hp = 3;
}

test.each(Object.keys(WAYS_IN))("under %s, a game's class on EventTarget is restored and still dispatches", (way) => {
  const { rewind, game, frame } = start(way, { player: new Player(), signal: new AbortController().signal });
  game.player.addEventListener('hit', () => game.player.hp--);
  frame(() => game.player.dispatchEvent(new Event('hit')));
  rewind.seek(0);
  expect([game.player.hp, rewind.history.series('game.player.hp')]).toEqual([3, [3, 2]]);
  expect(rewind.history.coverage()[0].notEntered).toContainEqual({
    path: 'game.signal',
    reason: 'host',
    name: 'AbortSignal',
  });
});
