// Plays a sandbox game on random inputs, replays it, and prints the result as JSON: replay-sandbox.ts GAME TICKS [WINDOW]
// With a window, it replays after every so many ticks, for a game whose whole run would not fit the history.
import { createRewind } from 'tickback';
import { createPoker } from '../../sandbox/pile/bot.js';
import { createPile } from '../../sandbox/pile/simulation.js';
import { createBot } from '../../sandbox/platformer/game/bot.js';
import { createPlatformer } from '../../sandbox/platformer/game/index.js';

const ticks = Number(process.argv[3]);
const window = Number(process.argv[4] ?? ticks);
const rewind = createRewind({ seed: 1, maxFrames: ticks + 1 });
const [{ tick }, nextInput] =
  process.argv[2] === 'pile' ? [createPile(rewind), createPoker(2)] : [createPlatformer(rewind), createBot(7)];
let [ok, frames] = [true, 0];
while (ok && frames < ticks) {
  for (let count = Math.min(window, ticks - frames); count > 0; count--) tick(nextInput() as never);
  const result = rewind.replay({ from: frames });
  if (!result.ok) console.error(result);
  [ok, frames] = [result.ok, frames + result.frames];
  rewind.resume();
}
console.log(JSON.stringify({ ok, frames }));
