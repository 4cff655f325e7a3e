import { isObject } from '../base/check.js';
import { classOf, kindOf } from '../capture/classify/class-info.js';
import { virtualField } from '../capture/classify/properties.js';
import { COPIES } from '../capture/copy.js';
import { standInFor } from '../capture/hidden/proxies.js';
import { Alias } from '../capture/hidden/variable.js';
import { proxyOf, rawOf, watchedOf } from '../capture/observe/proxy.js';
import type { TrackedValue } from '../capture/observe/tracked.js';
import type { Entry } from '../capture/observe/watch.js';
import { liveContents } from '../capture/restore/contents.js';
import { Kind } from '../store/format.js';
import type { Roots } from '../timeline/roots.js';
import { childOf, type Link, MISSING, type Route } from './route.js';
import { stackAbove } from './stack.js';
import type { WatchTarget } from './watch-target.js';
import { type Around, WriteHooks } from './write-hooks.js';

/** Another field that the tick writes, at whose writes a value that cannot be hooked is checked. */
export interface NearbyWrite {
  readonly owner: object;
  readonly key: string;
  readonly path: string;
}

/** The last change: the line that made it, or else the object that it was made in and the nearby writes before and after it. */
export interface Hit {
  /** Empty if the write was caught, but the engine shows none of the game's calls. */
  readonly stack?: string;
  /** What that line wrote over, if it was no object. An earlier line of the same tick may have put it there. */
  readonly overwritten?: { readonly value: unknown };
  readonly owner?: unknown;
  readonly after?: string;
  readonly before?: string;
  /** It was made only when the bindings were asked for their values. */
  readonly isDerived?: boolean;
}

export interface Spied {
  readonly object: object;
  readonly spy: object;
}

/**
 * The adapter of a store such as Vue's records plain copies of the store's objects. Under this key its getter has a
 * function that reports the writes to the object behind a copy, and returns a function that stops it.
 */
const LISTEN = Symbol.for('tickback.listen');
type Listen = (copy: object, key: unknown, written: (entry: Entry) => void) => (() => void) | undefined;

/** Each costs a call of the binding's getter. */
const MAX_NEARBY_WRITES = 500;

/**
 * Catches the line that changes the value at a path. Every object along the path is hooked, since replacing an object on
 * the way changes the value too. After each write the hooks are set anew, along the path as it then is.
 */
export class Watchpoint {
  /** Undefined while the value has not changed. */
  hit: Hit | undefined;
  /** The members of the object at the path, if the change is inside it. */
  members: readonly unknown[] = [];
  /** By member, the last write that added or removed it. */
  private readonly moves = new Map<unknown, Hit>();
  private readonly hooks = new WriteHooks();
  /** The objects on the way and then the value; and what counts as that value. */
  private chain: unknown[] = [];
  private contents: readonly unknown[] = [];
  /** True inside a caught write, and for good once the run is over. */
  private isWriting = false;
  /** While false, each binding's last answer stands, so that what its getter writes can be told from the update's. */
  private asksGetters = true;
  private readonly answers = new Map<object, unknown>();
  private listen: Listen | undefined;
  private isBehindLibrary = false;
  private spiedKey: PropertyKey | undefined;
  private lastNearbyWrite: string | undefined;
  private nearbyWriteCount = 0;

  constructor(
    private readonly route: Route,
    private readonly target: WatchTarget,
    private readonly roots: Roots,
    private readonly nearbyWrites: readonly NearbyWrite[] = [],
    /** An object on the way, and the proxy that stands in for it. */
    private readonly spied?: Spied,
  ) {}

  /** Returns the value that is at the path after `action`, or `MISSING`. */
  during(action: () => void): unknown {
    try {
      this.walk(true);
      const { members } = this;
      action();
      this.asksGetters = false;
      this.look(false);
      this.asksGetters = true;
      const { hit } = this;
      this.unheard(() => this.roots.sample());
      this.look(false);
      if (this.hit !== hit && !this.roots.getters.has(this.hit!.owner as object)) this.hit = { isDerived: true };
      const { member } = this.target;
      if (member) this.hit = this.moves.get((member.isRemoval ? members : this.members)[member.index]);
      return this.chain.at(-1);
    } finally {
      this.hooks.clear();
      this.isWriting = true;
    }
  }

  /** Passes over the writes to other keys, of which one `splice` makes thousands. */
  hearSpy(written: PropertyKey | undefined, entry: Entry, write: () => void): void {
    const key = this.spiedKey;
    const isOther = written !== undefined && key !== undefined && ![written, key].includes('length') && written !== key;
    return isOther ? write() : this.around(entry, write);
  }

  /** It looks before the write too, so that this line is not blamed for an earlier one that no hook saw. */
  private readonly around = (entry: Entry, write: () => void, nearbyWrite?: string): void => {
    if (this.isWriting) return write();
    this.look(false, undefined, nearbyWrite);
    this.isWriting = true;
    try {
      write();
    } finally {
      this.isWriting = false;
      this.lastNearbyWrite = nearbyWrite ?? this.lastNearbyWrite;
      if (nearbyWrite) this.nearbyWriteCount++;
      this.look(true, entry);
    }
  };

