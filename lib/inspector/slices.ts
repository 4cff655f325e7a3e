import type { Task } from '../base/task.js';

const MAX_ROWS = 500;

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
