import { combineReducers, legacy_createStore } from 'redux';
import { persistReducer, persistStore } from 'redux-persist';
import { BehaviorSubject } from 'rxjs';
import { createRewind, type Rewind } from 'tickback';
import { reduxEnhancer, trackZustand } from 'tickback/adapters/immer';
import { trackSubject } from 'tickback/adapters/rxjs';
import { createStore } from 'zustand/vanilla';
import { settle, useLocalStorage } from './stores/local-storage.js';

const saved = useLocalStorage();
const goldIn = (text: unknown) => String(/gold\W+(\d+)/.exec(JSON.stringify(text))?.[1]);
/** It is no Web Storage, as IndexedDB and a server are not. */
const storage = { getItem: () => null, setItem: (_, value) => void saved.push(goldIn(value)), removeItem() {} };

function zustandPersist(name: string, options: object) {
  return (rewind: Rewind) => {
    const vanilla = jest.requireActual(`${name}/vanilla`);
    const { persist } = jest.requireActual(`${name}/middleware`);
    const initial = (set) => ({ gold: 0, earn: () => set(({ gold }) => ({ gold: gold + 1 })) });
    const store = (vanilla.createStore ?? vanilla.default)(persist(initial, { name: 'save', ...options }));
    trackZustand(rewind, 'game', store);
    return { earn: () => store.getState().earn(), gold: () => store.getState().gold };
  };
}

function reduxPersist(isSlice: boolean) {
  return (rewind: Rewind) => {
    const slow = { ...storage, getItem: async () => null, setItem: async (key, value) => storage.setItem(key, value) };
    const earn = (state = { gold: 0 }, { type }) => (type === 'earn' ? { gold: state.gold + 1 } : state);
    const purse = persistReducer({ key: 'save', storage: slow, timeout: 0 }, earn);
    const store = legacy_createStore(isSlice ? combineReducers({ purse }) : purse, reduxEnhancer(rewind, 'game'));
    const persistor = persistStore(store);
    return {
      earn: () => store.dispatch({ type: 'earn' }),
      gold: () => (store.getState().purse ?? store.getState()).gold,
      flush: persistor.flush,
    };
  };
}

const GAMES = {
  "Zustand 5's persist": zustandPersist('zustand', { storage }),
  "Zustand 4.5's persist": zustandPersist('zustand-4.5', { storage }),
  "Zustand 4.0's persist": zustandPersist('zustand-4.0', { getStorage: () => storage }),
  'redux-persist on the root': reduxPersist(false),
  'redux-persist on a slice': reduxPersist(true),
  'a Zustand subscriber'(rewind: Rewind) {
    const store = createStore(() => ({ gold: 0 }));
    store.subscribe(({ gold }) => localStorage.setItem('save', `${gold}`));
    trackZustand(rewind, 'game', store);
    return { earn: () => store.setState(({ gold }) => ({ gold: gold + 1 })), gold: () => store.getState().gold };
  },
  'an RxJS subscriber'(rewind: Rewind) {
    const gold$ = new BehaviorSubject(0);
    gold$.subscribe((gold) => localStorage.setItem('save', `${gold}`));
    trackSubject(rewind, 'game', gold$);
    return { earn: () => gold$.next(gold$.value + 1), gold: () => gold$.value };
  },
};

it.each(Object.entries(GAMES))('%s saves live play, and no seek, replay or why', async (_, setup) => {
  const rewind = createRewind();
  const game = setup(rewind) as ReturnType<ReturnType<typeof reduxPersist>>;
  const tick = rewind.loop(() => void game.earn());
  async function savesOf(action: () => unknown) {
    saved.length = 0;
    await settle(action());
    await game.flush?.();
    return [...new Set(saved)];
  }
  await savesOf(() => {});
  for (const gold of ['1', '2', '3']) expect(await savesOf(tick)).toEqual([gold]);
  expect(await savesOf(() => rewind.why('game', 1))).toEqual([]);
  expect(await savesOf(() => expect(rewind.replay({ to: 2 }).ok).toBe(true))).toEqual([]);
  expect([await savesOf(() => rewind.seek(1)), game.gold()]).toEqual([[], 1]);
  rewind.resume();
  expect(await savesOf(tick)).toEqual(['2']);
});
