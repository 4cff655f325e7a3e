// No script can run the microtask queue, or tell when it is empty. But the queue is first in, first out, so markers
// that queue themselves again stay just before or just after the microtasks that some code has queued, and after
// those that these queue in turn.

/** How long a chain of microtasks is followed. An `await` takes one to three links. */
const ROUNDS = 12;

const { queueMicrotask } = globalThis;

/** Calls `mark` once in each round of microtasks, starting after those that are queued now, until it returns false. */
export function inEachRound(mark: (isLast: boolean) => boolean | void): void {
  let round = 0;
  queueMicrotask(function next(): void {
    let goesOn = ++round < ROUNDS;
    try {
      if (mark(!goesOn) === false) goesOn = false;
    } finally {
      if (goesOn) queueMicrotask(next);
    }
  });
}

/** Calls `action` after the microtasks that are queued now, and those that they lead to. */
export function afterMicrotasks(action: () => void): void {
  inEachRound((isLast) => void (isLast && action()));
}
