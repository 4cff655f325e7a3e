import type * as Mobx from 'mobx';
import type * as Valtio from 'valtio/vanilla';
import type * as ValtioUtils from 'valtio/vanilla/utils';
import type * as Vue from 'vue';
import type { Kit } from '../games/observables.js';

export function vueKit(vue: typeof Vue, track: Kit['track']): Kit {
  return {
    track,
    observable: (value) => vue.reactive(value) as typeof value,
    map: () => new Map(),
    set: () => new Set(),
    instance: (value) => value,
    plain: vue.markRaw,
    view(state, render) {
      const computed = vue.computed(() => render(state));
      return () => computed.value;
    },
    subscribe(_, read, effect, atOnce) {
      if (vue.version) return void vue.watch(read, effect, { flush: atOnce ? 'sync' : 'pre' });
      // The reactivity package on its own has no queue.
      const run = () => (runner(), effect());
      const runner = vue.effect(read, { scheduler: () => (atOnce ? run() : Promise.resolve().then(run)) });
    },
  };
}

export function valtioKit(valtio: typeof Valtio, utils: typeof ValtioUtils, track: Kit['track']): Kit {
  return {
    track,
    observable: valtio.proxy,
    map: () => utils.proxyMap(),
    set: () => utils.proxySet(),
    instance: valtio.proxy,
    plain: valtio.ref,
    view: (state, render) => () => render(valtio.snapshot(state) as typeof state),
    subscribe(state, read, effect, atOnce) {
      let last = read();
      valtio.subscribe(state, () => last !== (last = read()) && effect(), atOnce);
    },
  };
}

/** MobX converts plain objects, and no instance of a class. */
class Plain {}

export function mobxKit(mobx: typeof Mobx, track: Kit['track']): Kit {
  mobx.configure({ enforceActions: 'never' });
  return {
    track,
    observable: (value) => mobx.observable(value),
    map: () => mobx.observable.map(),
    set: () => mobx.observable.set(),
    instance: (value) => mobx.makeAutoObservable(value),
    plain: (value) => Object.assign(new Plain(), value),
    view(state, render) {
      let shown;
      mobx.autorun(() => (shown = render(state)));
      return () => shown;
    },
    subscribe(_, read, effect, atOnce) {
      mobx.reaction(read, effect, atOnce ? {} : { scheduler: (run) => Promise.resolve().then(run) });
    },
  };
}
