import { createRewind } from 'tickback';
import { trackValtio } from 'tickback/adapters/valtio';
import { proxy, snapshot, subscribe } from 'valtio/vanilla';
import { proxyMap } from 'valtio/vanilla/utils';
import { valtioKit } from './stores/kits.js';
import { itMatchesAnUnrewoundRun, itRewindsObservables } from './stores/observable-store.js';
import { useWarnings } from './warnings.js';
import { adapterWith } from './with-version.js';

const takeWarnings = useWarnings();

describe.each(['valtio-1', 'valtio-2.0', 'valtio'])('%s', (name) => {
  const packages = { 'valtio/vanilla': `${name}/vanilla`, 'valtio/vanilla/utils': `${name}/vanilla/utils` };
  const [adapter, library, utils] = adapterWith('valtio', packages);
  const kit = valtioKit(library, utils, adapter.trackValtio);
  itMatchesAnUnrewoundRun(kit);
  itRewindsObservables(kit, takeWarnings);
});

function play(state: object, update: () => unknown) {
  const rewind = createRewind();
  trackValtio(rewind, 'game', state);
  const tick = rewind.loop(() => void update());
  [1, 2, 3].forEach(() => tick());
  return rewind;
}

it('keeps the snapshot of a part that a seek leaves as it is, and a getter as a getter', () => {
  const state = proxy({
    level: { width: 9 },
    gold: 0,
    get doubled() {
      return this.gold * 2;
    },
  });
  const rewind = play(state, () => state.gold++);
  const { level } = snapshot(state);
  rewind.seek(1);
  expect([snapshot(state).level === level, snapshot(state).doubled]).toEqual([true, 2]);
});

it('restores a Map whose keys are proxies', () => {
  const state = proxy({ units: [{ hp: 9 }], threat: proxyMap<object, number>() });
  const rewind = play(state, () => {
    state.units.unshift({ hp: 1 });
    state.threat.set(state.units[1], state.units.length);
  });
  rewind.seek(2);
  expect(state.units.map((unit) => state.threat.get(unit))).toEqual([undefined, 3, 2]);
});

it('finishes a restore in which a subscriber throws, and reports it', () => {
  const state = proxy({ a: 0, b: 0, inner: { c: 0 } });
  const rewind = play(state, () => state.a++ + state.b++ + state.inner.c++);
  subscribe(state, () => state.a === state.b || JSON.parse('torn'), true);
  expect(() => rewind.seek(1)).toThrow('torn');
  expect(snapshot(state)).toEqual({ a: 1, b: 1, inner: { c: 1 } });
});
