// An arena server: several matches of bots, and the link to their inspector.
import { serveInspector } from 'tickback/node';
import { inspectionOf } from './inspection.js';
import { createMatch } from './match.js';
import { TICK_RATE } from './world.js';

const MATCHES = 4;
const MINUTE = 60 * TICK_RATE;

const { PORT, TOKEN } = process.env;
const inspector = await serveInspector({ port: PORT ? Number(PORT) : undefined, token: TOKEN });
let started = 0;

/** Returns a function that ticks the match, and says whether it goes on. They last from five to eight minutes. */
function startMatch(): () => boolean {
  const { arena, rewind, tick } = createMatch(++started);
  const unlist = inspector.add(`arena-${started}`, rewind, inspectionOf(arena));
  const lastFrame = (5 + (started % MATCHES)) * MINUTE;
  return () => {
    tick();
    if (rewind.frame < lastFrame) return true;
    unlist();
    rewind.dispose();
    return false;
  };
}

let matches = Array.from({ length: MATCHES }, startMatch);
setInterval(() => (matches = matches.map((goesOn) => (goesOn() ? goesOn : startMatch()))), 1000 / TICK_RATE);
console.log(`The arena's inspector is at ${inspector.url} (Ctrl+C stops it).`);
