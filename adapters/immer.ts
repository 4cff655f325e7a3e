import type { Rewind } from 'tickback';
import { has, wrongArgument } from './shared/checks.js';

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
): () => void {
  rewind.bind(name, get, set, { immutable: true });
  return (): void => rewind.untrack(name);
}

interface ZustandStore<State> {
  getState(): State;
  setState(state: NoInfer<State>, replace: true): void;
}

/** Rewinds a Zustand store. Its subscribers hear of each restore. Returns a function that untracks it. */
export function trackZustand<State>(rewind: Rewind, name: string, store: ZustandStore<State>): () => void {
  if (!has(store, 'function', 'getState', 'setState')) throw wrongArgument('trackZustand', 'a Zustand store');
  return trackImmer(
    rewind,
    name,
    () => store.getState(),
    (state) => store.setState(state, true),
  );
}

const RESTORE = 'tickback/restore';

type Reducer = (state: unknown, action: { type: string; state?: unknown }) => unknown;

interface ReduxStore {
  getState(): unknown;
  dispatch(action: { type: string; state: unknown }): unknown;
  replaceReducer(reducer: Reducer): void;
}

/** A Redux store enhancer that rewinds the store. Put it last, so that no middleware sees a restore. */
export function reduxEnhancer(rewind: Rewind, name: string): <Create>(createStore: Create) => Create {
  return <Create>(createStore: Create): Create => {
    const create = createStore as (reducer: Reducer, ...rest: unknown[]) => ReduxStore;
    return ((reducer: Reducer, ...rest: unknown[]): ReduxStore => {
      const store = create(restorable(reducer), ...rest);
      trackImmer(rewind, name, store.getState, (state) => store.dispatch({ type: RESTORE, state }));
      return { ...store, replaceReducer: (next) => store.replaceReducer(restorable(next)) };
    }) as Create;
  };
}

function restorable(reducer: Reducer): Reducer {
  return (state, action) => (action.type === RESTORE ? action.state : reducer(state, action));
}
