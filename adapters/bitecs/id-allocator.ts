/** The functions of bitecs 0.3 that the adapter calls. */
export interface LegacyBitecs {
  addEntity(world: object): number;
  removeEntity(world: object, entity: number): void;
  entityExists(world: object, entity: number): boolean;
  flushRemovedEntities(world: object): void;
  defineQuery(components: object[]): (world: object) => unknown;
  resetWorld(world: object, size?: number): object;
  resetGlobals(): void;
  setRemovedRecycleThreshold(share: number): void;
}

export const LIBRARY_FUNCTIONS: readonly (keyof LegacyBitecs)[] = [
  'addEntity',
  'removeEntity',
  'entityExists',
  'flushRemovedEntities',
  'defineQuery',
  'resetWorld',
  'resetGlobals',
  'setRemovedRecycleThreshold',
];

export interface Ids {
  /** The first id that was never given out. */
  readonly next: number;
  /** Free for reuse, oldest first. */
  readonly removed: readonly number[];
  /** Waiting for `flushRemovedEntities`. */
  readonly unflushed: readonly number[];
}

/** Put at the end of a list, to tell when all of the list has been taken. */
const END = -1;
const ignore = (): void => {};
const INERT = { has: (): boolean => true, add: ignore, remove: ignore, get: ignore, set: ignore, delete: ignore };

/** The tracked worlds of each copy of bitecs. */
const allocators = new WeakMap<object, Set<IdAllocator>>();

/**
 * bitecs 0.3 gives out entity ids from module variables that all its worlds share, and exports none of them. This reads
 * and sets them by adding and removing entities in a decoy: a stand-in for the world that keeps nothing.
 */
export class IdAllocator {
  private readonly peers: Set<IdAllocator>;
  /** bitecs remembers the world that each id was last added to. Between uses, the decoy answers as the real world. */
  private readonly decoy: Record<symbol, unknown>;
  private readonly inertFields: Record<symbol, unknown>;
  private readonly keys: Record<'manual' | 'size' | 'entities' | 'queries' | 'queryMap', symbol>;

  constructor(
    private readonly bitecs: LegacyBitecs,
    private readonly world: object,
    keyOf: (description: string) => symbol,
  ) {
    this.peers = (allocators.get(bitecs.addEntity) ?? new Set<IdAllocator>()).add(this);
    allocators.set(bitecs.addEntity, this.peers);
    this.decoy = Object.create(world) as Record<symbol, unknown>;
    this.keys = {
      manual: keyOf('manualEntityRecycling'),
      size: keyOf('size'),
      entities: keyOf('entitySparseSet'),
      queries: keyOf('queries'),
      queryMap: keyOf('queryMap'),
    };
    this.inertFields = Object.fromEntries([
      ...['entitySparseSet', 'entityComponents', 'localEntities', 'localEntityLookup'].map((key) => [
        keyOf(key),
        INERT,
      ]),
      ...['queries', 'notQueries', 'entityMasks', '$dirtyQueries'].map((key) => [keyOf(key), []]),
      [this.keys.size, Infinity],
    ]);
  }

  read(): Ids {
    return this.withDecoys(() => {
      this.free([END], false);
      this.bitecs.flushRemovedEntities(this.recycling(true));
      this.free([END], false);
      const [removed, unflushed] = [this.takeToEnd(), this.takeToEnd()];
      this.free(removed, false);
      this.free(unflushed, true);
      return { next: this.countIds(), removed, unflushed };
    });
  }

  write({ next, removed, unflushed }: Ids): void {
    const { bitecs } = this;
    const owners = [this, ...this.peers].filter((peer) => this.keys.entities in peer.world);
    this.withDecoys(() => {
      const threshold = this.findThreshold();
      bitecs.resetGlobals();
      bitecs.setRemovedRecycleThreshold(threshold);
      for (let entity = 0; entity < next; entity++) {
        const owner = owners.find(({ world }) => bitecs.entityExists(world, entity)) ?? this;
        bitecs.addEntity(owner.recycling(true));
      }
      this.free(removed, false);
      this.free(unflushed, true);
    });
  }

  private withDecoys<T>(action: () => T): T {
    for (const { decoy } of this.peers) Object.assign(decoy, this.inertFields);
    try {
      return action();
    } finally {
      for (const { decoy } of this.peers) for (const key of Object.getOwnPropertySymbols(decoy)) delete decoy[key];
    }
  }

  /** With manual recycling, a removed id waits for a flush, and a flushed one is reused at once. */
  private recycling(isManual: boolean): object {
    this.decoy[this.keys.manual] = isManual;
    return this.decoy;
  }

  private free(entities: readonly number[], waitsForFlush: boolean): void {
    for (const entity of entities) this.bitecs.removeEntity(this.recycling(waitsForFlush), entity);
  }

  private takeToEnd(): number[] {
    const taken: number[] = [];
    for (let entity; (entity = this.bitecs.addEntity(this.recycling(true))) !== END;) taken.push(entity);
    return taken;
  }

  /** A new query asks its world about each id that was ever given out. */
  private countIds(): number {
    const { keys } = this;
    let count = 0;
    const counter = { has: (): boolean => ++count < 0 };
    const world = {
      ...this.inertFields,
      [keys.entities]: counter,
      [keys.queries]: new Set(),
      [keys.queryMap]: new Map(),
    };
    this.bitecs.defineQuery([])(world);
    return count;
  }

  /**
   * `resetGlobals` forgets how many removed ids bitecs lets pile up before it reuses one, as a share of a world's size.
   * This piles them up until it does, and so spoils the ids.
   */
  private findThreshold(): number {
    const { bitecs } = this;
    const size = Reflect.get(bitecs.resetWorld({}), this.keys.size) as number;
    this.free([END], false);
    this.takeToEnd();
    let tolerated = 0;
    for (; tolerated < size; tolerated++) {
      this.free([END], false);
      if (bitecs.addEntity(this.recycling(false)) === END) break;
    }
    return tolerated / size;
  }
}
