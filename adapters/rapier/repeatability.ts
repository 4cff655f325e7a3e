// Rapier 0.15 to 0.19 take the order of contacts from the layout of hash maps, which no snapshot holds. So a restored
// world would drift from the original. Up to 0.18 each map also has a seed of its own, and two equal worlds drift apart.
import type { Rewind } from 'tickback';
import type { RapierWorld } from './types.js';
import { findHashSeed, type ReadMemory } from './wasm-memory.js';
import { emptyLike, WasmState } from './wasm-state.js';

type Step = (...args: unknown[]) => void;

const STEPS = ['stepWithEvents', 'step'];

/** Rapier 0.15 to 0.19, told by a field that came with the first and one that went after the last. */
export function hasLossySnapshots(world: RapierWorld): boolean {
  return 'pidControllers' in world && 'minIslandSize' in Reflect.get(world, 'integrationParameters');
}

/** Rapier 0.15 to 0.18, told in the same way. */
function hasRandomSeeds(world: RapierWorld): boolean {
  return 'numAdditionalFrictionIterations' in Reflect.get(world, 'integrationParameters');
}

/** A world that starts each frame from its snapshot of the last one, live as after a restore, and with the same seeds. */
export class ReloadedState extends WasmState {
  private readonly resetSeed: (() => void) | undefined;
  /** A decoded world lists its maps in another order, so its own snapshot is not the one that it was decoded from. */
  private restored: { given: Uint8Array; taken: Uint8Array } | undefined;

  constructor(world: RapierWorld, memory: ReadMemory | undefined) {
    super(world);
    if (memory && hasRandomSeeds(world))
      this.resetSeed = findHashSeed(memory, () => emptyLike(this.parts.get('broadPhase')!));
  }

  override save(): Uint8Array | undefined {
    const snapshot = super.save();
    return snapshot && this.restored && isSame(snapshot, this.restored.taken) ? this.restored.given : snapshot;
  }

  override restore(snapshot: Uint8Array | undefined): void {
    super.restore(snapshot);
    this.restored = snapshot && { given: snapshot.slice(), taken: super.save()! };
  }

  protected override load(snapshot: Uint8Array): void {
    this.resetSeed?.();
    super.load(snapshot);
  }

  /** Starts to reload the world between frames. Returns a function that stops it. */
  follow(rewind: Rewind): () => void {
    let isLooped = false;
    const removeHook = rewind.beforeUpdate(() => {
      isLooped = true;
      const snapshot = this.save();
      this.restored = undefined;
      if (snapshot) this.load(snapshot);
    });
    // A game that calls record() itself has no update to go before.
    const frames = rewind.frame$.subscribe(({ cause }) => {
      if (cause === 'record' && !isLooped) this.restore(this.save());
    });
    const pipeline = this.parts.get('physicsPipeline') as unknown as Record<string, Step>;
    for (const name of STEPS) {
      const step = pipeline[name];
      pipeline[name] = (...args): void => {
        this.resetSeed?.();
        step.apply(pipeline, args);
      };
    }
    return (): void => {
      removeHook();
      frames.unsubscribe();
      for (const name of STEPS) delete pipeline[name];
    };
  }
}

function isSame(first: Uint8Array, second: Uint8Array): boolean {
  return first.length === second.length && first.every((byte, index) => byte === second[index]);
}
