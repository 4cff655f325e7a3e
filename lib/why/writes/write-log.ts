import { isObject } from '../../base/check.js';
import { standInFor } from '../../capture/hidden/proxies.js';
import { classOf } from '../../capture/classify/class-info.js';
import { planLayout } from '../../capture/classify/plan-layout.js';
import type { Policy } from '../../capture/classify/policy.js';
import { isIndex } from '../../capture/classify/properties.js';
import { proxyOf, rawOf, watchedFor, watchedOf } from '../../capture/observe/proxy.js';
import type { TrackedValue } from '../../capture/observe/tracked.js';
import type { Entry } from '../../capture/observe/watch.js';
import { Root } from '../../capture/root.js';
import { isEnterable } from '../../capture/scan/nodes.js';
import { isBinary, Kind } from '../../store/format.js';
import type { Link } from '../route.js';
import { spyOn } from '../spy.js';
import { takeStack } from '../stack.js';
import { WriteHooks } from '../write-hooks.js';
import { type OnChange, Shadow } from './shadow.js';

const MAX_WRITES = 100_000;
/** How many values may be compared at the writes to collections, and apart from that, in polling. */
const MAX_COMPARED = 20_000_000;
/** What a call of a binding's getter counts as. */
const GETTER_COST = MAX_COMPARED / 2000;
/** The members of a longer list are hooked only if the tick is known to change it, since hooks leave a list slower. */
const SHORT_LIST = 64;

export interface Place {
  readonly shadow: Shadow;
  readonly link: Link | undefined;
}

export interface LoggedWrite extends Place {
  /** Live values, or `MISSING`. */
  readonly before: unknown;
  readonly after: unknown;
  /** Undefined for a write that no hook saw. */
  readonly stack: (() => string) | undefined;
  readonly isOrdered: boolean;
  readonly nan: Place | undefined;
}

type Update = (onChange: OnChange) => void;

/**
 * Lists the writes that change some live objects, in order. Each object has a shadow, which is compared before and after
 * each write that a hook catches. So a write that no hook saw is never blamed on the next line.
 */
export class WriteLog {
  readonly writes: LoggedWrite[] = [];
  readonly shadows = new Map<unknown, Shadow>();
  /** Where each object that the tick brought in was first put. */
  readonly arrivals = new Map<Shadow, Place>();
  /** By hooked field that has held a NaN, whether the game read that NaN. */
  readonly nanReads = new Map<Shadow, Map<string | symbol, boolean>>();
  /** The objects that are compared before every write, since they have writes that no hook sees. */
  polled: readonly Shadow[] = [];
  /** The writes from this index on were made only when the bindings were asked for their values. */
  sampledAt = Infinity;
  /** A limit was reached, so the later writes have no line. */
  isFull = false;
  /** Some objects were left out. */
  isPartial = false;
  private readonly hooks = new WriteHooks();
  /** By spy. */
  private readonly spied = new Map<unknown, object>();
  /** The objects that are in the middle of a caught write, which may set off their other hooks. */
  private readonly busy = new Set<Shadow>();
  /** True while the log itself is reading, and for good once the run is over. */
  private isMuted = false;
  private compared = 0;
  private comparedInPolls = 0;

  constructor(
    /** True for the objects that the state had before the tick. */
    private readonly isKnown: (object: object) => boolean,
    private readonly maxArrivals: number,
  ) {}

  watch(object: object, kind: Kind, policy: Policy): Shadow {
    const shadow = new Shadow(object, kind, policy);
    this.shadows.set(object, shadow);
    return shadow;
  }

