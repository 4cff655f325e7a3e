import { createRewind } from 'tickback';

/** Plays a game that is large enough for the kernels and for generated code, and throws unless it rewinds exactly. */
export function checkLargeGame(size: number) {
  const spawn = (id) => ({ id, name: `n${id % 9}`, hp: 3, pos: { x: id / 7, y: 0.5 } });
  const game = { tick: 0, units: Array.from({ length: size }, (_, id) => spawn(id)), heat: new Float32Array(size * 5) };
  const rewind = createRewind({ maxFrames: 64 });
  rewind.track('game', game);
  const tick = rewind.loop(() => {
    const { units, heat } = game;
    game.tick++;
    for (const unit of units)
      if ((unit.id + (game.tick >> 3)) % 4 !== 0) unit.pos.x += Math.sin(unit.id + game.tick / 9);
    for (let at = game.tick >> 4; at < heat.length; at += 3) heat[at] += at / 100;
    units[game.tick].hp--;
    if (game.tick % 3 === 0) units.splice(game.tick * 7, 1);
    if (game.tick % 4 === 0) units.push(spawn(size + game.tick));
  });
  const look = () => JSON.stringify(game);
  const frames = [look()];
  while (frames.length <= 40) frames.push((tick(), look()));
  for (const frame of [39, 0, 17, 16, 33, 40, 5]) {
    rewind.seek(frame);
    if (look() !== frames[frame]) throw new Error(`Frame ${frame} was restored wrongly.`);
  }
  const { ok, divergence } = rewind.replay({ from: 10, to: 30 });
  if (!ok) throw new Error(`The replay diverged at ${divergence.path}.`);
  return rewind;
}
