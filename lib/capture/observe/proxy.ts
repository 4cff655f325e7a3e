import { rewrittenCode } from '../../base/rewritten.js';
import { shared } from '../../base/shared.js';
import { Kind } from '../../store/format.js';
import { canProxy, classOf, kindOf } from '../classify/class-info.js';
import type { Policy } from '../classify/policy.js';
import { isIndex } from '../classify/properties.js';
import { arrayMethod, collectionMethod, type ProxyContext } from './proxy-methods.js';
import { type Entry, notify, type Watched, type Watcher, WATCHERS } from './watch.js';

/** An object has one proxy, whichever roots, rewinds and copies of tickback reach it. */
const registry = shared('proxies', {
  /** By target. */
  handlers: new WeakMap<object, Handler>(),
  hasProxies: false,
  /** The handler whose proxy was last asked whether it is extensible. */
  answered: undefined as Handler | undefined,
});
const { handlers } = registry;

class Handler implements ProxyHandler<object>, Watched, ProxyContext {
  [WATCHERS]: Watcher | undefined = undefined;
  /** Made when the game first reads the object: a rewind may watch it long before. */
  proxy: object | undefined = undefined;

  constructor(
    readonly target: object,
    private readonly kind: Kind,
    private readonly policy: Policy,
  ) {}

  get(target: object, key: PropertyKey, receiver: unknown): unknown {
    const isCollection = this.kind === Kind.Map || this.kind === Kind.Set;
    const value: unknown = Reflect.get(target, key, isCollection ? target : receiver);
    if (typeof value !== 'object') {
      if (typeof value !== 'function' || this.kind === Kind.Object || Object.hasOwn(target, key)) return value;
      return (isCollection ? collectionMethod : arrayMethod)(key, value as Entry, handlerOf);
    }
    if (value === null || this.policy.ignores?.(target, key)) return value;
    const own = Object.getOwnPropertyDescriptor(target, key);
    // The language makes a proxy give a frozen property's very value. The rewind scans those instead.
    const isExempt = own ? own.writable === false && !own.configurable : key === '__proto__';
    return isExempt ? value : this.wrap(value);
  }

  set(target: object, key: PropertyKey, value: unknown, receiver: unknown): boolean {
    if (receiver !== this.proxy) return Reflect.set(target, key, value, receiver);
    const own = Object.getOwnPropertyDescriptor(target, key);
    if (own?.writable) (target as Record<PropertyKey, unknown>)[key] = rawOf(value);
    // A setter runs on the proxy.
    else if (own || key in target) {
      if (!Reflect.set(target, key, value, receiver)) return false;
    } else {
      const isAdded = Reflect.set(target, key, rawOf(value));
      this.reshaped(key, Handler.prototype.set);
      return isAdded;
    }
    this.written(false, Handler.prototype.set);
    return true;
  }

  defineProperty(target: object, key: PropertyKey, descriptor: PropertyDescriptor): boolean {
    const stored =
      descriptor.writable && 'value' in descriptor ? { ...descriptor, value: rawOf(descriptor.value) } : descriptor;
    // An index that becomes a getter changes an array's layout, as a named key does.
    const changed = 'value' in descriptor ? key : '';
    const isDone = Reflect.defineProperty(target, key, stored);
    this.reshaped(changed, Handler.prototype.defineProperty);
    return isDone;
  }

  deleteProperty(target: object, key: PropertyKey): boolean {
    const isDone = Reflect.deleteProperty(target, key);
    this.reshaped(key, Handler.prototype.deleteProperty);
    return isDone;
  }

  setPrototypeOf(target: object, prototype: object | null): boolean {
    const isDone = Reflect.setPrototypeOf(target, prototype);
    this.reshaped('', Handler.prototype.setPrototypeOf);
    return isDone;
  }

  isExtensible(target: object): boolean {
    answer(this);
    return Reflect.isExtensible(target);
  }

  preventExtensions(target: object): boolean {
    const isDone = Reflect.preventExtensions(target);
    this.reshaped('', Handler.prototype.preventExtensions);
    return isDone;
  }

  wrap(value: unknown): unknown {
    return typeof value === 'object' && value !== null ? proxyFor(value, this.policy) : value;
  }

  unwrap(value: unknown): unknown {
    return rawOf(value);
  }

  proxyOrSelf(value: unknown): unknown {
    return proxyOf(value) ?? value;
  }

  written(reshaped: boolean, entry: Entry): void {
    notify(this[WATCHERS], reshaped, entry);
  }

  /** It returns nothing, so that no trap ends in a call to it: Safari would drop that trap from the stack that `why` cuts. */
  private reshaped(key: PropertyKey, entry: Entry): void {
    this.written(this.kind !== Kind.Array || !isIndex(key), entry);
  }
}

/** Where the stack of an assignment through a proxy is cut. */
export const PROXY_SET: Entry = Handler.prototype.set;

function answer(handler: Handler | undefined): Handler | undefined {
  const previous = registry.answered;
  registry.answered = handler;
  return previous;
}

/**
 * The handler of one of these proxies, found by calling its harmless `isExtensible` trap. A WeakMap would do, but its table grows with
 * every proxy made between two full collections, which took as much memory again as a small history.
 */
function handlerOf(value: unknown): Handler | undefined {
  try {
    Object.isExtensible(value);
  } catch {
    // Another library's proxy, revoked.
  }
  const handler = answer(undefined);
  return handler?.proxy === value ? handler : undefined;
}

function handlerFor(object: object, policy: Policy, isRoot: boolean): Handler | undefined {
  let handler = handlers.get(object) ?? handlerOf(object);
  // What lies behind a proxy of rewritten code is scanned.
  if (handler || rewrittenCode()?.partsOf(object)) return handler;
  const info = classOf(object);
  const kind = kindOf(object, info);
  if (!canProxy(kind, info) || (!isRoot && (policy.for(object).mode !== policy.mode || policy.opaque?.(object))))
    return undefined;
  handlers.set(object, (handler = new Handler(object, kind!, policy)));
  return handler;
}

/** The object itself where a proxy would break it. The rewind scans such an object, and all that it reaches. */
export function proxyFor(object: object, policy: Policy, isRoot = false): object {
  const handler = handlerFor(object, policy, isRoot);
  if (!handler) return object;
  if (!handler.proxy) {
    handler.proxy = new Proxy(handler.target, handler);
    registry.hasProxies = true;
  }
  return handler.proxy;
}

/** What to watch, for an object that `canProxy`. */
export function watchedFor(object: object, policy: Policy): Watched | undefined {
  return handlerFor(object, policy, true);
}

export function hasProxies(): boolean {
  return registry.hasProxies;
}

export function watchedOf(object: object): Watched | undefined {
  return registry.hasProxies ? handlers.get(rawOf(object)) : undefined;
}

export function rawOf<T>(value: T): T {
  if (!registry.hasProxies || typeof value !== 'object') return value;
  return (handlerOf(value)?.target as T | undefined) ?? value;
}

export function proxyOf(object: unknown): object | undefined {
  return handlers.get(object as object)?.proxy;
}

/** Tells the rewinds that watch an object of a write that did not go through its proxy. */
export function reportWrite(object: object, reshaped: boolean): void {
  notify(watchedOf(object)?.[WATCHERS], reshaped, reportWrite);
}
