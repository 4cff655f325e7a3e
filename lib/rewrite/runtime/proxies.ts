// A proxy shows only what its traps answer, and a write through one runs them. So the proxies that rewritten code makes
// are noted, and a scan records the target and the handler in their place. Vue, MobX and valtio need nothing more.
import type { ProxyParts } from '../../base/rewritten.js';
import { link } from './links.js';
import { canHoldEntries, keepEntriesOn, ownTable } from './weak.js';

/** Its #private field makes a load refuse to rebuild it, as no file can make a proxy. */
class ProxyRecord {
  readonly #proxy: object;

  constructor(proxy: object, fields: object) {
    this.#proxy = proxy;
    Object.assign(this, fields);
  }

  get proxy(): object {
    return this.#proxy;
  }
}
// That field never changes, so it is no blind spot.
link(ProxyRecord);

const partsByProxy = new WeakMap<object, ProxyParts>();
/** By target. A restore takes an entry out, so a proxy that a replay makes again is the first again. */
const firstProxies = ownTable('proxy');

/** Spares each scan the look-ups until there is a proxy. */
let hasAny = false;

export function partsOf(proxy: object): ProxyParts | undefined {
  return hasAny ? partsByProxy.get(proxy) : undefined;
}

export function firstProxyOf(target: object): object | undefined {
  return (firstProxies.get(target) as ProxyRecord | undefined)?.proxy;
}

/** Stands in for `Proxy` after `new`. */
export function NotedProxy(target: object, handler: ProxyHandler<object>): object {
  const proxy = new Proxy(target, handler);
  if (typeof target === 'function') return proxy;
  const isFirst = !partsByProxy.has(target) && canHoldEntries(target) && !firstProxies.has(target);
  const record = new ProxyRecord(proxy, isFirst ? { handler } : { target, handler });
  partsByProxy.set(proxy, { target, record, isFirst });
  keepEntriesOn(record, proxy);
  if (isFirst) firstProxies.set(target, record);
  hasAny = true;
  return proxy;
}
