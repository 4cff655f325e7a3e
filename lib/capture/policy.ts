export interface TrackOptions {
  /** Keys that are neither recorded nor restored, at any depth. */
  ignore?: readonly PropertyKey[] | ((owner: object, key: PropertyKey) => boolean);
  /** Objects kept by reference and never entered. Functions and host objects always are, unless given as a root. */
  opaque?: (value: object) => boolean;
  /** Record only Tracked fields and the members of arrays, Maps and Sets. Plain fields are read once and then taken as constant. */
  trackedOnly?: boolean;
  /** Runs after each restore: mark things dirty, redraw. */
  afterRestore?: () => void;
}

/**
 * Which nodes get compared each tick:
 * - `scan`: all.
 * - `watch`: those written through a proxy.
 * - `fixed`: collections, but no plain object.
 * - `copy`: all, but they are the rewind's own copies, so they are never restored.
 */
export type Mode = 'scan' | 'watch' | 'fixed' | 'copy';

/** How one root treats what it reaches. */
export class Policy {
  /** The same options, for an object that must be scanned after all. */
  readonly scanned: Policy;
  readonly ignores: ((owner: object, key: PropertyKey) => boolean) | undefined;
  readonly opaque: ((value: object) => boolean) | undefined;

  constructor(
    readonly mode: Mode,
    options: TrackOptions = {},
  ) {
    const { ignore } = options;
    const keys = new Set(
      typeof ignore === 'object' ? ignore.map((key) => (typeof key === 'number' ? `${key}` : key)) : [],
    );
    this.ignores =
      typeof ignore === 'function' ? ignore : keys.size > 0 ? (_, key): boolean => keys.has(key as string) : undefined;
    this.opaque = options.opaque;
    this.scanned = mode === 'watch' || mode === 'fixed' ? new Policy('scan', options) : this;
  }
}
