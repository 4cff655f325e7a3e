import { trackRapier } from '../../adapters/rapier.js';
import type { RapierWorld } from '../../adapters/rapier/types.js';
import { isRaw } from '../../adapters/rapier/wasm-state.js';
import { hasKeys } from '../../adapters/shared/caches.js';
import { messageOf, warn } from '../base/errors.js';
import type { Engine, Host } from './engine.js';

const isWorld = (value: object): boolean => hasKeys(value, 'takeSnapshot', 'forEachRigidBody', 'bodies');

/** A scan cannot add a root, so a world is tracked from the frame after the one that first reaches it. */
export function rapier({ rewind }: Host): Engine {
  const seen = new WeakSet<object>();
  const waiting: object[] = [];
  let count = 0;
  return {
    names: /^(?:@dimforge[/_]rapier.*|RAPIER)$/,
    recognizes: (value) => isWorld(value) || isRaw(value),
    claims: isRaw,
    // A world that the game has tracked itself has been read by then, and is not asked about.
    opaque(value): boolean {
      if (isWorld(value) && !seen.has(value)) waiting.push(value);
      if (isWorld(value)) seen.add(value);
      return isRaw(value);
    },
    ignore: (owner, key) => (key === 'fconv' || key === 'uconv' || key === 'tempManifold') && !Array.isArray(owner),
    sample(): boolean {
      for (const world of waiting.splice(0)) {
        try {
          trackRapier(rewind, ++count === 1 ? 'rapier' : `rapier${count}`, world as RapierWorld);
        } catch (error) {
          warn(`A Rapier world is not rewound: ${messageOf(error)}`);
        }
      }
      return false;
    },
  };
}
