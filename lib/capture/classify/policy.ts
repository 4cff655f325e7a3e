import { isObjectKind, Kind } from '../../store/format.js';

export interface TrackOptions {
  /** Keys that are neither recorded nor restored, at any depth. */
  ignore?: readonly PropertyKey[] | ((owner: object, key: PropertyKey) => boolean);
  /** Objects kept by reference and never entered. Functions and host objects always are, unless given as a root. */
  opaque?: (value: object) => boolean;
  /** Record only Tracked fields and the members of arrays, Maps and Sets. Plain fields are read once and then taken as constant. */
  trackedOnly?: boolean;
  /** Objects that take this root's options, whichever root reaches them first: an engine's, held by the game's own. */
  claims?: (value: object) => boolean;
  /** Runs after each restore: mark things dirty, redraw. It is given the frame's objects that have this root's options. */
  afterRestore?: (objects: Iterable<object>) => void;
  /** False for what is cosmetic: it is restored as usual, but a replay reports no difference in it. Default true. */
  compare?: boolean;
  /**
   * For an adapter: the engine's own classes, functions, promises and proxies, whose hidden state needs no warning.
   * It is asked about such values under every root.
   */
  harmless?: (value: object) => boolean;
  /** Adds to the rewind's `names`: an adapter gives an engine's classes here. */
  names?: Readonly<Record<string, object | symbol>>;
}

export interface BindOptions extends Omit<TrackOptions, 'trackedOnly'> {
  /** Stores the value by copy, as changes; `set` receives a fresh one. `ignore` and `opaque` do not apply. */
  copy?: boolean;
  /** The value's objects never change: each is read once, and `set` receives the old ones themselves. */
  immutable?: boolean;
}

/**
 * Which nodes get compared each tick:
 * - `scan`: all.
 * - `watch`: those written through a proxy.
 * - `fixed`: collections, but no plain object.
 * - `immutable`: none.
 * - `copy`: all, but they are the rewind's own copies, so they are never restored.
 */
export type Mode = 'scan' | 'watch' | 'fixed' | 'immutable' | 'copy';

/** How one root treats what it reaches. */
export class Policy {
  private static count = 0;
  readonly serial: number = Policy.count++;
  /** The same options, for an object that must be scanned after all. */
  readonly scanned: Policy;
  readonly ignores: ((owner: object, key: PropertyKey) => boolean) | undefined;
  readonly opaque: ((value: object) => boolean) | undefined;
  readonly claims: ((value: object) => boolean) | undefined;
  readonly harmless: ((value: object) => boolean) | undefined;
  readonly isCompared: boolean;

  constructor(
    readonly mode: Mode,
    options: TrackOptions = {},
    readonly root?: string,
    /** The policies of the rewind's present roots that claim objects. */
    private readonly claimants: readonly Policy[] = [],
  ) {
    const { ignore } = options;
    const keys = new Set(
      typeof ignore === 'object' ? ignore.map((key) => (typeof key === 'number' ? `${key}` : key)) : [],
    );
    this.ignores =
      typeof ignore === 'function' ? ignore : keys.size > 0 ? (_, key): boolean => keys.has(key as string) : undefined;
    this.opaque = options.opaque;
    this.claims = options.claims;
    this.harmless = options.harmless;
    this.isCompared = options.compare ?? true;
    this.scanned = mode === 'scan' || mode === 'copy' ? this : new Policy('scan', options, root, claimants);
  }

  /** The policy for an object that is first reached under this one. */
  for(object: object): Policy {
    const { claimants } = this;
    for (let index = 0; index < claimants.length; index++)
      if (claimants[index].claims!(object)) return claimants[index];
    return this;
  }

  /** Whether objects of this kind are read once, and then neither compared nor restored. */
  takesAsConstant(kind: Kind): boolean {
    return this.mode === 'fixed' ? isObjectKind(kind) : this.mode === 'immutable' && kind !== Kind.Cell;
  }
}
