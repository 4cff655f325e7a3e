// Plays the platformer with no screen: node scripts/run.js sandbox/platformer/headless.ts --help
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { createRewind } from 'tickback';
import { startFlightRecorder } from 'tickback/node';
import { createBot } from './game/bot.js';
import { type Bug, parseBugs } from './game/bugs.js';
import { createPlatformer, names } from './game/index.js';
import { keysThatReach } from './game/scripts.js';

interface Flags {
  debugLog?: string | true;
  ticks: number;
  seed: number;
  bugs?: Bug[];
  reach?: Bug[];
  realTime?: boolean;
}

const TICK_RATE = 60;

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Pass a whole number.');
  return Number(text);
}

function bugList(text: string): Bug[] {
  try {
    return parseBugs(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const command = new Command('headless')
  .description('A bot plays the platformer with no screen.')
  .option('--debug-log [file]', 'keep a recording in this file (default: platformer.tickback)')
  .option('--ticks <count>', 'how long to play', count, 3600)
  .option('--seed <number>', 'the seed of the bot and of the game', count, 1)
  .option('--bugs <list>', 'planted bugs to switch on, such as floor,nan or all', bugList)
  .option('--reach <bug>', "play the few seconds that meet this bug, in place of the bot's keys", bugList)
  .option('--real-time', 'play at 60 ticks a second, not as fast as possible');
const { debugLog, ticks, seed, bugs = [], reach, realTime } = command.parse().opts<Flags>();

const label = `platformer, seed ${seed}, bugs: ${bugs.join(', ') || 'none'}`;
const rewind = createRewind({ names, seed, label, enabled: debugLog !== undefined });
const { game, tick } = createPlatformer(rewind, { bugs });
startFlightRecorder(rewind, { path: typeof debugLog === 'string' ? debugLog : 'platformer.tickback' });

const script = reach?.[0] && keysThatReach(reach[0]);
const bot = createBot(seed);
const start = performance.now();
for (let index = 0; index < (script?.length ?? ticks); index++) {
  tick(script?.[index] ?? bot());
  // The flight recorder writes from a timer, so the loop has to let timers run.
  await (realTime ? setTimeout(Math.max(0, start + (index * 1000) / TICK_RATE - performance.now())) : setImmediate());
}
const { gems, kills, deaths } = game.score;
console.log(`${game.world.time} ticks: ${gems} gems, ${kills} kills, ${deaths} deaths`);
