import { isObject } from '../base/check.js';
import { classOf, kindOf } from '../capture/class-info.js';
import { PROXY_SET, proxyOf, rawOf, watchedOf } from '../capture/proxy.js';
import { type Cell, decoratedKey } from '../capture/tracked.js';
import { addWatcher, type Entry, removeWatcher, type Watched, type Watcher } from '../capture/watch.js';
import { Kind } from '../recording/nodes.js';
import { UPDATE_CALLER } from './driver.js';

/** One step of a path, with a live key. */
export interface Link {
  readonly place: 'field' | 'index' | 'key';
  readonly key: unknown;
}

const MISSING = Symbol('missing');
const trapGetters = new WeakSet<object>();
const STACK_LINES = 50;
const MUTATORS = new Map<Kind | undefined, readonly string[]>([
  [Kind.Array, ['push', 'pop', 'shift', 'unshift', 'splice', 'sort', 'reverse', 'fill', 'copyWithin']],
  [Kind.Map, ['set', 'delete', 'clear']],
  [Kind.Set, ['add', 'delete', 'clear']],
  [Kind.Date, Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith('set'))],
]);

/**
 * Catches the line that changes the value at a path. Every step of the path is trapped, since replacing an object on
 * the way changes the value too. After each write the traps are set anew, along the path as it then is.
 */
export class Trap {
  private value: unknown;
  private stack: string | undefined;
  private readonly undo: (() => void)[] = [];

  constructor(
    private readonly start: unknown,
    private readonly links: readonly Link[],
  ) {
    this.value = this.arm();
  }

  /** Takes the traps away. There is no stack if the last change was one that cannot be trapped, such as a `delete`. */
  finish(): { value: unknown; stack: string | undefined } {
    this.disarm();
    const value = this.arm();
    this.disarm();
    return {
      value: value === MISSING ? undefined : value,
      stack: Object.is(value, this.value) ? this.stack : undefined,
    };
  }

  /** Runs a write with the traps away. `entry` is the function that the game called. */
  private around<T>(entry: Entry, write: () => T): T {
    this.disarm();
    try {
      return write();
    } finally {
      const value = this.arm();
      if (!Object.is(value, this.value)) this.stack = stackAbove(entry);
      this.value = value;
    }
  }

  /** Returns the value at the path. */
  private arm(): unknown {
    let value = this.throughCells(this.start);
    for (const link of this.links) {
      if (!isObject(value)) return MISSING;
      const kind = kindOf(value, classOf(value));
      const child = childOf(value, kind, link);
      this.trapObject(value, kind, link);
      value = this.throughCells(child);
    }
    if (!isObject(value) || classOf(value).kind !== Kind.Date) return value;
    this.trapMethods(value, Kind.Date);
    return Date.prototype.getTime.call(value);
  }

  private disarm(): void {
    while (this.undo.length > 0) this.undo.pop()!();
  }

  private throughCells(value: unknown): unknown {
    for (let hops = 0; hops < 64 && isObject(value) && classOf(value).kind === Kind.Cell; hops++) {
      this.watch(value as Cell);
      value = (value as Cell).current;
    }
    return rawOf(value);
  }

  private watch(watched: Watched): void {
    const watcher: Watcher = { next: undefined, written: (_, entry): void => this.around(entry, () => undefined) };
    addWatcher(watched, watcher);
    this.undo.push(() => removeWatcher(watched, watcher));
  }

  private trapObject(owner: object, kind: Kind | undefined, { place, key }: Link): void {
    if (proxyOf(owner)) return this.watch(watchedOf(owner)!);
    if (kind === Kind.View || kind === Kind.Buffer) return;
    this.trapMethods(owner, kind);
    if (place === 'field' || kind === Kind.Array)
      this.trapProperty(owner, typeof key === 'number' ? String(key) : (key as string));
  }

  private trapMethods(owner: object, kind: Kind | undefined): void {
    for (const name of MUTATORS.get(kind) ?? []) {
      if (Object.hasOwn(owner, name)) continue;
      const method = (...args: unknown[]): unknown =>
        this.around(method, () => (owner as Record<string, (...args: unknown[]) => unknown>)[name](...args));
      if (Reflect.defineProperty(owner, name, { value: method, configurable: true }))
        this.undo.push(() => Reflect.deleteProperty(owner, name));
    }
  }

  private trapProperty(owner: object, key: string | symbol): void {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    if (!descriptor) return this.trapNewKey(owner, key);
    if (!descriptor.writable || !descriptor.configurable) return;
    const around = this.around.bind(this);
    function set(this: object, value: unknown): void {
      // An object that was spawned in this tick may have got its proxy after the trap was set.
      around(this === proxyOf(owner) ? PROXY_SET : set, () =>
        Reflect.set(owner, key, this === proxyOf(owner) ? rawOf(value) : value, rawOf(this)),
      );
    }
    const get = (): unknown => descriptor.value;
    trapGetters.add(get);
    Object.defineProperty(owner, key, { get, set });
    this.undo.push(
      () => Object.getOwnPropertyDescriptor(owner, key)?.set === set && Reflect.defineProperty(owner, key, descriptor),
    );
  }

  /** Assigning a key that an object lacks asks its prototype first. */
  private trapNewKey(owner: object, key: string | symbol): void {
    const prototype = Object.getPrototypeOf(owner) as object | null;
    if (key in owner) return;
    const set = (target: object, written: PropertyKey, value: unknown, receiver: unknown): boolean =>
      written === key
        ? this.around(proxyOf(owner) ? PROXY_SET : set, () => Reflect.set(owner, key, value, receiver))
        : Reflect.set(target, written, value, receiver);
    const decoy = new Proxy(Object.create(prototype) as object, { set });
    if (Reflect.setPrototypeOf(owner, decoy))
      this.undo.push(() => Object.getPrototypeOf(owner) === decoy && Reflect.setPrototypeOf(owner, prototype));
  }
}

function childOf(owner: object, kind: Kind | undefined, { place, key }: Link): unknown {
  if (place === 'key')
    return kind === Kind.Map && Map.prototype.has.call(owner, key) ? Map.prototype.get.call(owner, key) : MISSING;
  if (kind === Kind.Set && place === 'index') return [...Set.prototype.values.call(owner)][key as number] ?? MISSING;
  const descriptor =
    Object.getOwnPropertyDescriptor(owner, key as PropertyKey) ??
    (typeof key === 'string' ? Object.getOwnPropertyDescriptor(owner, decoratedKey(key)) : undefined);
  // A trap stays on an object that the update froze.
  if (descriptor) return descriptor.get && trapGetters.has(descriptor.get) ? descriptor.get() : descriptor.value;
  return key === 'size' && (kind === Kind.Map || kind === Kind.Set) ? (owner as Set<unknown>).size : MISSING;
}

function stackAbove(entry: Entry): string | undefined {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = STACK_LINES;
  const holder: { stack?: string } = {};
  if (typeof Error.captureStackTrace === 'function') Error.captureStackTrace(holder, entry);
  else holder.stack = new Error().stack;
  Error.stackTraceLimit = limit;
  // V8 starts with the error's name, and a built-in such as Object.assign is not the game's own line.
  const lines = holder.stack
    ?.replace(/^Error:? *\n/, '')
    .replace(/^(?: +at .*\(<anonymous>\)\n)+/, '')
    .split('\n');
  const end = lines?.findIndex((line) => line.includes(UPDATE_CALLER)) ?? -1;
  return (end > 0 ? lines!.slice(0, end) : lines)?.join('\n');
}
