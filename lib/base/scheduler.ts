// Runs tickback's own work in real time, in pieces short enough for the game to keep its frame rate.
import { TickbackError } from './errors.js';
import { host, realNow } from './host.js';
import { NEW_TURN, type Task } from './task.js';

export const SLICE_MS = 6;
/** A slice may last up to this many times as long as was asked for. */
const MAX_STRETCH = 2;

/** Calls `run` every `ms` until the function that it returns is called. */
export function repeat(run: () => void, ms: number): () => void {
  const timer = host.setInterval(run, ms);
  return () => host.clearTimeout(timer);
}

/** Resolves after `ms`, in a later task of the event loop, so that the game can tick and the page can draw. */
export function nextTask(ms = 0): Promise<void> {
  return new Promise((resolve) => host.setTimeout(resolve, ms));
}

const waiting: (() => void)[] = [];

function giveTurn(): void {
  waiting.shift()!();
  if (waiting.length > 0) host.setTimeout(giveTurn);
}

/** Like `nextTask`, but callers queue up and get one timer each, so that the game never waits for several in a row. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => waiting.push(resolve) === 1 && host.setTimeout(giveTurn));
}

/** Runs a task for `sliceMs` at a time. Cancelling a task runs its `finally` blocks, and rejects with `CANCELLED`. */
export async function runSliced<T>(
  task: Task<T>,
  sliceMs: number,
  isCancelled: () => boolean,
  waitForTurn: () => Promise<void> = nextTurn,
): Promise<T> {
  for (let end = realNow(); !isCancelled(); await waitForTurn()) {
    // A game that draws slowly leaves few turns, so a slice grows with the time since the last one ended.
    const now = realNow();
    end = now + Math.min(Math.max(sliceMs, (now - end) / 3), sliceMs * MAX_STRETCH);
    do {
      const result = task.next();
      if (result.done) return result.value;
      if (result.value === NEW_TURN) break;
    } while (realNow() < end);
  }
  task.return(undefined as T);
  throw new TickbackError('CANCELLED', 'The query was cancelled.');
}
