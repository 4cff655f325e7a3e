// The host's own clocks, timers, listeners and storage. tickback's tools use these, because the page adapter replaces
// the globals with ones that stop and rewind with the game, and a test may replace them with fakes.

type Listen = EventTarget['addEventListener'];

export interface Globals {
  readonly now: () => number;
  readonly dateNow: () => number;
  readonly random: () => number;
  readonly setTimeout: (run: () => void, ms?: number) => number;
  readonly setInterval: (run: () => void, ms?: number) => number;
  /** Clears an interval too. */
  readonly clearTimeout: (timer: number | undefined) => void;
  readonly requestAnimationFrame: (run: (time: number) => void) => number;
  readonly cancelAnimationFrame: (request: number) => void;
  readonly addEventListener: Listen;
  readonly removeEventListener: Listen;
}

export type PageStorage = Pick<Storage, 'getItem' | 'setItem' | 'key'>;

/** One program can load several copies of tickback: the ES modules, the CommonJS build and the script bundle. */
const SHARED = Symbol.for('tickback.host');

const scope = globalThis as unknown as Partial<Window & typeof globalThis> & {
  [SHARED]?: Globals & { readonly storage: PageStorage | undefined };
};

/** The globals as they are now, patched or not. Those that this host lacks are undefined, and nothing calls them there. */
export function currentGlobals(): Globals {
  return {
    now: performance.now.bind(performance),
    dateNow: Date.now,
    random: Math.random,
    setTimeout: scope.setTimeout?.bind(scope),
    setInterval: scope.setInterval?.bind(scope),
    clearTimeout: scope.clearTimeout?.bind(scope),
    requestAnimationFrame: scope.requestAnimationFrame?.bind(scope),
    cancelAnimationFrame: scope.cancelAnimationFrame?.bind(scope),
    addEventListener: scope.EventTarget?.prototype.addEventListener,
    removeEventListener: scope.EventTarget?.prototype.removeEventListener,
  } as Globals;
}

export const host: Globals = scope[SHARED] ?? currentGlobals();
export const { now: realNow, dateNow: realDateNow, random: realRandom } = host;

/**
 * Call this before patching the globals, so that a copy which loads later still finds the real ones. Nothing is shared
 * until then, so a copy that was loaded under a test's fake timers does not pass them on.
 */
export function shareHost(): void {
  scope[SHARED] ??= { ...host, storage: realStorage() };
}

/** `localStorage`, past the page adapter's hooks. Undefined in a worker, and where the page may not store anything. */
export function realStorage(): PageStorage | undefined {
  if (scope[SHARED]) return scope[SHARED].storage;
  try {
    const { getItem, setItem, key } = localStorage;
    return { getItem: getItem.bind(localStorage), setItem: setItem.bind(localStorage), key: key.bind(localStorage) };
  } catch {
    return undefined;
  }
}

/** Adds a listener that the page adapter neither records nor pauses. Returns a function that removes it. */
export function listen<E extends Event>(
  target: EventTarget,
  type: string,
  listener: (event: E) => void,
  options?: AddEventListenerOptions,
): () => void {
  host.addEventListener.call(target, type, listener as EventListener, options);
  return () => host.removeEventListener.call(target, type, listener as EventListener, options);
}
