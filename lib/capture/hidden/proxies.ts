// The proxies that rewritten code has made. `rewrite/runtime/proxies.ts` says why they are not read through their traps.
import { isObject } from '../../base/check.js';
import { rewrittenCode } from '../../base/rewritten.js';
import { Variable } from './variable.js';

const standIns = new WeakMap<object, object>();
const proxiesByStandIn = new WeakMap<object, object>();

/**
 * What is recorded in place of such a proxy. A target's first proxy is a constant that holds the target, so paths look
 * through it. Any other shows its `target` and its `handler`.
 */
export function standInFor(value: object): object | undefined {
  const parts = rewrittenCode()?.partsOf(value);
  if (!parts) return undefined;
  if (!standIns.has(value)) {
    const standIn = parts.isFirst ? new Variable(() => parts.target) : parts.record;
    standIns.set(value, standIn);
    proxiesByStandIn.set(standIn, value);
  }
  return standIns.get(value);
}

export function proxyBehind(standIn: unknown): object | undefined {
  return proxiesByStandIn.get(standIn as object);
}

/** The object that a path reaches through this value. */
export function throughProxy<T>(value: T): T {
  const parts = isObject(value) ? rewrittenCode()?.partsOf(value) : undefined;
  return parts ? ((parts.isFirst ? parts.target : parts.record) as T) : value;
}
