import { isRepeating, page } from '../page.js';
import { skippedInReplay } from './effects.js';
import { hookAccessor, hookMethod } from './patch.js';

const AREAS = ['localStorage', 'sessionStorage'];

/** The real storage behind each stand-in. */
const areas = new WeakMap<object, { name: string; storage: Storage }>();

/**
 * A replay writes nothing to storage, and reads what was read the first time. Only a proxy can catch
 * `localStorage.best = 10`. The real methods refuse a proxy as `this`, so their hooks unwrap it.
 */
export function hookStorage(): void {
  for (const name of AREAS) {
    let standIn: Storage | undefined;
    hookAccessor(window, name, (get) => ({
      get: (): Storage | null => {
        const storage = get.call(window) as Storage | null;
        return storage && (standIn ??= standInFor(name, storage));
      },
    }));
  }
  for (const method of ['getItem', 'key', 'setItem', 'removeItem', 'clear']) {
    hookMethod(
      Storage.prototype,
      method,
      (real) =>
        function (...args) {
          const area = areas.get(this as object);
          const call = (): unknown => real.apply(area?.storage ?? this, args);
          return area && method === 'getItem' ? read(area.name, String(args[0]), call) : call();
        },
    );
  }
  for (const method of ['setItem', 'removeItem', 'clear']) hookMethod(Storage.prototype, method, skippedInReplay());
}

function read(area: string, key: string, get: () => unknown): unknown {
  return page.attachment ? page.attachment.turns.ask(`${area}.${key}`, get) : get();
}

function standInFor(name: string, storage: Storage): Storage {
  const standIn = new Proxy(storage, {
    get(_, key): unknown {
      const get = (): unknown => Reflect.get(storage, key);
      return typeof key === 'symbol' || key in Storage.prototype ? get() : read(name, key, get);
    },
    set: (_, key, value): boolean => isRepeating() || Reflect.set(storage, key, value),
    deleteProperty: (_, key): boolean => isRepeating() || Reflect.deleteProperty(storage, key),
  });
  areas.set(standIn, { name, storage });
  return standIn;
}
