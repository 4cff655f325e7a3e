import type { Rewind } from 'tickback';
import * as valtio from 'valtio/vanilla';
import * as utils from 'valtio/vanilla/utils';
import type { RootOptions } from './shared/options.js';
import { passes } from './shared/probe.js';
import { VALTIO_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording } from './shared/versions.js';
import { CONTAINERS, type Contents, emptyOf, type Form, formOf } from './stores/containers.js';
import type { Library, ObservableType } from './stores/library.js';
import { RESTORABLE, restoresSample } from './stores/probe.js';
import { trackObservables } from './stores/track-observables.js';

type InternalStates = () => { proxyStateMap: WeakMap<object, readonly [target: object, ...rest: unknown[]]> };

function typeFor(form: Form, create: ObservableType['create']): ObservableType {
  const container = CONTAINERS[form];
  // A target is quicker to read than its proxy. The methods of a Map and a Set need the proxy.
  const read = (proxy: object): Contents => container.read((form === 'object' && targetOf(proxy)) || proxy);
  return { ...container, read, name: `proxy ${form}`, create, targetOf };
}

/** From valtio 2 on, a proxy's target is the very object that the game gave it. Before that it is a copy. */
function targetOf(proxy: object): object | undefined {
  const getStates = Reflect.get(valtio, 'unstable_getInternalStates') as InternalStates | undefined;
  return getStates?.().proxyStateMap.get(proxy)?.[0];
}

const TYPES = [
  typeFor('object', ({ prototype }) => valtio.proxy(emptyOf('object', prototype))),
  typeFor('array', () => valtio.proxy([])),
  typeFor('map', () => utils.proxyMap()),
  typeFor('set', () => utils.proxySet()),
];

const VALTIO: Library = {
  adapter: 'trackValtio',
  expected: `a proxy, or a plain object of proxies, made by the valtio that "import 'valtio'" gives`,
  types: TYPES,
  defaultTypes: TYPES,
  typeOf(value) {
    if (valtio.getVersion(value) === undefined) return undefined;
    const form = formOf(value) ?? 'object';
    return TYPES.find((type) => type.form === form);
  },
  isDerived: () => false,
  keepPlain: (value) => valtio.ref(value),
  untracked: (read) => read(),
  batch: (write) => write(),
  listen(proxy, _, heard): () => void {
    function listener(): void {
      heard(listener);
    }
    return valtio.subscribe(proxy, listener, true);
  },
};

function probe(): boolean {
  const collections = { map: utils.proxyMap<string, number>(), set: utils.proxySet<number>() };
  const sample = valtio.proxy({ inner: { count: 0 }, list: [0], ...collections });
  return restoresSample(VALTIO, sample, () => valtio.snapshot(sample).inner.count);
}

/**
 * Rewinds a valtio proxy, or a plain object of them. A restore writes through the proxies, so snapshots, subscribers and
 * components follow. Returns a function that untracks it.
 */
export function trackValtio(rewind: Rewind, name: string, state: object, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  const missing = !('getVersion' in valtio && 'proxyMap' in utils) && 'getVersion() and proxyMap()';
  checkVersion(rewind, VALTIO_VERSIONS, { missing: missing || (!passes(VALTIO, probe) && RESTORABLE) });
  return trackObservables(rewind, name, state, VALTIO, options);
}
