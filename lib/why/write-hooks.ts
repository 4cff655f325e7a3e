import { markAsFieldHook } from '../capture/observe/field-hooks.js';
import { PROXY_SET, proxyOf, rawOf } from '../capture/observe/proxy.js';
import { addWatcher, type Entry, removeWatcher, type Watched, type Watcher } from '../capture/observe/watch.js';
import { Kind } from '../store/format.js';
import { noteLookup } from './stack.js';

/** Runs a write that has been caught. `entry` is the function that the game called. With no result, it is never a tail call. */
export type Around = (entry: Entry, write: () => void) => void;

const MUTATORS = new Map<Kind | undefined, readonly string[]>([
  [Kind.Array, ['push', 'pop', 'shift', 'unshift', 'splice', 'sort', 'reverse', 'fill', 'copyWithin']],
  [Kind.Map, ['set', 'delete', 'clear']],
  [Kind.Set, ['add', 'delete', 'clear']],
  [Kind.Date, Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith('set'))],
]);

/** The ways to catch a write to a live object that leave it the same object. */
export class WriteHooks {
  private readonly undo: (() => void)[] = [];

  clear(): void {
    while (this.undo.length > 0) this.undo.pop()!();
  }

  /** Takes on a hook that was set by other means. */
  add(remove: (() => void) | undefined): void {
    if (remove) this.undo.push(remove);
  }

  /** A Tracked or a proxy tells of a write once it is made. */
  watch(watched: Watched, written: (entry: Entry) => void): void {
    const watcher: Watcher = { next: undefined, written: (_, entry): void => written(entry) };
    addWatcher(watched, watcher);
    this.undo.push(() => removeWatcher(watched, watcher));
  }

  methods(owner: object, kind: Kind | undefined, around: Around): void {
    for (const name of MUTATORS.get(kind) ?? []) {
      if (Object.hasOwn(owner, name)) continue;
      function method(...args: unknown[]): unknown {
        let result: unknown;
        around(method, () => (result = (owner as Record<string, (...args: unknown[]) => unknown>)[name](...args)));
        return result;
      }
      function get(): Entry {
        noteLookup(method, get);
        return method;
      }
      if (Reflect.defineProperty(owner, name, { get, configurable: true }))
        this.undo.push(() => Reflect.deleteProperty(owner, name));
    }
  }

  /** A proxy's methods report their own writes. This notes where the game looks them up. */
  proxyLookups(handler: ProxyHandler<object>, kind: Kind | undefined): void {
    const [names, inherited] = [MUTATORS.get(kind), handler.get!];
    if (!names) return;
    handler.get = function get(target, key, receiver): unknown {
      const value: unknown = inherited.call(this, target, key, receiver);
      if (typeof value === 'function' && names.includes(key as string)) noteLookup(value as Entry, get);
      return value;
    };
    this.undo.push(() => delete handler.get);
  }

  property(owner: object, key: string | symbol, around: Around): void {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    if (!descriptor) return this.newKey(owner, key, around);
    if (!descriptor.writable || !descriptor.configurable) return;
    const isSet = (): boolean => Object.getOwnPropertyDescriptor(owner, key)?.set === set;
    function set(this: object, value: unknown): void {
      // An object that was spawned in this tick may have got its proxy after the hook was set.
      const isProxy = this === proxyOf(owner);
      around(isProxy ? PROXY_SET : set, () => {
        const stored = isProxy ? rawOf(value) : value;
        // Sealing has fixed the hook in place.
        if (isSet()) descriptor!.value = stored;
        else Reflect.set(owner, key, stored, rawOf(this));
      });
    }
    const get = (): unknown => descriptor.value;
    markAsFieldHook(get);
    Object.defineProperty(owner, key, { get, set });
    this.undo.push(() => isSet() && Reflect.defineProperty(owner, key, descriptor));
  }

  /** Assigning a key that an object lacks asks its prototype first. */
  private newKey(owner: object, key: string | symbol, around: Around): void {
    const prototype = Object.getPrototypeOf(owner) as object | null;
    if (inheritsAccessor(owner, key)) return;
    function set(target: object, written: PropertyKey, value: unknown, receiver: unknown): boolean {
      if (written !== key) return Reflect.set(target, written, value, receiver);
      let isSet = false;
      around(proxyOf(owner) ? PROXY_SET : set, () => (isSet = Reflect.set(owner, key, value, receiver)));
      return isSet;
    }
    const decoy = new Proxy(Object.create(prototype) as object, { set });
    if (Reflect.setPrototypeOf(owner, decoy))
      this.undo.push(() => Object.getPrototypeOf(owner) === decoy && Reflect.setPrototypeOf(owner, prototype));
  }
}

/** Such as a Map's `size` or a `@tracked` field, where an assignment makes no key. */
function inheritsAccessor(owner: object, key: string | symbol): boolean {
  let holder: object | null = owner;
  while (holder && !Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder) as object | null;
  return holder !== null && !('value' in Object.getOwnPropertyDescriptor(holder, key)!);
}
