/** Taken once at load, so that they stay real while a page adapter owns the page's time. */
export const realSetTimeout = setTimeout.bind(globalThis) as (run: () => void, ms?: number) => unknown;
export const realClearTimeout = clearTimeout.bind(globalThis) as (timer: unknown) => void;

/** Calls `run` every `ms` until the function that it returns is called. */
export function repeat(run: () => void, ms: number): () => void {
  const again = (): void => {
    timer = realSetTimeout(again, ms);
    run();
  };
  let timer = realSetTimeout(again, ms);
  return () => realClearTimeout(timer);
}

const waiting: (() => void)[] = [];

function giveTurn(): void {
  waiting.shift()!();
  if (waiting.length > 0) realSetTimeout(giveTurn);
}

/** Resolves in a task of the caller's own. Callers go one at a time, so that the game never waits for several in a row. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => waiting.push(resolve) === 1 && realSetTimeout(giveTurn));
}

/** Resolves in a later task, so that the game can tick and the page can draw. */
export function nextTask(ms = 0): Promise<void> {
  return new Promise((resolve) => realSetTimeout(resolve, ms));
}
