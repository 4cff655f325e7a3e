import type { Rewind, TrackOptions } from 'tickback';
import { fillBodyTable } from './rapier/body-table.js';
import { namesOf } from './rapier/names.js';
import { PagedSnapshot } from './rapier/paged-snapshot.js';
import type { RapierWorld } from './rapier/types.js';
import { isRaw, WasmState } from './rapier/wasm-state.js';
import { has, wrongArgument } from './shared/checks.js';
import { addCompanion } from './shared/companion.js';

/**
 * Rewinds a Rapier world, 2D or 3D. The world and its bodies, colliders and joints stay the same objects, so the game
 * keeps using the references that it has. `NAME.bodies.3.y` is the height of body 3. Returns a function that untracks it.
 */
export function trackRapier(rewind: Rewind, name: string, world: RapierWorld): () => void {
  if (!has(world, 'function', 'takeSnapshot', 'forEachRigidBody') || !has(world, 'object', 'bodies'))
    throw wrongArgument('trackRapier', 'a Rapier World that has not been freed');
  const wasm = new WasmState(world);
  const paged = new PagedSnapshot();
  const bodies = new Map<number, Record<string, unknown>>();

  function sample(): Uint8Array | undefined {
    const snapshot = wasm.save();
    if (snapshot) fillBodyTable(bodies, world);
    else bodies.clear();
    return snapshot && paged.write(snapshot);
  }

  rewind.track(name, { bodies, world }, optionsFor(world));
  return addCompanion(rewind, name, 'Snapshot', (snapshotName) =>
    rewind.bind(snapshotName, sample, (pages) => wasm.restore(pages && paged.read(pages)), { copy: true }),
  );
}

/** Keeps WASM pointers out of the history, and the fields that a lookup by handle, a query or a debug drawing writes. */
function optionsFor(world: RapierWorld): TrackOptions {
  const handleMap: unknown = Object.getPrototypeOf(Reflect.get(world, 'bodies').map);
  const narrowPhase: unknown = Reflect.get(world, 'narrowPhase');
  const debugRenderer: unknown = Reflect.get(world, 'debugRenderPipeline');
  const isHandleMap = (value: object): boolean => Object.getPrototypeOf(value) === handleMap;
  return {
    opaque: isRaw,
    ignore(owner, key): boolean {
      if (key === 'fconv' || key === 'uconv') return isHandleMap(owner);
      return owner === narrowPhase ? key === 'tempManifold' : owner === debugRenderer && key !== 'raw';
    },
    claims: (value) => isRaw(value) || isHandleMap(value) || value === narrowPhase || value === debugRenderer,
    names: namesOf(world),
  };
}
