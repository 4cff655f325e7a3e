/** Registered, so that a Tracked from the ESM build works with a rewind from the CommonJS one. */
export const WATCHERS: unique symbol = Symbol.for('tickback.watchers');

/** The function that the game called to make a write. A stack trace is cut there. */
export type Entry = (...args: never[]) => unknown;

export interface Watcher {
  next: Watcher | undefined;
  /** `reshaped` is true if more than values or members may have changed. */
  written(reshaped: boolean, entry: Entry): void;
}

/** A Tracked, or the handler of a proxy. Each rewind that has reached it is one watcher in its list. */
export interface Watched {
  [WATCHERS]: Watcher | undefined;
}

export function addWatcher(watched: Watched, watcher: Watcher): void {
  watcher.next = watched[WATCHERS];
  watched[WATCHERS] = watcher;
}

export function removeWatcher(watched: Watched, watcher: Watcher): void {
  if (watched[WATCHERS] === watcher) watched[WATCHERS] = watcher.next;
  for (let other = watched[WATCHERS]; other; other = other.next) if (other.next === watcher) other.next = watcher.next;
}

export function notify(first: Watcher | undefined, reshaped: boolean, entry: Entry): void {
  for (let watcher = first; watcher; watcher = watcher.next) watcher.written(reshaped, entry);
}