  /** `gainsKeys` sets a hook that the game could notice, so it is only for an object that is known to gain some. */
  hook(shadow: Shadow, { changes = false, gainsKeys = false } = {}): void {
    const { hooks } = this;
    const { object, kind, policy } = shadow;
    if (isBinary(kind) || policy.takesAsConstant(kind)) return;
    const handler = policy.mode === 'watch' ? watchedFor(object, policy) : proxyOf(object) && watchedOf(object);
    const isWatched = handler && (policy.mode === 'watch' || kind === Kind.Map || kind === Kind.Set);
    if (kind === Kind.Cell) return hooks.watch(object as TrackedValue, (entry) => this.written(shadow, entry));
    if (isWatched) {
      hooks.proxyLookups(handler as ProxyHandler<object>, kind);
      return hooks.watch(handler, (entry) => this.written(shadow, entry));
    }
    const isListHooked = kind === Kind.Array && (changes || shadow.members.length <= SHORT_LIST);
    for (const key of shadow.fields.keys()) this.hookKey(shadow, key as string | symbol);
    for (let index = 0; isListHooked && index < shadow.members.length; index++) this.hookKey(shadow, String(index));
    hooks.methods(object, kind === Kind.Sparse ? Kind.Array : kind, (entry, write, name, args) =>
      this.around(shadow, entry, write, this.updateFor(shadow, name, args), isListHooked),
    );
    if (gainsKeys) hooks.newKeys(object, (entry, write, key) => this.aroundKey(shadow, entry, write, key, true));
  }

  /** In place of hooks: a proxy, to put wherever the state holds the object. */
  spy(shadow: Shadow): object {
    const spy = spyOn(shadow.object, (key, entry, write) => this.aroundKey(shadow, entry, write, key));
    this.spied.set(spy, shadow.object);
    return spy;
  }

  /** Runs the update, then `sample`, and then lists what no hook has seen. It removes the hooks. */
  during(update: () => void, sample: () => void): void {
    const catchUp = (): void => {
      for (const shadow of [...this.shadows.values()]) shadow.update(this.logger(shadow, undefined, false));
    };
    try {
      update();
      this.poll();
      this.isMuted = true;
      catchUp();
      this.sampledAt = this.writes.length;
      sample();
      catchUp();
    } finally {
      this.stop();
    }
  }

  stop(): void {
    this.isMuted = true;
    this.hooks.clear();
  }

  /** The object behind a proxy or a spy. */
  objectOf(value: unknown): unknown {
    const raw = (isObject(value) && standInFor(value)) || rawOf(value);
    return this.spied.get(raw) ?? raw;
  }

  private hookKey(shadow: Shadow, key: string | symbol): void {
    if (!Object.hasOwn(shadow.object, key)) return;
    const isHooked = this.hooks.property(
      shadow.object,
      key,
      (entry, write) => this.aroundKey(shadow, entry, write, key),
      () => this.isMuted || this.isFull || this.noteNaN(shadow, key, true),
    );
    if (isHooked && Number.isNaN(shadow.valueAt(linkFor(shadow, key)))) this.noteNaN(shadow, key, false);
  }

  private noteNaN(shadow: Shadow, key: string | symbol, isRead: boolean): void {
    const reads = this.nanReads.get(shadow) ?? new Map<string | symbol, boolean>();
    this.nanReads.set(shadow, reads.set(key, isRead || reads.get(key) === true));
  }

  private aroundKey(shadow: Shadow, entry: Entry, write: () => void, key?: PropertyKey, isNew = false): void {
    const link = key === undefined || key === 'length' ? undefined : linkFor(shadow, key as string | symbol);
    const update: Update = (onChange) => {
      if (link?.via === 'index') shadow.updateIndex(link.key as number, onChange);
      else if (link && !isBinary(shadow.kind)) shadow.updateField(key as string | symbol, onChange);
      else this.updateAll(shadow, onChange);
    };
    this.around(shadow, entry, write, update, isNew);
    const isHook = link && !this.isMuted && this.spied.size === 0;
    if (isHook && Number.isNaN(shadow.valueAt(link))) this.noteNaN(shadow, key as string | symbol, false);
  }

  /** The common methods need no look at the whole collection. */
  private updateFor(shadow: Shadow, method: string, [key]: readonly unknown[]): Update {
    if (shadow.kind === Kind.Map && method !== 'clear') return (onChange) => shadow.updateEntry(key, onChange);
    if (shadow.kind === Kind.Array && (method === 'push' || method === 'pop'))
      return (onChange) => shadow.updateEnd(onChange);
    return (onChange) => this.updateAll(shadow, onChange);
  }

  private updateAll(shadow: Shadow, onChange: OnChange): void {
    this.isFull ||= (this.compared += shadow.size) > MAX_COMPARED;
    shadow.update(onChange);
  }

