// Passes that leave out parts of a list. They know nothing of games, so they also serve a page's input log.
import type { Task } from '../../base/task.js';

/** A list that fails, and gets shorter. */
export interface Shrinking<T> {
  readonly best: readonly T[];
  /** Time is up. */
  readonly isOver: boolean;
  /** Takes the candidate, or the start of it, as the best if it fails in the same way. Returns whether it did. */
  attempt(candidate: readonly T[]): Task<boolean>;
}

/** Tries the last item alone, then ever more of the last. Often only the end matters. */
export function* keepEnd<T>(list: Shrinking<T>, growth = 1.5): Task<void> {
  for (let length = 1; length < list.best.length && !list.isOver; length = Math.ceil(length * growth))
    if (yield* list.attempt(list.best.slice(-length))) return;
}

/** Delta debugging: leaves out each half, then each quarter, and so on down to `smallest` items. */
export function* cutStretches<T>(list: Shrinking<T>, smallest = 1, triesEachOffset = true): Task<void> {
  for (
    let size = list.best.length >> 1;
    size >= Math.max(1, smallest);
    size = size > 4 || !triesEachOffset ? size >> 1 : size - 1
  ) {
    // A short stretch is tried at every offset, since a move and its undoing can only go together.
    const stride = size <= 4 && triesEachOffset ? 1 : size;
    for (let from = 0; from < list.best.length && !list.isOver;) {
      if (!(yield* list.attempt(without(list.best, from, from + size)))) from += stride;
    }
  }
}

export function without<T>(list: readonly T[], from: number, to: number): T[] {
  return list.slice(0, from).concat(list.slice(to));
}
