// A game that crashes when its last bat leaves. CAVE=fixed mends that, and CAVE=faster changes its rules.
// CAVE=echo has a counter that is not recorded.
import { createRewind } from 'tickback';

class Bat {
  constructor(public x) {}
}

export function createCave(variant = process.env.CAVE, options = {}) {
  const rewind = createRewind({ names: { Bat }, label: 'cave \u001b[31mred', seed: 4, ...options });
  const cave = rewind.track('cave', { time: 0, sign: '=1+1', bats: [new Bat(0), new Bat(10)], leader: null });
  const update = (keys) => {
    cave.time++;
    for (const bat of cave.bats) bat.x += keys.run ? (variant === 'faster' ? 3 : 2) : rewind.random();
    if (cave.time === 5) cave.bats.push(new Bat(-20));
    cave.bats = cave.bats.filter((bat) => bat.x < 50);
    [cave.leader] = cave.bats;
    if (cave.time === 3) rewind.log('bell \u0007\u009b', { at: 3 });
    rewind.plot('bats', cave.bats.length);
    if (variant !== 'fixed' || cave.leader) rewind.plot('lead', cave.leader.x);
  };
  const tick = rewind.loop(update);
  let echoes = 0;
  if (variant === 'echo') rewind.loop((keys) => ((echoes = echoes + 1), update(keys)));
  const play = (ticks) => {
    for (let count = 0; count < ticks; count++) tick({ run: cave.time >= 7 });
  };
  return { rewind, play };
}

export default function createGame() {
  // As a real game has, and as must not keep `tickback replay` waiting.
  setInterval(() => undefined, 1000);
  console.log('The cave is ready.');
  return createCave().rewind;
}
