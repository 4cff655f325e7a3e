import * as mobx from 'mobx';
import type { Rewind } from 'tickback';
import { MOBX } from './mobx/library.js';
import type { RootOptions } from './shared/options.js';
import { checkVersion, isRecording } from './shared/versions.js';
import { trackObservables } from './stores/track-observables.js';

const VERSIONS = { adapter: 'trackMobx', engine: 'MobX', oldest: '6.3', newest: '7' };

/**
 * Rewinds a MobX observable, or an object that holds some. A restore is one action, so computed values, reactions and
 * components follow. Returns a function that untracks it.
 */
export function trackMobx(rewind: Rewind, name: string, state: object, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  checkVersion(rewind, VERSIONS, { missing: !('defineProperty' in mobx) && 'defineProperty()' });
  return trackObservables(rewind, name, state, MOBX, options);
}
