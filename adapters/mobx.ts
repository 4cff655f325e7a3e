import * as mobx from 'mobx';
import type { Rewind } from 'tickback';
import { MOBX } from './mobx/library.js';
import type { RootOptions } from './shared/options.js';
import { passes } from './shared/probe.js';
import { MOBX_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';
import { RESTORABLE, restoresSample } from './stores/probe.js';
import { trackObservables } from './stores/track-observables.js';

/**
 * Rewinds a MobX observable, or an object that holds some. A restore is one action, so computed values, reactions and
 * components follow. Returns a function that untracks it.
 */
export function trackMobx(rewind: Rewind, name: string, state: object, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  const missing = 'defineProperty' in mobx ? !passes(MOBX, probe) && RESTORABLE : 'defineProperty()';
  checkVersion(rewind, MOBX_VERSIONS, { missing });
  // MobX tells only the version of its global state, which is 6 in MobX 6 and 7 in MobX 7.
  const version = String(mobx._getGlobalState().version);
  checkVersion(rewind, MOBX_VERSIONS, {
    untested: !['6', '7'].includes(version) && `has global state of version ${version}`,
  });
  return trackObservables(rewind, name, state, MOBX, options);
}

function probe(): boolean {
  const collections = { map: new Map<string, number>(), set: new Set<number>() };
  const sample = mobx.observable({ inner: { count: 0 }, list: [0], ...collections });
  const count = mobx.computed(() => sample.inner.count, { keepAlive: true });
  return restoresSample(MOBX, sample, () => mobx.runInAction(() => count.get()));
}
