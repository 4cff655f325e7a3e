import { Flag, Kind, type Lock } from '../../store/format.js';
import { hasWeakEntries } from '../hidden/weak-entries.js';
import { type ClassInfo, nameOfFunction } from './class-info.js';
import { visibleValue } from './foreign-proxies.js';
import { hashText } from './hash-text.js';
import type { Policy } from './policy.js';
import { hasIndexGetter, IGNORED, type Property } from './properties.js';

/** What makes one layout differ from another. */
export interface LayoutPlan {
  readonly kind: Kind;
  readonly type: ClassInfo;
  readonly policy: Policy;
  readonly viewType: string | undefined;
  /** For a class that is not a root: the class itself, which so has a layout of its own. */
  readonly self: object | undefined;
  readonly lock: Lock | undefined;
  readonly givenName: string | undefined;
  /** True if `for...in` would list keys of the prototypes too. */
  readonly inherits: boolean;
  readonly properties: readonly Pick<Property, 'key' | 'flags'>[];
}

/** How a loaded object may differ from what its file holds. */
export interface Exemption {
  /** Keys that the game's code has gained since the file was saved. A restore leaves them alone. */
  gained?: ReadonlySet<PropertyKey>;
  /** The object was frozen or sealed during the recording. Locking it would put the earlier frames out of reach. */
  staysUnlocked?: boolean;
}

/** What a layout has if it was made for a shape in a file. */
export interface FileLayout {
  /** The keys that the code has gained for any object of this layout. A replay reports no difference in them. */
  readonly gained: Set<PropertyKey>;
  /** By live object. All layouts of one file share it. */
  readonly exemptions: WeakMap<object, Exemption>;
}

/** The live side of a shape: the keys that some objects share, and how to compare those objects. */
export class Layout {
  readonly kind: Kind;
  readonly type: ClassInfo;
  readonly policy: Policy;
  readonly viewType: string | undefined;
  readonly self: object | undefined;
  readonly lock: Lock | undefined;
  readonly givenName: string | undefined;
  readonly inherits: boolean;
  /** The recorded fields, a slot each. */
  readonly keys: (string | symbol)[] = [];
  readonly flags: number[] = [];
  readonly ignoredKeys: (string | symbol)[] = [];
  /** What `Object.keys` gives for it, ignored keys included. */
  readonly listed: string[] = [];
  /** True if every field is a writable, enumerable and configurable data property with a string key. */
  readonly isPlain: boolean;
  /** True for a plain object or array with no ignored key, given name or lock. */
  readonly isOrdinary: boolean;
  file: FileLayout | undefined = undefined;
  /** How many times its objects have been compared without generated code. */
  visits = 0;
  /** Its generated scan, which only `scanFor` reads. It is kept here because a tick asks for it once per written object. */
  scan: unknown = undefined;
  /** The handle that its shape had when last looked up. Check it before use: each capture has its own handles. */
  likelyShape = 0;
  private readonly all: Pick<Property, 'key' | 'flags'>[];

  constructor(
    plan: LayoutPlan,
    readonly hash: number = hashOf(plan),
  ) {
    this.kind = plan.kind;
    this.type = plan.type;
    this.policy = plan.policy;
    this.viewType = plan.viewType;
    this.self = plan.self;
    this.lock = plan.lock;
    this.givenName = plan.givenName;
    this.inherits = plan.inherits;
    this.all = plan.properties.map(({ key, flags }) => ({ key, flags }));
    for (const { key, flags } of this.all) {
      if (typeof key === 'string' && !(flags & Flag.Hidden)) this.listed.push(key);
      if (flags & IGNORED) {
        this.ignoredKeys.push(key);
        continue;
      }
      this.keys.push(key);
      this.flags.push(flags);
    }
    this.isPlain = this.keys.every((key, index) => typeof key === 'string' && this.flags[index] === 0);
    const isUsualKind =
      this.kind === Kind.Array ||
      (this.kind === Kind.Object && this.type.kind === Kind.Object && !this.type.base && !this.self);
    this.isOrdinary =
      isUsualKind && this.isPlain && this.keys.length === this.all.length && this.givenName === undefined && !this.lock;
  }

  /** A frame that this game records must be restored whole, so no scan may give an object such a layout. */
  get exemptsKeys(): boolean {
    return this.file !== undefined && this.file.gained.size > 0;
  }

  fits(plan: LayoutPlan): boolean {
    const { all } = this;
    const { properties } = plan;
    const isAlike = this.kind === plan.kind && this.type === plan.type && this.policy === plan.policy;
    if (!isAlike || this.inherits !== plan.inherits || all.length !== properties.length) return false;
    for (let at = 0; at < all.length; at++) {
      if (all[at].key !== properties[at].key || all[at].flags !== properties[at].flags) return false;
    }
    if (this.exemptsKeys) return false;
    return (
      this.viewType === plan.viewType &&
      this.self === plan.self &&
      this.lock === plan.lock &&
      this.givenName === plan.givenName
    );
  }

