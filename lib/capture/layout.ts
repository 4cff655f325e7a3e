import { Flag, Kind } from '../store/format.js';
import type { ClassInfo } from './class-info.js';
import type { GroupScan } from './generate-scan.js';
import type { Policy } from './policy.js';
import { IGNORED, type Property } from './properties.js';

/** What makes one layout differ from another. */
export interface LayoutPlan {
  readonly kind: Kind;
  readonly type: ClassInfo;
  readonly policy: Policy;
  readonly viewType: string | undefined;
  readonly givenName: string | undefined;
  /** True if `for...in` would list keys of the prototypes too. */
  readonly inherits: boolean;
  readonly properties: readonly Pick<Property, 'key' | 'flags'>[];
}

/** The live side of a shape: the keys that some objects share, and how to compare those objects. */
export class Layout {
  readonly kind: Kind;
  readonly type: ClassInfo;
  readonly policy: Policy;
  readonly viewType: string | undefined;
  readonly givenName: string | undefined;
  readonly inherits: boolean;
  /** The recorded fields, a slot each. */
  readonly keys: (string | symbol)[] = [];
  readonly flags: number[] = [];
  /** What `Object.keys` gives for it, ignored keys included. */
  readonly listed: string[] = [];
  /** True if every field is an ordinary one that `Object.keys` lists. */
  readonly isPlain: boolean;
  /** How many times its objects have been compared without generated code. */
  visits = 0;
  scan: GroupScan | undefined = undefined;
  private readonly all: Pick<Property, 'key' | 'flags'>[];

  constructor(
    plan: LayoutPlan,
    readonly hash: number = hashOf(plan),
  ) {
    this.kind = plan.kind;
    this.type = plan.type;
    this.policy = plan.policy;
    this.viewType = plan.viewType;
    this.givenName = plan.givenName;
    this.inherits = plan.inherits;
    this.all = plan.properties.map(({ key, flags }) => ({ key, flags }));
    for (const { key, flags } of this.all) {
      if (typeof key === 'string' && !(flags & Flag.Hidden)) this.listed.push(key);
      if (flags & IGNORED) continue;
      this.keys.push(key);
      this.flags.push(flags);
    }
    this.isPlain = this.keys.every((key, index) => typeof key === 'string' && this.flags[index] === 0);
  }

  fits(plan: LayoutPlan): boolean {
    const { all } = this;
    const { properties } = plan;
    const isAlike = this.kind === plan.kind && this.type === plan.type && this.policy === plan.policy;
    if (!isAlike || this.inherits !== plan.inherits || all.length !== properties.length) return false;
    for (let at = 0; at < all.length; at++) {
      if (all[at].key !== properties[at].key || all[at].flags !== properties[at].flags) return false;
    }
    return this.viewType === plan.viewType && this.givenName === plan.givenName;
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

function hashOf({ kind, type, properties }: LayoutPlan): number {
  let hash = Math.imul(type.serial, 31) + kind;
  for (const { key } of properties) {
    if (typeof key !== 'string') continue;
    for (let at = Math.max(0, key.length - 12); at < key.length; at++) hash = Math.imul(hash, 31) + key.charCodeAt(at);
  }
  return hash & 0x3fffffff;
}

/** Layouts that nothing uses are kept for a while, since bullets come back, and their generated code is worth keeping. */
const IDLE_LAYOUTS = 64;

/** One Layout for each plan. */
export class Layouts {
  private readonly byHash = new Map<number, Layout[]>();
  private readonly idle = new Set<Layout>();
  private recent: Layout | undefined;

  for(plan: LayoutPlan): Layout {
    if (this.recent?.fits(plan)) return this.recent;
    const hash = hashOf(plan);
    return (this.recent = this.byHash.get(hash)?.find((layout) => layout.fits(plan)) ?? new Layout(plan, hash));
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
