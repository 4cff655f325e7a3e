// Plays a sandbox game on random inputs, replays it, and prints the result as JSON: replay-sandbox.ts GAME TICKS
import { createRewind } from 'tickback';
import { createPoker } from '../../sandbox/pile/bot.js';
import { createPile } from '../../sandbox/pile/simulation.js';
import { createBot } from '../../sandbox/platformer/game/bot.js';
import { createPlatformer } from '../../sandbox/platformer/game/index.js';

const ticks = Number(process.argv[3]);
const rewind = createRewind({ seed: 1, maxFrames: ticks + 1 });
const [{ tick }, nextInput] =
  process.argv[2] === 'pile' ? [createPile(rewind), createPoker(2)] : [createPlatformer(rewind), createBot(7)];
for (let count = 0; count < ticks; count++) tick(nextInput() as never);
console.log(JSON.stringify(rewind.replay({ from: 0 })));
