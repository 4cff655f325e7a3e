// No restore can put back where an async function or a generator stands, or whether a promise's callback has run.
// A wait that starts and ends within one frame does no harm. This counts the others.

const WAIT = "an await, a generator or a promise's callback";

/** The number of the frame in progress: how often `progress` has been called. */
let period = 0;
/** The waits that have started in this period, and not ended. */
let open = 0;
let count = 0;
let cause = '';
/** State that no scan can read may change in any frame. This names the first. */
let unreadable: string | undefined;

export const latest = { hasWoken: false };

export function sleep(): number {
  open++;
  return period;
}

export function wake<T>(since: number, value?: T): T | undefined {
  latest.hasWoken = true;
  return step(since, value);
}

export function step<T>(since: number, value?: T): T | undefined {
  if (since === period) open--;
  else advance(WAIT);
  return value;
}

/** For any other step that cannot be taken back. */
export function advance(what: string): void {
  count++;
  cause = what;
}

export function noteUnreadable(what: string): void {
  unreadable ??= what;
}

export function progressCause(): string {
  return cause;
}

export function progress(): number {
  if (open > 0) advance(WAIT);
  if (unreadable) advance(unreadable);
  open = 0;
  period++;
  return count;
}

type Callback = (value?: unknown) => unknown;

function rethrow(error: unknown): never {
  throw error;
}

/** Stands in for a promise that is about to be given a callback. Each callback runs in the microtask that it would have. */
export class Waiter {
  constructor(private readonly promise: Promise<unknown>) {}

  then(onValue?: unknown, onError?: unknown): Promise<unknown> {
    const since = sleep();
    const waking = (given: unknown, otherwise: Callback): Callback => {
      const callback = typeof given === 'function' ? (given as Callback) : otherwise;
      // The recorder knows this name in a stack. As a key, it survives a minifier.
      return { tickbackResumes: (value: unknown) => callback(wake(since, value)) }.tickbackResumes;
    };
    return this.promise.then(
      waking(onValue, (value) => value),
      waking(onError, rethrow),
    );
  }

  catch(onError?: unknown): Promise<unknown> {
    return this.then(undefined, onError);
  }

  finally(callback?: () => unknown): Promise<unknown> {
    if (typeof callback !== 'function') return this.promise.finally(callback);
    const since = sleep();
    return this.promise.finally({ tickbackResumes: () => (wake(since), callback()) }.tickbackResumes);
  }
}
