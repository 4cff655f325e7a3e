// The queries of all viewers take turns. It is one queue for the process, as there is one event loop to share.
import { host, realNow } from '../../base/host.js';
import type { Pace } from '../../inspector/local.js';

/** A slice is short, since a tick that falls due waits for it to end. */
export const PACE: Pace = { sliceMs: 1, statusMs: 50, nextTurn };

/** After each millisecond of queries the game has two to itself, so more viewers slow the viewers and not the game. */
const REST_FOR_WORK = 2;
/** The rest is capped, since a turn may have lasted long only because the system kept the process waiting. */
const MAX_REST_MS = 100;

const waiting: (() => void)[] = [];
let isBusy = false;
let owedMs = 0;

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    if (!isBusy) giveTurn();
  });
}

function giveTurn(): void {
  isBusy = waiting.length > 0;
  if (!isBusy) return;
  let start = 0;
  setImmediate(() => {
    start = realNow();
    waiting.shift()!();
  });
  // This runs right after the promises of that turn, with no tick in between, so it times the query alone.
  setImmediate(() => {
    owedMs = Math.min(MAX_REST_MS, owedMs + (realNow() - start) * REST_FOR_WORK);
    const restMs = Math.floor(owedMs);
    owedMs -= restMs;
    if (restMs > 0) host.setTimeout(giveTurn, restMs);
    else giveTurn();
  });
}
