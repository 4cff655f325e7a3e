// A game with a flight recorder: flying-game PATH ENDING [EVERY_MS]. It prints each frame that it has stored.
import { writeSync } from 'node:fs';
import { createRewind } from 'tickback';
import { startFlightRecorder } from 'tickback/node';

const [path, ending, everyMs] = process.argv.slice(2);
const say = (text) => writeSync(1, `${text}\n`);

const rewind = createRewind({ maxFrames: 64, label: ending });
const game = rewind.track('game', { time: 0, noise: new Float64Array(200), level: new Uint8Array(40_000).fill(7) });
const tick = rewind.loop(() => {
  game.time++;
  for (let index = 0; index < 200; index++) game.noise[index] = Math.sin(game.time * index);
  if (ending === 'throw' && game.time === 10) throw new RangeError('no such tile');
  if (ending === 'exit' && game.time === 11) process.exit(7);
});

if (ending === 'own listener') {
  process.once('SIGINT', () => {
    tick();
    setTimeout(() => process.exit(3), 50);
  });
}
if (path !== '-') startFlightRecorder(rewind, { path, everyMs: everyMs ? Number(everyMs) : undefined });
if (ending === 'two recorders') startFlightRecorder(rewind, { path: `${path}2`, everyMs: Number(everyMs) });

if (ending === 'endless') {
  setInterval(() => {
    for (let count = 0; count < 4; count++) tick();
    say(`${game.time} ${performance.now()}`);
  }, 1);
} else {
  for (let count = 0; count < (ending === 'exit' ? 11 : 10); count++) tick();
  if (ending === 'reject') void Promise.reject(new TypeError('no such asset'));
  if (['wait', 'own listener', 'two recorders'].includes(ending)) setInterval(() => undefined, 1000);
  say('ready');
}
