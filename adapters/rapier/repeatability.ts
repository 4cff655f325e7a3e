import type { RapierWorld } from './types.js';
import type { WasmState } from './wasm-state.js';

type Step = (...args: unknown[]) => void;

const STEPS = ['stepWithEvents', 'step'];

/**
 * Rapier 0.15 to 0.18, told by a field that came with the first and one that went after the last. These go through hash
 * maps with random seeds, so two equal worlds drift apart, with tickback or without it.
 */
export function isUnrepeatable(world: RapierWorld): boolean {
  return 'pidControllers' in world && 'numAdditionalFrictionIterations' in Reflect.get(world, 'integrationParameters');
}

/**
 * Rapier 0.18 and 0.19, told in the same way. Their snapshots leave out a part of the broad phase that decides the order
 * of contacts, so a restored world drifts from the original.
 */
export function hasLossySnapshots(world: RapierWorld): boolean {
  return !('queryPipeline' in world) && 'minIslandSize' in Reflect.get(world, 'integrationParameters');
}

/** Starts each step from only what a snapshot keeps, live as after a restore. Returns a function that stops it. */
export function reloadBeforeSteps(wasm: WasmState): () => void {
  const pipeline = wasm.parts.get('physicsPipeline') as unknown as Record<string, Step>;
  for (const name of STEPS) {
    const step = pipeline[name];
    pipeline[name] = (...args): void => {
      wasm.reloadPart('broadPhase');
      step.apply(pipeline, args);
    };
  }
  return (): void => STEPS.forEach((name) => delete pipeline[name]);
}
