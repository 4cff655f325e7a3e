import { createRewind } from 'tickback';

/** A small game with spawns, text, a typed array and notes. `maxFrames: 64` gives chunks of 16 frames. */
export function startGame(options = {}) {
  const rewind = createRewind({ seed: 1, label: 'build 7', tickRate: 30, maxFrames: 64, ...options });
  const game = rewind.track('game', {
    time: 0,
    x: 0.5,
    npcs: [],
    items: new Map([['key', 1n]]),
    seen: new Set(),
    heat: new Float32Array(6),
    born: new Date(5),
  });
  const tick = rewind.loop((keys) => {
    game.time++;
    game.x += keys.right ? 0.37 : -0.11;
    game.heat[game.time % 6] += game.x;
    game.seen.add(game.time % 5);
    if (game.time % 4 === 0) game.npcs.push({ name: `npc ${game.time}`, hp: rewind.random(), owner: game });
    if (game.npcs.length > 3) game.npcs.shift();
    if (game.time % 10 === 0) rewind.log('tenth', { time: game.time });
    rewind.plot('x', game.x);
  });
  const play = (ticks) => {
    for (let count = 0; count < ticks; count++) tick({ right: game.time % 7 < 4 });
  };
  return { rewind, game, play };
}

/** All that a recording says of one frame. */
export function frameOf(recording, frame) {
  const range = { from: frame, to: frame };
  return [recording.get('*', frame), recording.inputs(frame), recording.logs(range), recording.plot('x', range)];
}

export function intactFrames(recording) {
  const all = Array.from({ length: recording.last - recording.first + 1 }, (_, index) => recording.first + index);
  return all.filter((frame) => !recording.lost.some(({ from, to }) => from <= frame && frame <= to));
}

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}
