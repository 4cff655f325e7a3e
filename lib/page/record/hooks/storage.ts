// Storage is logged as the game reads it, so that a file holds no key which the game has not asked for.
import { eachMember, hookAccessor, hookMethod, type Method, prototypeOf, words } from '../../turns/patch.js';
import type { Recorder } from '../recorder.js';
import { handles } from '../values.js';

const DATABASE_CLASSES = words(
  'IDBFactory IDBDatabase IDBTransaction IDBObjectStore IDBIndex IDBRequest IDBCursor IDBCursorWithValue',
);
const DATABASE_WRITES = /^(put|add|update|delete|clear|deleteDatabase)$/;

/** Only a proxy can catch `localStorage.best = 10`. It stands for the real storage, whose methods refuse a proxy as `this`. */
export function hookStorage(recorder: Recorder): void {
  const { reads, secrets } = recorder;
  const { getItem, setItem, removeItem } = Storage.prototype;
  const areas = new WeakMap<object, ReturnType<typeof areaOf>>();

  function areaOf(name: string, storage: Storage): Record<string, Method> & { keys(): string[] } {
    /** What a run from the start has read and written. The real storage is left alone. */
    const written = new Map<string, string | null>();
    const isInMemory = (): boolean => recorder.isGuest || !!recorder.player;
    const isHeldBack = (key: string, value: string | null): boolean =>
      !!recorder.debugger?.holdsBack(`${name}.${key}`, value) || (isInMemory() && !!written.set(key, value));
    const get = (key: string): string | null =>
      isInMemory() ? (written.get(key) ?? null) : getItem.call(storage, key);
    const keys = (): string[] => {
      const real = isInMemory() ? [...written.keys()].filter((key) => get(key) !== null) : Object.keys(storage);
      const logged = reads.read(`${name} keys`, () => real.filter((key) => !secrets.hasKey(key)));
      return recorder.player ? [...logged] : real;
    };
    const remove = (key: unknown): void => void (isHeldBack(`${key}`, null) || removeItem.call(storage, `${key}`));
    return {
      keys,
      getItem(given): unknown {
        const key = `${given}`;
        if (secrets.hasKey(key)) return get(key);
        const value = recorder.ask(`${name}.${key}`, () => reads.read(`${name}.${key}`, () => get(key)));
        if (recorder.player) isHeldBack(key, value);
        return value;
      },
      setItem: (key, value) => void (isHeldBack(`${key}`, `${value}`) || setItem.call(storage, `${key}`, `${value}`)),
      removeItem: remove,
      clear: () => [...written.keys(), ...Object.keys(storage)].forEach(remove),
      key: (index) => keys()[index as number] ?? null,
    };
  }

  function standInFor(name: string, storage: Storage): Storage {
    const area = areaOf(name, storage);
    const isItem = (key: string | symbol): key is string => typeof key === 'string' && !(key in Storage.prototype);
    const has = (key: string): boolean => area.getItem(key) !== null;
    const standIn = new Proxy(storage, {
      get(_, key): unknown {
        if (key === 'length') return area.keys().length;
        return isItem(key) ? (area.getItem(key) ?? undefined) : Reflect.get(storage, key);
      },
      set: (_, key, value) => (typeof key === 'string' ? !area.setItem(key, value) : Reflect.set(storage, key, value)),
      deleteProperty: (_, key) => typeof key !== 'string' || !area.removeItem(key),
      has: (_, key) => (isItem(key) ? has(key) : key in storage),
      ownKeys: () => area.keys(),
      getOwnPropertyDescriptor: (_, key) =>
        isItem(key) && (area.keys().includes(key) || has(key))
          ? { get: (): unknown => area.getItem(key), enumerable: true, configurable: true }
          : undefined,
    });
    areas.set(standIn, area);
    return standIn;
  }

  for (const name of ['localStorage', 'sessionStorage']) {
    let standIn: Storage | undefined;
    hookAccessor(window, name, (get) => ({
      get: (): Storage | null => {
        const storage = get.call(window) as Storage | null;
        return storage && (standIn ??= standInFor(name, storage));
      },
    }));
  }
  eachMember({ Storage: 'getItem setItem removeItem clear key' }, (owner, member) =>
    hookMethod(
      owner,
      member,
      (real) =>
        function (...args) {
          return (areas.get(this as object)?.[member] ?? real).apply(this, args);
        },
    ),
  );
}

/** Every call to a database is logged with its result, so a replay opens none. */
export function hookDatabases(recorder: Recorder): void {
  let count = 0;
  const isLogged = (self: unknown, [name]: unknown[]): boolean =>
    self instanceof IDBFactory
      ? typeof name === 'string' && !name.startsWith('tickback') && !recorder.secrets.hasKey(name)
      : handles.has(self as object);
  const register = (result: unknown): unknown => {
    const isHandle = Object.prototype.toString.call(result).startsWith('[object IDB');
    if (isHandle && !handles.has(result as object)) handles.set(result as object, ++count);
    return result;
  };
  const logged =
    (member: string) =>
    (real: Method): Method =>
      function (...args) {
        // A replay in place stores nothing, and its request is never answered.
        if (DATABASE_WRITES.test(member) && recorder.debugger?.isRepeating()) return new EventTarget();
        if (!isLogged(this, args)) return real.apply(this, args);
        return register(recorder.reads.read(`IndexedDB ${member}`, () => register(real.apply(this, args)), true));
      };
  for (const prototype of DATABASE_CLASSES.map(prototypeOf)) {
    for (const [member, { get }] of Object.entries(Object.getOwnPropertyDescriptors(prototype ?? {}))) {
      if (member === 'constructor' || member === 'cmp' || member.startsWith('on')) continue;
      if (get) hookAccessor(prototype, member, (real) => ({ get: logged(member)(real) }));
      else hookMethod(prototype, member, logged(member));
    }
  }
}
