import { during, override } from './override.js';
import { isParticleSystem } from './rules.js';
import type { ParticleSystem, Scene } from './types.js';

/** Says whether a particle system takes a step in this render. */
export type ParticleGate = (system: ParticleSystem) => boolean;

const gates = new WeakMap<Scene, ParticleGate>();
const patched = new WeakSet<object>();

/**
 * Particles move as they are drawn, from the moment that their shader and texture are ready. This lets `gate` decide in
 * place of that. Returns a function that undoes it.
 */
export function gateParticles(scene: Scene, gate: ParticleGate): () => void {
  gates.set(scene, gate);
  return (): void => void gates.delete(scene);
}

/** Call it before the scene steps its particles. */
export function patchParticleClasses(scene: Scene): void {
  for (const system of scene.particleSystems) if (isParticleSystem(system)) patchClassOf(system);
}

/** The class is patched, and not each system, because a sub-emitter is made and stepped within one render. */
function patchClassOf(system: ParticleSystem): void {
  let prototype = Object.getPrototypeOf(system) as ParticleSystem;
  while (!Object.hasOwn(prototype, '_appendParticleVertex'))
    prototype = Object.getPrototypeOf(prototype) as ParticleSystem;
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const { animate } = prototype;
  prototype.animate = function (preWarmOnly): void {
    const gate = gates.get(this._scene);
    if (preWarmOnly || !gate) animate.call(this, preWarmOnly);
    else if (gate(this)) during([override(this, { isReady: () => true })], () => animate.call(this));
  };
}
