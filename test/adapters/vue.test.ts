import { createRewind } from 'tickback';
import { trackVue } from 'tickback/adapters/vue';
import * as vue from 'vue';
import { vueKit } from './stores/kits.js';
import { itMatchesAnUnrewoundRun, itRewindsObservables } from './stores/observable-store.js';
import { useWarnings } from './warnings.js';
import { adapterWith } from './with-version.js';

const { computed, isRef, reactive, readonly, ref, shallowReactive, shallowRef, toRefs, triggerRef } = vue;
const takeWarnings = useWarnings();

describe.each(['vue-reactivity-3.2', 'vue-reactivity-3.4', 'vue'])('%s', (name) => {
  const [adapter, library] = adapterWith('vue', { vue: name });
  const kit = vueKit(library, adapter.trackVue);
  itMatchesAnUnrewoundRun(kit);
  itRewindsObservables(kit, takeWarnings);
});

function play(state: object, update: (frame: number) => unknown, ticks: number) {
  const rewind = createRewind();
  trackVue(rewind, 'game', state);
  const tick = rewind.loop((frame: number) => void update(frame));
  for (let frame = 1; frame <= ticks; frame++) tick(frame);
  return rewind;
}

it('writes into a ref that a reactive object holds, and puts back one that was replaced', () => {
  const [gold, other] = [ref(0), ref(50)];
  const state = reactive({ gold, doubled: computed(() => gold.value * 2) });
  const rewind = play(state, (frame) => (frame === 3 ? (state.gold = other as never) : state.gold++), 4);
  expect(rewind.history.series('game.gold')).toEqual([0, 1, 2, 50, 51]);
  expect(rewind.why('game.gold', 2).stack).toMatch(/^.*vue\.test/);
  rewind.seek(1);
  state.gold++;
  expect([gold.value, state.doubled, other.value]).toEqual([2, 4, 51]);
});

it('tracks a lone ref, and the refs that a composable returns', () => {
  const [score, position] = [ref(0), reactive({ x: 0 })];
  const lone = play(score, () => score.value++, 3);
  const several = play({ ...toRefs(position), score }, () => position.x++, 3);
  [several, lone].forEach((rewind) => rewind.seek(1));
  expect([score.value, position.x, lone.history.get('game'), several.history.get('game.x')]).toEqual([1, 1, 3, 3]);
});

it('tells the views of a shallow ref whose object was restored in place', () => {
  const board = shallowRef({ moves: 0 });
  const moves = computed(() => board.value.moves);
  const rewind = play({ board }, () => (board.value.moves++, triggerRef(board)), 3);
  expect(moves.value).toBe(3);
  rewind.seek(1);
  expect(moves.value).toBe(1);
});

it('shows a synchronous watcher no half-restored state', () => {
  const state = reactive({ selected: 0, names: ['a'] });
  const rewind = play(state, (frame) => (state.names.push(`b${frame}`), state.selected++), 3);
  const seen = [];
  vue.watchSyncEffect(() => seen.push(state.names[state.selected]));
  [0, 2].forEach((frame) => rewind.seek(frame));
  expect(seen).toEqual(['b3', 'a', 'b2']);
});

it('restores through the proxy an object that another root holds raw', () => {
  const hero = { hp: 9 };
  const state = reactive({ hero });
  const hp = computed(() => state.hero.hp);
  const rewind = createRewind();
  rewind.track('party', [hero]);
  trackVue(rewind, 'game', state);
  rewind.loop(() => state.hero.hp--)();
  expect(hp.value).toBe(8);
  rewind.seek(0);
  expect(hp.value).toBe(9);
});

it('makes refs, shallow objects and read-only views again from a file', () => {
  const setup = (ticks: number) => {
    const state = reactive({ units: [] });
    const spawn = () => {
      const stats = reactive({ hp: 5 });
      const holes = [1, , 3];
      state.units.push({
        stats,
        view: readonly(stats),
        gold: ref(1),
        path: shallowRef([{ x: 1 }]),
        holes,
        flat: shallowReactive({ at: {} }),
      });
    };
    return { state, rewind: play(state, spawn, ticks) };
  };
  const { state, rewind } = setup(0);
  rewind.load(setup(2).rewind.save());
  const unit = state.units[1];
  unit.stats.hp++;
  expect([unit.view.hp, vue.isReadonly(unit.view), isRef(vue.toRaw(unit).gold), unit.gold]).toEqual([6, true, true, 1]);
  expect([unit.path, unit.flat, unit.flat.at].map(vue.isReactive)).toEqual([false, true, false]);
  expect([unit.path, 1 in unit.holes]).toEqual([[{ x: 1 }], false]);
  expect(rewind.replay()).toEqual({ ok: true, frames: 2 });
});

it('refuses the state of another copy of Vue, and warns of an untested version', () => {
  const [adapter, other] = adapterWith('vue', { vue: 'vue-reactivity-3.4' });
  for (const state of [other.reactive({}), other.ref(0)])
    expect(() => trackVue(createRewind(), 'game', state)).toThrow(`made by the Vue that "import 'vue'" gives`);
  other.version = '3.6.0';
  adapter.trackVue(createRewind(), 'game', other.ref(0));
  expect(takeWarnings()).toEqual([expect.stringContaining('Vue 3.2 to 3.5')]);
});
