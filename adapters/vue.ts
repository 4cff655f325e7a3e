import type { Rewind } from 'tickback';
import * as vue from 'vue';
import type { RootOptions } from './shared/options.js';
import { VUE_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';
import { trackObservables } from './stores/track-observables.js';
import { VUE } from './vue/library.js';

/**
 * Rewinds a `reactive` object, a ref, or a plain object of those. A restore writes through Vue, so computed values,
 * watchers and components follow. Paths leave out `.value`. Returns a function that untracks it.
 */
export function trackVue(rewind: Rewind, name: string, state: object, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  checkVersion(rewind, VUE_VERSIONS, { version: vue.version, missing: !('effect' in vue) && 'effect()' });
  return trackObservables(rewind, name, state, VUE, options);
}
