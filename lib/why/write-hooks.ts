import { markAsFieldHook } from '../capture/observe/field-hooks.js';
import { PROXY_SET, proxyOf, rawOf } from '../capture/observe/proxy.js';
import { addWatcher, type Entry, removeWatcher, type Watched, type Watcher } from '../capture/observe/watch.js';
import { Kind } from '../store/format.js';
import { noteLookup } from './stack.js';

/** Runs a write that has been caught. `entry` is the function that the game called. With no result, it is never a tail call. */
export type Around = (entry: Entry, write: () => void) => void;

type AroundMethod = (entry: Entry, write: () => void, name: string, args: readonly unknown[]) => void;
type AroundKey = (entry: Entry, write: () => void, key: string | symbol) => void;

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

  methods(owner: object, kind: Kind | undefined, around: AroundMethod): void {
    for (const name of MUTATORS.get(kind) ?? []) {
      if (Object.hasOwn(owner, name)) continue;
      function method(this: unknown, ...args: unknown[]): unknown {
        const inherited = Reflect.get(Object.getPrototypeOf(owner) as object, name, this) as Entry;
        let result: unknown;
        around(method, () => (result = Reflect.apply(inherited, this, args)), name, args);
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

  /** Returns whether a field that the object has was hooked. `onNaN` hears of each read that gives NaN. */
  property(owner: object, key: string | symbol, around: Around, onNaN?: () => void): boolean {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    if (!descriptor) this.newKeys(owner, (entry, write) => around(entry, write), key);
    if (!descriptor?.writable || !descriptor.configurable) return false;
    const isSet = (): boolean => Object.getOwnPropertyDescriptor(owner, key)?.set === set;
    function set(this: object, value: unknown): void {
      // An object that inherits from this one gets a field of its own.
      if (!Object.hasOwn(this, key)) return void Reflect.set({}, key, value, this);
      // An object that was spawned in this tick may have got its proxy after the hook was set.
      const isProxy = this === proxyOf(owner);
      around(isProxy ? PROXY_SET : set, () => {
        const stored = isProxy ? rawOf(value) : value;
        // Sealing has fixed the hook in place.
        if (isSet()) descriptor!.value = stored;
        else Reflect.set(owner, key, stored, rawOf(this));
      });
    }
    function get(): unknown {
      if (onNaN && Number.isNaN(descriptor!.value)) onNaN();
      return descriptor!.value;
    }
    markAsFieldHook(get);
    Object.defineProperty(owner, key, { get, set });
    this.undo.push(() => isSet() && Reflect.defineProperty(owner, key, descriptor));
    return true;
  }

  /** Assigning a key that an object lacks asks its prototype first. With `only`, the other keys are passed over. */
  newKeys(owner: object, around: AroundKey, only?: string | symbol): void {
    const prototype = Object.getPrototypeOf(owner) as object | null;
    if (only !== undefined && inheritsAccessor(owner, only)) return;
    function set(target: object, key: string | symbol, value: unknown, receiver: unknown): boolean {
      if (key !== (only ?? key) || inheritsAccessor(target, key)) return Reflect.set(target, key, value, receiver);
      let isSet = false;
      around(proxyOf(owner) ? PROXY_SET : set, () => (isSet = Reflect.set(target, key, value, receiver)), key);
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