  /**
   * A quicker `planLayout` and `fits` for an ordinary object or short array with no ignored key. It may say false for
   * one that fits. If it says true, `values` holds the fields.
   */
  recognizes(object: object, names: readonly string[], values: unknown[]): boolean {
    const { keys } = this;
    if (hasWeakEntries(object)) return false;
    if (this.kind === Kind.Array) return keys.length === 0 && names[names.length - 1] === 'length';
    if (names.length !== keys.length) return false;
    for (let index = 0; index < keys.length; index++) if (names[index] !== keys[index]) return false;
    for (let index = 0; index < keys.length; index++) {
      const descriptor = Object.getOwnPropertyDescriptor(object, names[index])!;
      if (descriptor.writable !== true || !descriptor.enumerable || !descriptor.configurable) return false;
      if (this.policy.ignores?.(object, names[index])) return false;
      values[index] = visibleValue(object, names[index], descriptor.value);
    }
    return true;
  }

  /** Whether an object has this layout, by a check of all its own properties. Only for a layout that `isOrdinary`. */
  isOf(object: object, values: unknown[]): boolean {
    const fits = this.recognizes(object, Object.getOwnPropertyNames(object), values);
    return fits && Object.getOwnPropertySymbols(object).length === 0;
  }

  /** Whether the object still has these enumerable string keys, in this order. */
  listsSameKeys(object: object): boolean {
    const { listed } = this;
    let count = 0;
    if (this.inherits) {
      for (const key of Object.keys(object)) if (key !== listed[count++]) return false;
    } else {
      for (const key in object) if (key !== listed[count++]) return false;
    }
    return count === listed.length;
  }
}

/** It takes in all that can differ between thousands of layouts, or finding one would mean trying them all. */
function hashOf({ kind, type, policy, viewType, self, givenName, properties }: LayoutPlan): number {
  let hash = Math.imul(Math.imul(type.serial, 7919) + policy.serial, 31) + kind;
  hash = hashText(givenName ?? '', hashText(self ? nameOfFunction(self) : (viewType ?? ''), hash));
  for (const { key } of properties) hash = hashText(typeof key === 'string' ? key : (key.description ?? ''), hash);
  return hash & 0x3fffffff;
}

/** Layouts that nothing uses are kept for a while, since bullets come back, and their generated code is worth keeping. */
const IDLE_LAYOUTS = 64;
const RECENT_LAYOUTS = 12;
const SHORT_ARRAY = 1024;

/** Interns layouts, so that objects with equal plans share one. */
export class Layouts {
  private readonly byHash = new Map<number, Layout[]>();
  private readonly idle = new Set<Layout>();
  /** The plain layouts that were planned last. Spawned objects nearly always have one of these. */
  private readonly recent: Layout[] = [];

  for(plan: LayoutPlan): Layout {
    const hash = hashOf(plan);
    const layout = this.byHash.get(hash)?.find((known) => known.fits(plan)) ?? new Layout(plan, hash);
    plan.type.firstKeys ??= layout.keys;
    if (layout.isOrdinary && !this.recent.includes(layout) && this.recent.unshift(layout) > RECENT_LAYOUTS)
      this.recent.pop();
    return layout;
  }

  /**
   * Tries `expected`, or else the recent layouts, which takes a third of the work of `planLayout`.
   * On a match, `values` holds the object's fields.
   */
  recognize(object: object, policy: Policy, expected: Layout | undefined, values: unknown[]): Layout | undefined {
    const isArray = Array.isArray(object);
    if (!Object.isExtensible(object)) return undefined;
    if (isArray ? object.length > SHORT_ARRAY || hasIndexGetter(object) : typeof object === 'function')
      return undefined;
    const prototype: unknown = Object.getPrototypeOf(object);
    let names: string[] | undefined;
    for (let index = 0; index < (expected ? 1 : this.recent.length); index++) {
      const layout = expected ?? this.recent[index];
      if (layout.type.prototype !== prototype || layout.policy !== policy) continue;
      if (!layout.isOrdinary || layout.exemptsKeys || isArray !== (layout.kind === Kind.Array)) continue;
      names ??= Object.getOwnPropertyNames(object);
      if (layout.recognizes(object, names, values))
        return Object.getOwnPropertySymbols(object).length === 0 ? layout : undefined;
    }
    return undefined;
  }

  use(layout: Layout): void {
    if (this.idle.delete(layout)) return;
    const others = this.byHash.get(layout.hash);
    if (others) others.push(layout);
    else this.byHash.set(layout.hash, [layout]);
  }

  release(layout: Layout): void {
    this.idle.add(layout);
    if (this.idle.size <= IDLE_LAYOUTS) return;
    const [oldest] = this.idle;
    this.idle.delete(oldest);
    const others = this.byHash.get(oldest.hash)!.filter((other) => other !== oldest);
    if (others.length > 0) this.byHash.set(oldest.hash, others);
    else this.byHash.delete(oldest.hash);
  }
}
