import fc from 'fast-check';
import { applyPatches, enableMapSet, enablePatches, freeze, produce } from 'immer';
import { applyMiddleware, compose, legacy_createStore } from 'redux';
import { createRewind, readRecording, type Rewind } from 'tickback';
import { reduxEnhancer, toPatches, trackImmer, trackZustand } from 'tickback/adapters/immer';
import { createStore } from 'zustand/vanilla';
import { expectRefusal } from '../base/refusals.js';
import { itRewindsExactly, itRewindsOneRun } from './rewinds-exactly.js';
import { start } from './scenario.js';
import { useWarnings } from './warnings.js';

enableMapSet();
enablePatches();

const initial = () =>
  freeze({ ticks: 0, level: { tiles: [1, 2, 3] }, units: [{ x: 0 }], bag: new Map(), seen: new Set() }, true);

function step(draft) {
  const ticks = ++draft.ticks;
  draft.units[ticks % draft.units.length].x += 0.1;
  if (ticks % 4 === 0) draft.units.push({ x: ticks });
  if (ticks % 9 === 0) draft.units.shift();
  if (ticks % 6 === 0) draft.bag.set(`key ${ticks % 18}`, { ticks });
  if (ticks % 10 === 0 && !draft.seen.delete(ticks % 30)) draft.seen.add(ticks % 30);
}

/** `change` is how code outside the update would write to the store. */
function gameOn(look, change, advance = produce(step)) {
  return { look, change, update: () => change(advance) };
}

const STORES = {
  immer(rewind: Rewind, immer = { produce }) {
    let state = initial();
    trackImmer(
      rewind,
      'game',
      () => state,
      (restored) => (state = restored),
    );
    return gameOn(
      () => state,
      (recipe) => (state = recipe(state)),
      immer.produce(step),
    );
  },
  zustand(rewind: Rewind, create = createStore) {
    const store = create(initial);
    trackZustand(rewind, 'game', store);
    return gameOn(store.getState, (recipe) => store.setState(recipe, true));
  },
  redux(rewind: Rewind, create = legacy_createStore) {
    const reducer = (state, { recipe }) => recipe?.(state) ?? state;
    const store = create(reducer, initial(), reduxEnhancer(rewind, 'game'));
    return gameOn(store.getState, (recipe) => store.dispatch({ type: 'change', recipe }));
  },
};

function olderImmer(name: string) {
  const immer = jest.requireActual(name);
  immer.enableMapSet();
  return (rewind: Rewind) => STORES.immer(rewind, immer);
}

const OLDER_STORES = {
  'immer 9': olderImmer('immer-9'),
  'immer 10': olderImmer('immer-10'),
  'zustand 4.0': (rewind) => STORES.zustand(rewind, jest.requireActual('zustand-4.0/vanilla').default),
  'zustand 4.5': (rewind) => STORES.zustand(rewind, jest.requireActual('zustand-4.5/vanilla').createStore),
  'redux 4.0': (rewind) => STORES.redux(rewind, jest.requireActual('redux-4.0').createStore),
  'redux 4.2': (rewind) => STORES.redux(rewind, jest.requireActual('redux-4.2').createStore),
};

useWarnings();

describe.each(Object.entries(OLDER_STORES))('%s', (_, setup) => itRewindsOneRun(setup));

describe.each(Object.entries(STORES))('%s', (_, setup) => {
  itRewindsExactly(setup);

  it('is handed the very state of the frame', () => {
    const { rewind, game, run } = start(setup);
    const states = run(30);
    rewind.seek(12);
    expect(game.look()).toBe(states[11]);
  });

  it('replays a change that came between two ticks', () => {
    const { rewind, game, run } = start(setup);
    run(10);
    game.change(produce((draft) => void draft.units.push({ x: -1 })));
    const states = run(10);
    const before = structuredClone(states);
    expect(rewind.replay()).toEqual({ ok: true, frames: 20 });
    expect(structuredClone(states)).toEqual(before);
  });
});

