import { isRecord } from './bind-immutable.js';

interface ZustandStorage {
  getItem(name: string): unknown;
  setItem(name: string, value: unknown): unknown;
  removeItem(name: string): unknown;
}

/** Zustand 4 takes a `getStorage` in place of a `storage`. */
interface PersistOptions {
  storage?: ZustandStorage;
  getStorage?: () => ZustandStorage | undefined;
}

/** What Zustand's `persist` middleware adds to a store. */
interface Persist {
  getOptions(): PersistOptions;
  setOptions(options: PersistOptions): void;
}

/** How far below the root of a Redux state a persisted slice is looked for. */
const MAX_SLICE_DEPTH = 2;

/**
 * Zustand's `persist` saves at each `setState`, to a storage of any kind. Returns a function that wraps the storage, so
 * that it drops writes while `isHeld`. Call that before each restore too, since the game may have set another storage.
 */
export function zustandStorageGuard(store: object, isHeld: () => boolean): () => void {
  const { persist } = store as { persist?: Persist };
  let guarded: ZustandStorage | undefined;
  return (): void => {
    const options = persist?.getOptions?.();
    const storage = options?.storage ?? options?.getStorage?.();
    if (!storage || storage === guarded) return;
    const wrapper = (guarded = {
      getItem: (name) => storage.getItem(name),
      setItem: (name, value) => (isHeld() ? undefined : storage.setItem(name, value)),
      removeItem: (name) => (isHeld() ? undefined : storage.removeItem(name)),
    });
    persist!.setOptions(options!.storage ? { storage: wrapper } : { getStorage: () => wrapper });
  };
}

/** redux-persist saves from inside its reducer, but only a state that is marked as rehydrated. This hides the marks. */
export function withoutReduxPersist<T>(state: unknown, reduce: () => T): T {
  const marks = marksIn(state, MAX_SLICE_DEPTH);
  for (const mark of marks) Reflect.set(mark, 'rehydrated', false);
  try {
    return reduce();
  } finally {
    for (const mark of marks) Reflect.set(mark, 'rehydrated', true);
  }
}

function marksIn(state: unknown, depth: number): object[] {
  if (!isRecord(state)) return [];
  const own = isRecord(state._persist) && state._persist.rehydrated === true ? [state._persist] : [];
  return depth === 0 ? own : [...own, ...Object.values(state).flatMap((slice) => marksIn(slice, depth - 1))];
}
