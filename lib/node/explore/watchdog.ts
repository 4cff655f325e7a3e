import { createContext, Script } from 'node:vm';
import { realNow } from '../../base/host.js';
import type { Task } from '../../base/task.js';
import type { Host } from '../../explore/driver.js';

/** How many seconds an update may take. */
export const DEFAULT_TIMEOUT = 2;
const SLICE_MS = 25;
/** Once the game is known to hang, waiting the whole time for each further hang would leave none for the search. */
const SHARE_AFTER_A_HANG = 0.25;

/** Breaks off code that does not return. Only a `vm` script can be stopped in the middle without ending its thread. */
export class Watchdog implements Host {
  readonly sliceMs = SLICE_MS;
  private readonly context = createContext({ action: undefined });
  private readonly script = new Script('action()');
  private share = 1;

  constructor(private readonly seconds: number = DEFAULT_TIMEOUT) {}

  finishes(action: () => void): boolean {
    this.context.action = action;
    const restoreGlobals = saveGlobals();
    try {
      const timeout = Math.ceil(SLICE_MS + this.seconds * 1000 * this.share);
      this.script.runInContext(this.context, { timeout, displayErrors: false });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      restoreGlobals();
      this.share = SHARE_AFTER_A_HANG;
      return false;
    }
  }

  /** Runs a task to its end. Gives undefined if one of its slices hangs. */
  run<T>(task: Task<T>): T | undefined {
    let slice: ReturnType<typeof task.next> | undefined;
    const work = (): void => {
      const end = realNow() + SLICE_MS;
      while (!(slice = task.next()).done && realNow() < end);
    };
    while (!slice?.done) if (!this.finishes(work)) return undefined;
    return slice.value;
  }
}

/** An update has stand-ins for these, and code that is broken off runs no `finally` block to take them away. */
function saveGlobals(): () => void {
  const places: [object, string][] = [
    [Math, 'random'],
    [performance, 'now'],
    [globalThis, 'Date'],
    [Date, 'now'],
    [Date.prototype, 'constructor'],
    [Function.prototype, 'toString'],
  ];
  const saved = places.map(([owner, key]) => Object.getOwnPropertyDescriptor(owner, key));
  return () =>
    places.forEach(([owner, key], index) =>
      saved[index] ? Reflect.defineProperty(owner, key, saved[index]) : Reflect.deleteProperty(owner, key),
    );
}