  private around(shadow: Shadow, entry: Entry, write: () => void, update: Update, hooksNewKeys: boolean): void {
    if (this.isMuted || this.isFull || this.busy.has(shadow)) return write();
    this.poll();
    this.muted(() => update(this.logger(shadow, undefined, false)));
    const count = shadow.members.length;
    this.busy.add(shadow);
    try {
      write();
    } finally {
      this.busy.delete(shadow);
      const log = this.logger(shadow, entry, true);
      this.muted(() => {
        update((link, before, after) => {
          log(link, before, after);
          if (hooksNewKeys && link?.via === 'field') this.hookKey(shadow, link.key as string | symbol);
        });
        const end = hooksNewKeys && shadow.kind === Kind.Array ? shadow.members.length : 0;
        for (let index = count; index < end; index++) this.hookKey(shadow, String(index));
      });
    }
  }

  /** A Tracked or a proxy tells of a write once it is made. */
  private written(shadow: Shadow, entry: Entry): void {
    if (this.isMuted || this.isFull) return;
    this.poll(shadow);
    this.muted(() => this.updateAll(shadow, this.logger(shadow, entry, true)));
  }

  private poll(except?: Shadow): void {
    for (const shadow of this.comparedInPolls < MAX_COMPARED ? this.polled : []) {
      if (shadow === except || this.busy.has(shadow)) continue;
      const { object } = shadow;
      const binding = object instanceof Root ? object.binding : undefined;
      this.comparedInPolls += binding ? GETTER_COST : shadow.size;
      this.muted(() => {
        try {
          if (binding) (object as Root).current = binding.sample();
        } catch {
          // A getter may not be ready to answer in the middle of an update.
        }
        shadow.update(this.logger(shadow, undefined, true));
      });
    }
  }

  private muted(action: () => void): void {
    const { isMuted } = this;
    this.isMuted = true;
    try {
      action();
    } finally {
      this.isMuted = isMuted;
    }
  }

  private logger(shadow: Shadow, entry: Entry | undefined, isOrdered: boolean): OnChange {
    let stack: LoggedWrite['stack'];
    return (link, old, now) => {
      const [before, after] = [this.shown(old), this.shown(now)];
      if (Object.is(before, after)) return;
      const place = { shadow, link };
      const nan = this.adopt(now, place) ?? (Number.isNaN(after) && shadow.kind !== Kind.Date ? place : undefined);
      stack ??= entry && takeStack(entry);
      this.isFull ||= this.writes.push({ shadow, link, before, after, stack, isOrdered, nan }) >= MAX_WRITES;
    };
  }

  /** What a value reads as, with any Tracked looked through. */
  shown(value: unknown): unknown {
    const object = this.objectOf(value);
    const isCell = isObject(object) && classOf(object).kind === Kind.Cell;
    return isCell ? this.objectOf((object as TrackedValue).current) : object;
  }

  /** Watches the objects that a write has brought into the state. Returns where they hold a NaN, if they do. */
  private adopt(value: unknown, place: Place): Place | undefined {
    let nan: Place | undefined;
    const queue: [unknown, Place][] = [[value, place]];
    for (const [held, at] of queue) {
      const object = this.objectOf(held);
      const outer = at.shadow.policy;
      if (!isObject(object) || this.shadows.has(object) || this.isKnown(object) || !isEnterable(object, outer))
        continue;
      const own = outer.for(object);
      if (own.opaque?.(object) || own.mode === 'copy') continue;
      if (this.arrivals.size === this.maxArrivals) this.isPartial = true;
      if (this.arrivals.size === this.maxArrivals) break;
      const { kind, policy } = planLayout(object, outer.mode === 'scan' ? own.scanned : own, undefined);
      const shadow = this.watch(object, kind, policy);
      this.arrivals.set(shadow, at);
      this.hook(shadow, { changes: true });
      for (const [link, child] of shadow.contents()) {
        if (isObject(child)) queue.push([child, { shadow, link }]);
        else if (Number.isNaN(child) && kind !== Kind.Date) nan ??= { shadow, link };
      }
    }
    return nan;
  }
}

export function linkFor({ kind }: Shadow, key: string | symbol): Link {
  const isMember = (kind === Kind.Array || kind === Kind.View) && isIndex(key);
  return isMember ? { via: 'index', key: Number(key) } : { via: 'field', key };
}