  /** Puts a change since the last look down to the caller of `entry`. */
  private look(arms: boolean, entry?: Entry, nearbyWrite?: string): void {
    const { chain, contents, members } = this;
    this.walk(arms);
    const now = this.contents;
    if (now.length === contents.length && now.every((part, index) => Object.is(part, contents[index]))) return;
    const owner = chain.filter((object, depth) => object === this.chain[depth]).pop();
    const stack =
      entry && stackAbove(entry, owner === this.roots.table, this.listen !== undefined || this.isBehindLibrary);
    const [value] = contents;
    const overwritten = isObject(value) || typeof value === 'symbol' ? undefined : { value };
    this.hit = entry ? { stack, overwritten } : { owner, after: this.lastNearbyWrite, before: nearbyWrite };
    if (!this.target.member) return;
    const gone = new Set(members);
    for (const member of new Set(this.members)) if (!gone.delete(member)) this.moves.set(member, this.hit);
    for (const member of gone) this.moves.set(member, this.hit);
  }

  private walk(arms: boolean): void {
    const { hooks, route, target } = this;
    hooks.clear();
    this.chain = [];
    let value = this.enter(route.start, arms);
    for (const link of route.links) {
      const child = childOf(value, link);
      if (arms && isObject(value)) this.arm(value, link, child);
      value = this.enter(child, arms);
    }
    this.contents = [value];
    this.members = [];
    if (target.isInside && isObject(value)) {
      const { members, properties } = liveContents(value, kindOf(value, classOf(value)) ?? Kind.Object, COPIES);
      this.contents = [value, ...members, ...properties.map(({ key }) => key)];
      this.members = members;
      if (arms) this.arm(value);
    }
    for (const { owner, key, path } of arms && this.nearbyWriteCount < MAX_NEARBY_WRITES ? this.nearbyWrites : [])
      hooks.property(owner, key, ((entry, write) => this.around(entry, write, path)) as Around);
  }

  /** Looks through a Tracked or a root, and adds what it meets to the chain. */
  private enter(held: unknown, arms: boolean): unknown {
    let value = this.recordedFor(held);
    for (let hops = 0; hops < 64 && isObject(value) && classOf(value).kind === Kind.Cell; hops++) {
      const cell = value as TrackedValue;
      const { current } = cell;
      const get = this.roots.getters.get(cell);
      this.isBehindLibrary ||= cell instanceof Alias;
      if (arms && cell instanceof Alias) this.hooks.property(cell.owner, cell.key, this.around);
      else if (arms) this.hooks.watch(cell, (entry) => this.hear(entry, !Object.is(cell.current, current)));
      if (get) this.listen = Reflect.get(get, LISTEN) as Listen | undefined;
      else if (arms) this.listenTo(cell);
      this.chain.push(cell);
      if (get && this.asksGetters) this.answers.set(cell, this.unheard(get));
      value = this.recordedFor(get ? this.answers.get(cell) : current);
    }
    value = this.spied && value === this.spied.spy ? this.spied.object : rawOf(value);
    this.chain.push(value);
    return value;
  }

  private recordedFor(value: unknown): unknown {
    const standIn = isObject(value) ? standInFor(value) : undefined;
    this.isBehindLibrary ||= standIn !== undefined;
    return standIn ?? value;
  }

  private arm(owner: object, link?: Link, child?: unknown): void {
    const { hooks, around } = this;
    const kind = kindOf(owner, classOf(owner));
    const key = (typeof link?.key === 'number' ? String(link.key) : link?.key) as string | undefined;
    if (owner === this.spied?.object) return void (this.spiedKey = key);
    if (kind === Kind.View || kind === Kind.Buffer) return;
    this.listenTo(owner, link?.key);
    if (proxyOf(owner)) {
      const handler = watchedOf(owner)!;
      hooks.proxyLookups(handler as ProxyHandler<object>, kind);
      return hooks.watch(handler, (entry) => this.hear(entry, !link || !Object.is(childOf(owner, link), child)));
    }
    hooks.methods(owner, kind, (entry, write) => around(entry, write));
    const { member } = this.target;
    if (link && virtualField(owner, key)) return;
    if (link && (link.via === 'field' || kind === Kind.Array)) hooks.property(owner, key!, around);
    else if (!link && member && kind === Kind.Array) hooks.property(owner, String(member.index), around);
  }

  private listenTo(copy: object, key?: unknown): void {
    this.hooks.add(this.listen?.(copy, key, (entry) => this.hear(entry, true)));
  }

  /** A watcher hears of every write to its object, also of those to keys that are not on the way. */
  private hear(entry: Entry, isOnTheWay: boolean): void {
    if (isOnTheWay && !this.isWriting) this.look(true, entry);
  }

  /** Calls a binding's getter, which may write, and may not be ready to answer in the middle of an update. */
  private unheard(get: () => unknown): unknown {
    this.isWriting = true;
    try {
      return get();
    } catch {
      return MISSING;
    } finally {
      this.isWriting = false;
    }
  }
}
