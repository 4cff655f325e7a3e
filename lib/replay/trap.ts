import { isObject } from '../base/check.js';
import { bytesOf } from '../capture/byte-range.js';
import { classOf, kindOf } from '../capture/class-info.js';
import { liveContents } from '../capture/contents.js';
import { COPIES } from '../capture/copy.js';
import { proxyOf, rawOf, watchedOf } from '../capture/proxy.js';
import { type Cell, decoratedKey } from '../capture/tracked.js';
import type { Entry } from '../capture/watch.js';
import { Kind } from '../recording/nodes.js';
import { type Around, Snares, valueIn } from './snares.js';
import { stackAbove } from './stack.js';

/** One step of a path, with a live key. */
export interface Link {
  readonly place: 'field' | 'index' | 'key';
  readonly key: unknown;
}

/** The way to a value through live objects. */
export interface Route {
  readonly start: unknown;
  readonly links: readonly Link[];
  /** The change is in the object at its end, such as a list's order or a Date's time. */
  readonly isInside: boolean;
}

/** Another field that the tick writes, where a value that cannot be trapped is looked at. */
export interface Landmark {
  readonly owner: object;
  readonly key: string;
  readonly path: string;
}

/** The last change: the line that made it, or else the object that it was made in and the landmarks on either side. */
export interface Catch {
  readonly stack?: string;
  readonly owner?: unknown;
  readonly after?: string;
  readonly before?: string;
}

export interface Spied {
  readonly object: object;
  readonly spy: object;
}

export const MISSING = Symbol('missing');
/** Each costs a call of the binding's getter. */
const MAX_LANDMARK_WRITES = 500;

/**
 * Catches the line that changes the value at a path. Every step of the path is trapped, since replacing an object on
 * the way changes the value too. After each write the snares are set anew, along the path as it then is.
 */
export class Trap {
  /** Undefined while the value has not changed. */
  caught: Catch | undefined;
  private readonly snares = new Snares();
  /** The objects on the way and then the value; and what counts as that value. */
  private chain: unknown[] = [];
  private contents: readonly unknown[] = [];
  /** True inside a caught write, and for good once the run is over. */
  private isWriting = false;
  private spiedKey: PropertyKey | undefined;
  private lastLandmark: string | undefined;
  private landmarkWrites = 0;

  constructor(
    private readonly route: Route,
    private readonly getters: WeakMap<object, () => unknown>,
    private readonly landmarks: readonly Landmark[] = [],
    /** An object on the way, and the proxy that stands in for it. */
    private readonly spied?: Spied,
  ) {}

  /** Returns the value that is at the path after `action`, or `MISSING`. */
  during(action: () => void): unknown {
    try {
      this.walk(true);
      action();
      this.look(false);
      return this.chain.at(-1);
    } finally {
      this.snares.clear();
      this.isWriting = true;
    }
  }

  /** Passes over the writes to other keys, of which one `splice` makes thousands. */
  hearSpy<T>(written: PropertyKey | undefined, entry: Entry, write: () => T): T {
    const key = this.spiedKey;
    const isOther = written !== undefined && key !== undefined && ![written, key].includes('length') && written !== key;
    return isOther ? write() : this.around(entry, write);
  }

  /** It looks before the write too, so that this line is not blamed for an earlier one that no snare saw. */
  private readonly around = <T>(entry: Entry, write: () => T, landmark?: string): T => {
    if (this.isWriting) return write();
    this.look(false, undefined, landmark);
    this.isWriting = true;
    try {
      return write();
    } finally {
      this.isWriting = false;
      this.lastLandmark = landmark ?? this.lastLandmark;
      if (landmark) this.landmarkWrites++;
      this.look(true, entry);
    }
  };

  /** Puts a change since the last look down to the caller of `entry`. */
  private look(arms: boolean, entry?: Entry, landmark?: string): void {
    const { chain, contents } = this;
    this.walk(arms);
    const now = this.contents;
    if (now.length === contents.length && now.every((part, index) => Object.is(part, contents[index]))) return;
    const owner = chain.filter((object, depth) => object === this.chain[depth]).pop();
    this.caught = entry ? { stack: stackAbove(entry) } : { owner, after: this.lastLandmark, before: landmark };
  }

