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

/** Resolves in a later task, so that the game can tick and the page can draw. */
export function nextTask(ms = 0): Promise<void> {
  return new Promise((resolve) => realSetTimeout(resolve, ms));
}
