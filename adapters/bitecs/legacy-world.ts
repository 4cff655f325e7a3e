import { type BindOptions, type Rewind, TickbackError } from 'tickback';
import { has } from '../shared/checks.js';
import { BITECS_VERSIONS } from '../shared/ranges.js';
import { checkVersion } from '../shared/versions.js';
import { IdAllocator, LIBRARY_FUNCTIONS, type LegacyBitecs } from './id-allocator.js';
import type { QueryView, WorldReader, WorldView } from './tables.js';

interface LegacyQuery {
  readonly dense: number[];
  readonly components: object[];
  readonly notComponents: object[];
}

/** bitecs 0.3 keeps its fields under symbols of its own, which only their descriptions identify. */
function symbolOf(owner: object, description: string): symbol | undefined {
  return Object.getOwnPropertySymbols(owner).find((symbol) => symbol.description === description);
}

function fieldOf<T>(owner: object, description: string): T | undefined {
  const symbol = symbolOf(owner, description);
  return symbol && (Reflect.get(owner, symbol) as T);
}

export function isLegacyWorld(world: unknown): boolean {
  return symbolOf(Object(world), 'entitySparseSet') !== undefined;
}

/** A list field such as `[Types.f32, 3]` is one small view for each possible entity, all over this one array. */
function flatArrayOf(store: object): object | undefined {
  return Array.isArray(store) ? fieldOf(store, 'parentArray') : undefined;
}

/** A world of bitecs 0.3. */
export class LegacyWorld implements WorldReader {
  readonly options: BindOptions = {
    opaque: (value) => flatArrayOf(value) !== undefined,
    claims: (value) => flatArrayOf(value) !== undefined,
  };
  private readonly ids: IdAllocator;

  constructor(
    private readonly rewind: Rewind,
    private readonly world: object,
    library: object,
  ) {
    const isRecent = symbolOf(world, 'manualEntityRecycling') !== undefined;
    checkVersion(rewind, BITECS_VERSIONS, { missing: !isRecent && 'manual entity recycling' });
    const bitecs = library as LegacyBitecs;
    const isItsLibrary =
      has(bitecs, 'function', ...LIBRARY_FUNCTIONS) && symbolOf(bitecs.resetWorld({}, 0), 'entitySparseSet')! in world;
    if (!isItsLibrary) {
      const message = `This world was made by another copy of bitecs than the one that trackBitecs imports. Pass the game's copy as the fifth argument, since bitecs 0.3 keeps its entity ids there.`;
      throw new TickbackError('BAD_ARGUMENT', message);
    }
    this.ids = new IdAllocator(bitecs, world, (description) => symbolOf(world, description)!);
  }

  bindIds(name: string): void {
    const { ids } = this;
    this.rewind.bind(name, ids.read.bind(ids), ids.write.bind(ids), { copy: true });
  }

  storesOf(component: object): object {
    if (ArrayBuffer.isView(component)) return component;
    const fields = (): [string, object][] =>
      Object.entries(component).map(([key, store]) => [key, this.storesOf(Object(store))]);
    return flatArrayOf(component) ?? Object.fromEntries(fields());
  }

  /** A world that the game has deleted has no fields left, and reads as an empty one. */
  read(): WorldView {
    const { world } = this;
    const dense = fieldOf<number[]>(world, 'entityArray') ?? [];
    const maxId = dense.reduce((highest, entity) => Math.max(highest, entity), 0);
    return {
      entityIndex: { dense, aliveCount: dense.length, maxId, entityMask: -1 },
      entityMasks: fieldOf(world, 'entityMasks') ?? [],
      componentMap: fieldOf(world, 'componentMap') ?? new Map(),
      queries: [...(fieldOf<Set<LegacyQuery>>(world, 'queries') ?? [])].map(viewOf),
    };
  }
}

function viewOf({ dense, components, notComponents }: LegacyQuery): QueryView {
  return { dense, allComponents: [...components, ...notComponents], notComponents, orComponents: [] };
}