  private walk(arms: boolean): void {
    const { snares, route } = this;
    snares.clear();
    this.chain = [];
    let value = this.enter(route.start, arms);
    for (const link of route.links) {
      const child = childOf(value, link);
      if (arms && isObject(value)) this.arm(value, link, child);
      value = this.enter(child, arms);
    }
    this.contents = [value];
    if (route.isInside && isObject(value)) {
      const { members, properties } = liveContents(value, kindOf(value, classOf(value)) ?? Kind.Object, COPIES);
      this.contents = [value, ...members, ...properties.map(({ key }) => key)];
      if (arms) this.arm(value);
    }
    for (const { owner, key, path } of arms && this.landmarkWrites < MAX_LANDMARK_WRITES ? this.landmarks : [])
      snares.property(owner, key, ((entry, write) => this.around(entry, write, path)) as Around);
  }

  /** Looks through a Tracked or a root, and adds what it meets to the chain. */
  private enter(held: unknown, arms: boolean): unknown {
    let value = held;
    for (let hops = 0; hops < 64 && isObject(value) && classOf(value).kind === Kind.Cell; hops++) {
      const cell = value as Cell;
      const { current } = cell;
      const get = this.getters.get(cell);
      if (arms) this.snares.watch(cell, (entry) => this.hear(entry, !Object.is(cell.current, current)));
      this.chain.push(cell);
      value = get ? tryToGet(get) : current;
    }
    value = this.spied && value === this.spied.spy ? this.spied.object : rawOf(value);
    this.chain.push(value);
    return value;
  }

  private arm(owner: object, link?: Link, child?: unknown): void {
    const { snares, around } = this;
    const kind = kindOf(owner, classOf(owner));
    const key = (typeof link?.key === 'number' ? String(link.key) : link?.key) as string | undefined;
    if (owner === this.spied?.object) return void (this.spiedKey = key);
    if (kind === Kind.View || kind === Kind.Buffer) return;
    if (proxyOf(owner))
      return snares.watch(watchedOf(owner)!, (entry) =>
        this.hear(entry, !link || !Object.is(childOf(owner, link), child)),
      );
    snares.methods(owner, kind, around);
    if (link && (link.place === 'field' || kind === Kind.Array)) snares.property(owner, key!, around);
  }

  /** A watcher hears of every write to its object, also of those to keys that are not on the way. */
  private hear(entry: Entry, isOnTheWay: boolean): void {
    if (isOnTheWay && !this.isWriting) this.look(true, entry);
  }
}

/** A getter may not be ready to answer in the middle of an update. */
function tryToGet(get: () => unknown): unknown {
  try {
    return get();
  } catch {
    return MISSING;
  }
}

function childOf(owner: unknown, { place, key }: Link): unknown {
  if (!isObject(owner)) return MISSING;
  const kind = kindOf(owner, classOf(owner));
  if (place === 'key')
    return kind === Kind.Map && Map.prototype.has.call(owner, key) ? Map.prototype.get.call(owner, key) : MISSING;
  if (kind === Kind.Set && place === 'index') return [...Set.prototype.values.call(owner)][key as number] ?? MISSING;
  const descriptor =
    Object.getOwnPropertyDescriptor(owner, key as PropertyKey) ??
    (typeof key === 'string' ? Object.getOwnPropertyDescriptor(owner, decoratedKey(key)) : undefined);
  if (descriptor) return valueIn(descriptor);
  // A DataView and a buffer are read as bytes.
  if (kind === Kind.View || kind === Kind.Buffer)
    return (('length' in owner ? owner : bytesOf(owner, kind)) as number[])[key as number] ?? MISSING;
  return key === 'size' && (kind === Kind.Map || kind === Kind.Set) ? (owner as Set<unknown>).size : MISSING;
}
