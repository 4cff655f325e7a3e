import { TickbackError } from '../base/errors.js';
import { realNow } from '../base/real-time.js';
import { NEW_TURN, type Task } from '../base/task.js';
import { nextTurn } from './real-timers.js';

export const SLICE_MS = 6;
const MAX_ROWS = 500;
const MAX_STRETCH = 2;

/** Runs a job for `sliceMs` at a time. A cancelled job is returned from, so its `finally` blocks run. */
export async function runSliced<T>(
  job: Task<T>,
  sliceMs: number,
  isCancelled: () => boolean,
  waitForTurn: () => Promise<void> = nextTurn,
): Promise<T> {
  for (let end = realNow(); !isCancelled(); await waitForTurn()) {
    // Beside a game that draws slowly, turns are rare, and a longer one is not noticed.
    const now = realNow();
    end = now + Math.min(Math.max(sliceMs, (now - end) / 3), sliceMs * MAX_STRETCH);
    do {
      const step = job.next();
      if (step.done) return step.value;
      if (step.value === NEW_TURN) break;
    } while (realNow() < end);
  }
  job.return(undefined as T);
  throw new TickbackError('CANCELLED', 'The query was cancelled.');
}

/** The part of a list of `total` rows to answer with. A window past the end shows the last rows. */
export function windowOf(asked: { from: number; to: number }, total: number): { from: number; to: number } {
  const size = clamp(asked.to - asked.from, 0, MAX_ROWS);
  const from = clamp(asked.from, 0, Math.max(0, total - size));
  return { from, to: Math.min(total, from + size) };
}

/** The whole number from `low` to `high` that is nearest to `value`. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, Math.round(value) || 0));
}

/** A stable merge sort, since the built-in one cannot be put aside. */
export function* sorted<T>(items: T[], compare: (a: T, b: T) => number): Task<T[]> {
  let [source, target] = [items, items.slice()];
  for (let width = 1; width < items.length; width *= 2, [source, target] = [target, source]) {
    for (let start = 0; start < items.length; start += width * 2) {
      const middle = Math.min(start + width, items.length);
      const end = Math.min(middle + width, items.length);
      for (let at = start, left = start, right = middle; at < end; at++) {
        const takesLeft = right === end || (left < middle && compare(source[left], source[right]) <= 0);
        target[at] = source[takesLeft ? left++ : right++];
        if (at % 1024 === 0) yield;
      }
    }
  }
  return source;
}
