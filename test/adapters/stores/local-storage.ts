/** Gives each test a `localStorage` built as a browser's is, and returns the values that it has been given. */
export function useLocalStorage(): string[] {
  const writes: string[] = [];
  class Storage {
    setItem(_: string, value: unknown) {
      writes.push(String(value));
    }
  }
  beforeEach(() => {
    writes.length = 0;
    Object.assign(globalThis, { Storage, localStorage: new Storage() });
  });
  return writes;
}

/** Lets every subscriber that a store has deferred run. */
export const settle = (_done?: unknown) => new Promise((resolve) => setImmediate(resolve));
