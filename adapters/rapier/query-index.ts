import type { RapierWorld, Vector } from './types.js';
import { emptyLike, type Raw, replace, type WasmState } from './wasm-state.js';

interface QueryPipeline {
  readonly raw: Raw & { update(...sets: Raw[]): void };
}

/** A world of Rapier 0.17 or earlier. */
interface IndexedWorld extends RapierWorld {
  readonly queryPipeline: QueryPipeline;
  collidersWithAabbIntersectingAabb(center: Vector, halfExtents: Vector, visit: () => boolean): void;
}

const FAR = 1e30;

export function hasQueryIndex(world: RapierWorld): world is IndexedWorld {
  return 'queryPipeline' in world;
}

/**
 * Up to Rapier 0.17, ray casts and character controllers search an index that no snapshot holds. Each step builds it
 * afresh from the colliders, and it knows nothing of those that are added or moved afterwards. So this keeps the
 * colliders as they were at the last build, and a restore builds the index from those.
 */
export class QueryIndex {
  /** A snapshot of a world with nothing but those colliders. Undefined while the index is empty. */
  colliders: Uint8Array | undefined;
  private readonly pipeline: QueryPipeline;

  constructor(
    world: IndexedWorld,
    private readonly wasm: WasmState,
  ) {
    this.pipeline = world.queryPipeline;
    if (!isIndexEmpty(world)) this.colliders = this.wasm.savePart('colliders');
  }

  /** Starts to follow the builds. Returns a function that stops it. */
  follow(): () => void {
    const { raw } = this.pipeline;
    const { update } = raw;
    raw.update = (...sets): void => {
      update.apply(raw, sets);
      this.colliders = this.wasm.savePart('colliders');
    };
    return (): void => void (raw.update = update);
  }

  restore(colliders: Uint8Array | undefined): void {
    const { raw } = this.pipeline;
    this.colliders = colliders;
    // The game had freed the world by this frame.
    if (raw.__wbg_ptr === 0) return;
    replace(raw, emptyLike(raw));
    if (!colliders) return;
    const decoded = this.wasm.decode(colliders);
    const sets = [decoded.takeBodies(), decoded.takeColliders()];
    const { update } = Object.getPrototypeOf(raw) as typeof raw;
    // Rapier 0.12 takes the bodies first, and does not look at them.
    update.apply(raw, sets.slice(-update.length));
    for (const each of [decoded, ...sets]) each.free();
  }
}

function isIndexEmpty(world: IndexedWorld): boolean {
  let isEmpty = true;
  world.collidersWithAabbIntersectingAabb({ x: 0, y: 0, z: 0 }, { x: FAR, y: FAR, z: FAR }, () => (isEmpty = false));
  return isEmpty;
}