it('does not look into a subtree whose reference is unchanged', () => {
  let looks = 0;
  const spy = { get: (target, key) => (looks++, target[key]), ownKeys: (target) => (looks++, Reflect.ownKeys(target)) };
  let state = { ticks: 0, level: new Proxy({ width: 3 }, spy) };
  const rewind = createRewind();
  trackImmer(
    rewind,
    'game',
    () => state,
    (restored) => (state = restored),
  );
  const tick = rewind.loop(() => (state = { ...state, ticks: state.ticks + 1 }));
  tick();
  expect(looks).toBeGreaterThan(0);
  looks = 0;
  for (let count = 0; count < 50; count++) tick();
  expect(looks).toBe(0);
});

it('tells a Redux subscriber of a restore, but no middleware, and survives replaceReducer', () => {
  const rewind = createRewind();
  const seen = [];
  const logger = () => (next) => (action) => (seen.push(action.type), next(action));
  const counter = (step) => (count, action) => (action.type === 'add' ? count + step : count);
  const store = legacy_createStore(counter(1), 0, compose(applyMiddleware(logger), reduxEnhancer(rewind, 'count')));
  const tick = rewind.loop(() => store.dispatch({ type: 'add' }));
  tick();
  store.replaceReducer(counter(10));
  store.subscribe(() => seen.push(store.getState()));
  tick();
  rewind.seek(1);
  expect(seen).toEqual(['add', 'add', 11, 1]);
});

it("drops a Zustand key that was added later, and keeps the store's actions", () => {
  const store = createStore((set) => ({ win: () => set({ trophy: true }) }));
  const rewind = createRewind();
  trackZustand(rewind, 'game', store);
  rewind.loop(() => store.getState().win())();
  rewind.seek(0);
  expect(store.getState()).toEqual({ win: expect.any(Function) });
  expect(toPatches(rewind.history, 'game')).toEqual([{ op: 'add', path: ['trophy'], value: true }]);
  expect(() => trackZustand(rewind, 'other', {} as never)).toThrow('Pass a Zustand store');
});

it('leaves an ignored key of the state as it is, and still replays', () => {
  const store = createStore(() => ({ gold: 0, volume: 0 }));
  const rewind = createRewind();
  trackZustand(rewind, 'game', store, { ignore: ['volume'] });
  const tick = rewind.loop(
    (earns) => earns && store.setState(({ gold, volume }) => ({ gold: gold + 1, volume: volume + 1 })),
  );
  [true, false, true, true].forEach((earns) => tick(earns));
  rewind.seek(1);
  expect([store.getState(), rewind.history.get('game', 1)]).toEqual([{ gold: 1, volume: 3 }, { gold: 1 }]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 4 });
  expect(() => trackZustand(rewind, 'other', store, { copy: true } as never)).toThrow('trackZustand has no option');
});

describe('toPatches', () => {
  it('leads from any frame to any other, from a file too', () => {
    const { rewind, game, run } = start(STORES.immer);
    const states = [game.look(), ...run(60)];
    const file = readRecording(rewind.save());
    fc.assert(
      fc.property(fc.nat(60), fc.nat(60), fc.constantFrom(rewind.history, file), (from, to, history) => {
        expect(applyPatches(states[from], toPatches(history, 'game', { from, to }))).toEqual(states[to]);
      }),
      { seed: 1 },
    );
    expect(toPatches(file, 'game', { from: 0, to: 1 })).toEqual([
      { op: 'replace', path: ['ticks'], value: 1 },
      { op: 'replace', path: ['units', 0, 'x'], value: 0.1 },
    ]);
  });

  it('leads from any value to any other', () => {
    const key = fc.constantFrom('a', 'b', '0');
    const value = fc.anything({ key, maxDepth: 3, withMap: true, withSet: true, withDate: true, withTypedArray: true });
    fc.assert(
      fc.property(value, value, (before, after) => {
        const rewind = createRewind();
        let state = { value: before };
        trackImmer(
          rewind,
          'game',
          () => state,
          () => undefined,
        );
        rewind.loop(() => (state = { value: after }))();
        expect(applyPatches({ value: before }, toPatches(rewind.history, 'game'))).toEqual({ value: after });
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

it('toPatches refuses a rewind in place of its history', () => {
  expectRefusal(() => toPatches(createRewind() as never, 'game'), 'BAD_ARGUMENT', 'Pass rewind.history');
});
