import type { Rewind } from 'tickback';
import { bindImmutable } from './immer/bind-immutable.js';
import { withoutReduxPersist, zustandStorageGuard } from './immer/persistence.js';
import { has, wrongArgument } from './shared/checks.js';
import type { RootOptions } from './shared/options.js';
import { isRecording } from './shared/versions.js';

export { toPatches } from './immer/patches.js';

/**
 * Rewinds a state that is replaced and never written to, such as immer's. Parts whose reference is unchanged are skipped,
 * and a restore hands `set` the very state of that frame. Returns a function that untracks it.
 */
export function trackImmer<State>(
  rewind: Rewind,
  name: string,
  get: () => State,
  set: (state: State) => void,
  options?: RootOptions,
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  return bindImmutable(rewind, name, { adapter: 'trackImmer', get, set }, options).untrack;
}

interface ZustandStore<State> {
  getState(): State;
  setState(state: NoInfer<State>, replace: true): void;
}

/** Rewinds a Zustand store. Its subscribers hear of each restore. Returns a function that untracks it. */
export function trackZustand<State>(
  rewind: Rewind,
  name: string,
  store: ZustandStore<State>,
  options?: RootOptions,
): () => void {
  if (!isRecording(rewind)) return (): void => {};
  if (!has(store, 'function', 'getState', 'setState')) throw wrongArgument('trackZustand', 'a Zustand store');
  const get = (): State => store.getState();
  const set = (state: State): void => {
    guardStorage();
    store.setState(state, true);
  };
  const { untrack, guard } = bindImmutable(rewind, name, { adapter: 'trackZustand', get, set }, options);
  const guardStorage = zustandStorageGuard(store, () => guard.isHoldingStorage);
  guardStorage();
  return untrack;
}

const RESTORE = 'tickback/restore';

type Reducer = (state: unknown, action: { type: string; state?: unknown }) => unknown;

interface ReduxStore {
  getState(): unknown;
  dispatch(action: { type: string; state: unknown }): unknown;
  replaceReducer(reducer: Reducer): void;
}

/** A Redux store enhancer that rewinds the store. Put it last, so that no middleware sees a restore. */
export function reduxEnhancer(
  rewind: Rewind,
  name: string,
  options?: RootOptions,
): <Create>(createStore: Create) => Create {
  const restorable =
    (reducer: Reducer): Reducer =>
    (state, action) => {
      if (action.type === RESTORE) return action.state;
      return rewind.replaying ? withoutReduxPersist(state, () => reducer(state, action)) : reducer(state, action);
    };

  return <Create>(createStore: Create): Create => {
    if (!isRecording(rewind)) return createStore;
    const create = createStore as (reducer: Reducer, ...rest: unknown[]) => ReduxStore;
    return ((reducer: Reducer, ...rest: unknown[]): ReduxStore => {
      const store = create(restorable(reducer), ...rest);
      const set = (state: unknown): unknown => store.dispatch({ type: RESTORE, state });
      bindImmutable(rewind, name, { adapter: 'reduxEnhancer', get: store.getState, set }, options);
      return { ...store, replaceReducer: (next) => store.replaceReducer(restorable(next)) };
    }) as Create;
  };
}
