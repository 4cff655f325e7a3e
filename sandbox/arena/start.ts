// An arena server: several matches of bots, and the link to their inspector.
import { serveInspector } from 'tickback/node';
import { inspectionOf } from './inspection.js';
import { createMatch, type Match } from './match.js';
import { TICK_RATE } from './world.js';

const MATCHES = 4;
const MATCH_FRAMES = 5 * 60 * TICK_RATE;
/** So that the matches end at different times, and there is a past to look at from the start. */
const HEAD_START_FRAMES = 10 * TICK_RATE;

const { PORT, TOKEN } = process.env;
const inspector = await serveInspector({ port: PORT ? Number(PORT) : undefined, token: TOKEN });
const running = new Map<Match, () => void>();
let started = 0;

function startMatch(): Match {
  const match = createMatch(++started);
  running.set(match, inspector.add(`arena-${started}`, match.rewind, inspectionOf(match.arena)));
  return match;
}

function tickAll(): void {
  for (const [match, unlist] of running) {
    match.tick();
    if (match.rewind.frame < MATCH_FRAMES) continue;
    unlist();
    match.rewind.dispose();
    running.delete(match);
    startMatch();
  }
}

for (let count = MATCHES; count > 0; count--) {
  const match = startMatch();
  while (match.rewind.frame < count * HEAD_START_FRAMES) match.tick();
}
setInterval(tickAll, 1000 / TICK_RATE);
console.log(`The arena's inspector is at ${inspector.url} (Ctrl+C stops it).`);
