import * as mobx from 'mobx';
import { createRewind } from 'tickback';
import { trackMobx } from 'tickback/adapters/mobx';
import { mobxKit } from './stores/kits.js';
import { itMatchesAnUnrewoundRun, itRewindsObservables } from './stores/observable-store.js';
import { useWarnings } from './warnings.js';
import { adapterWith } from './with-version.js';

const { action, computed, isObservable, makeAutoObservable, observable, runInAction } = mobx;
const takeWarnings = useWarnings();

function play(
  state: object,
  update: (frame: number) => unknown,
  ticks: number,
  { track = trackMobx, names = {} } = {},
) {
  const rewind = createRewind({ names });
  track(rewind, 'game', state);
  const tick = rewind.loop((frame: number) => void update(frame));
  for (let frame = 1; frame <= ticks; frame++) tick(frame);
  return rewind;
}

// The production build has other names for its private fields.
describe.each(['mobx-6.3', 'mobx-6.13', 'mobx', 'mobx/dist/mobx.cjs.production.min.js'])('%s', (name) => {
  const [adapter, library] = adapterWith('mobx', { mobx: name });
  library.configure({ isolateGlobalState: true });
  const kit = mobxKit(library, adapter.trackMobx);
  itMatchesAnUnrewoundRun(kit);
  itRewindsObservables(kit, takeWarnings);

  it('makes an instance again from a file, with its annotations', () => {
    class Tower {
      level = 1;
      sprite = { x: 0 };
      range = { radius: 1 };
      slots = [{}];
      note = 'plain';
      history = library.observable.array([], { deep: false });
      heat = library.observable.box(0);

      constructor() {
        const [sprite, range, slots] = ['Ref', 'Struct', 'Shallow'].map(
          (depth) => library[`observable${depth}`] ?? library.observable[depth.toLowerCase()],
        );
        library.makeAutoObservable(this, { sprite, range, slots, note: false }, { autoBind: true });
      }

      get damage() {
        return this.level * 3;
      }

      upgrade() {
        this.level++;
      }
    }
    const setup = (ticks: number) => {
      const towers = library.observable([]);
      const options = { track: adapter.trackMobx, names: { Tower } };
      return { towers, rewind: play(towers, () => towers.push(new Tower()), ticks, options) };
    };
    const { towers, rewind } = setup(0);
    const saver = setup(2).rewind;
    rewind.load(saver.save());
    const [tower] = towers;
    const damages = [];
    library.autorun(() => damages.push(tower.damage));
    const { upgrade, range } = tower;
    upgrade();
    Object.assign(tower, { sprite: {}, range: { radius: 1 }, slots: [{}] });
    tower.history.push({});
    expect([damages, library.isComputedProp(tower, 'damage'), tower.range === range]).toEqual([[3, 6], true, true]);
    const parts = [tower.sprite, tower.slots, tower.slots[0], tower.history[0], tower.heat];
    expect(parts.map((part) => library.isObservable(part))).toEqual([false, true, false, false, true]);
    expect([library.isObservableProp(tower, 'note'), Object.keys(tower)]).toEqual([false, Object.keys(new Tower())]);
    expect(rewind.replay()).toEqual({ ok: true, frames: 2 });
  });
});

it('rewinds a plain root store over decorated classes, and loads them through their constructor', () => {
  class Coin {
    @observable accessor value = 1;
    @computed get worth() {
      return this.value * 10;
    }
    @action grow() {
      this.value++;
    }
  }
  class Root {
    coins = observable<Coin>([]);
  }
  const setup = (ticks: number) => {
    const root = new Root();
    const update = action(() => root.coins.push(new Coin()) && root.coins[0].grow());
    return { root, rewind: play(root, update, ticks, { names: { Coin } }) };
  };
  const [saver, loader] = [setup(3), setup(0)];
  expect(saver.rewind.history.series('game.coins.0.value')).toEqual([undefined, 2, 3, 4]);
  loader.rewind.load(saver.rewind.save());
  for (const { root, rewind } of [saver, loader]) {
    rewind.seek(2);
    expect(root.coins.map(({ worth }) => worth)).toEqual([30, 10]);
    expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
  }
});

it('restores in one action, which the strictest settings allow', () => {
  const state = observable({
    a: 0,
    b: 0,
    get sum() {
      return this.a + this.b;
    },
  });
  const rewind = play(
    state,
    action(() => state.a++ + state.b++),
    3,
  );
  const sums = [];
  mobx.autorun(() => sums.push(state.sum));
  mobx.configure({ enforceActions: 'always', observableRequiresReaction: true, computedRequiresReaction: true });
  rewind.seek(1);
  mobx.configure({ enforceActions: 'observed', observableRequiresReaction: false, computedRequiresReaction: false });
  expect(sums).toEqual([6, 2]);
});

it('follows a plain list of observables behind a ref field', () => {
  const state = makeAutoObservable({ squad: [] as { hp: number }[] }, { squad: mobx.observableRef });
  const recruit = action(() => (state.squad = [...state.squad, observable({ hp: 9 })]).forEach((unit) => unit.hp--));
  const rewind = play(state, recruit, 3);
  rewind.seek(2);
  expect([state.squad.map(({ hp }) => hp), isObservable(state.squad)]).toEqual([[7, 8], false]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 3 });
});

it('warns once if an interceptor refuses a restore', () => {
  const state = observable({ best: 0 });
  const rewind = play(state, (frame) => runInAction(() => (state.best = frame)), 3);
  mobx.intercept(state, 'best', (change) => (change.newValue > state.best ? change : null));
  [1, 2].forEach((frame) => rewind.seek(frame));
  expect(takeWarnings()).toEqual([expect.stringContaining('could not be restored exactly')]);
});
