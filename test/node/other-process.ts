// One side of a test that takes two processes: other-process ROLE FILE
import { readFileSync, writeFileSync } from 'node:fs';
import { createRewind } from 'tickback';
import { startFlightRecorder } from 'tickback/node';
import { createPoker } from '../../sandbox/pile/bot.js';
import { createPile } from '../../sandbox/pile/simulation.js';
import { createCave } from './cave.js';

const [role, path] = process.argv.slice(2);

if (role === 'crash') {
  const { rewind, play } = createCave();
  startFlightRecorder(rewind, { path });
  play(1000);
} else {
  const rewind = createRewind();
  const { scene, tick } = createPile(rewind);
  const play = (ticks, poke) => Array.from({ length: ticks }, () => tick(poke()));
  let replay;
  if (role === 'save pile') {
    play(240, createPoker(3));
    writeFileSync(path, rewind.save());
  } else {
    rewind.load(readFileSync(path));
    replay = rewind.replay();
    rewind.resume();
  }
  play(90, createPoker(4));
  const numbers = scene.engine.world.bodies.flatMap(({ id, position, angle }) => [id, position.x, position.y, angle]);
  console.log(JSON.stringify({ replay, bits: Buffer.from(Float64Array.from(numbers).buffer).toString('hex') }));
}
