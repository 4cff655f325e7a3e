import type { Rewind, TrackOptions } from 'tickback';
import { fillBodyTable, updateRows } from './rapier/body-table.js';
import { namesOf } from './rapier/names.js';
import { PagedSnapshot } from './rapier/paged-snapshot.js';
import { hasQueryIndex, QueryIndex } from './rapier/query-index.js';
import { hasLossySnapshots, ReloadedState } from './rapier/repeatability.js';
import type { RapierWorld } from './rapier/types.js';
import { findMemory, parryVersionIn, type ReadMemory } from './rapier/wasm-memory.js';
import { isRaw, missingPart, unknownParts, WasmState } from './rapier/wasm-state.js';
import { has, wrongArgument } from './shared/checks.js';
import { addCompanions } from './shared/companion.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { RAPIER_VERSIONS } from './shared/ranges.js';
import { checkVersion, isInRange, isRecording, warnOnce } from './shared/versions.js';

/** The versions of parry that those are built with. */
const PARRY = { oldest: '0.13', newest: '0.31' };

const VEHICLES = `Rapier's snapshot leaves out a vehicle's wheels, so they keep their present state, and a resume or a replay is not exact.`;

type Snapshot = Uint8Array | undefined;

/**
 * Rewinds a Rapier world, 2D or 3D. The world and its bodies, colliders and joints stay the same objects, so the game
 * keeps using the references that it has. `NAME.bodies.3.y` is the height of body 3. Returns a function that untracks it.
 */
export function trackRapier(rewind: Rewind, name: string, world: RapierWorld, options?: RootOptions): () => void {
  if (!isRecording(rewind)) return (): void => {};
  checkParts(rewind, world);
  const memory = findMemory(() => world.takeSnapshot());
  checkBuild(rewind, world, memory);
  const wasm = hasLossySnapshots(world) ? new ReloadedState(world, memory) : new WasmState(world);
  const index = hasQueryIndex(world) ? new QueryIndex(world, wasm) : undefined;
  const bodies = new Map<number, Record<string, unknown>>();

  function save(): Uint8Array | undefined {
    const snapshot = wasm.save();
    if (snapshot) fillBodyTable(bodies, world);
    else bodies.clear();
    return snapshot;
  }

  function restore(snapshot: Snapshot): void {
    wasm.restore(snapshot);
    if ((Reflect.get(world, 'vehicleControllers') as Set<object> | undefined)?.size) warnOnce(rewind, VEHICLES);
  }

  rewind.track(name, { bodies, world }, mergeOptions('trackRapier', optionsFor(world), options));
  const untrack = addCompanions(rewind, name, {
    Snapshot: (root) => bindSnapshot(rewind, root, save, restore),
    ...(index && {
      Queries: (root) =>
        bindSnapshot(
          rewind,
          root,
          () => index.colliders,
          (colliders) => index.restore(colliders),
        ),
    }),
  });
  // With stateEvery most frames are not saved, and the rows must come and go as they do when those run again.
  const stopRows = rewind.beforeUpdate(() => has(world, 'object', 'bodies') && updateRows(bodies, world));
  const undos = [untrack, stopRows, index?.follow(), wasm instanceof ReloadedState ? wasm.follow(rewind) : undefined];
  return (): void => undos.forEach((undo) => undo?.());
}

function bindSnapshot(rewind: Rewind, name: string, get: () => Snapshot, set: (snapshot: Snapshot) => void): void {
  let paged = new PagedSnapshot();
  function sample(): Snapshot {
    const snapshot = get();
    return snapshot && paged.write(snapshot);
  }
  function restore(pages: Snapshot): void {
    paged = new PagedSnapshot();
    set(pages && paged.read(pages));
  }
  // With stateEvery, a stretch that runs again is sampled more often, and gets other pages. The bodies are compared.
  rewind.bind(name, sample, restore, { copy: true, compare: false });
}

function checkParts(rewind: Rewind, world: RapierWorld): void {
  if (!has(world, 'function', 'takeSnapshot', 'forEachRigidBody') || !has(world, 'object', 'bodies'))
    throw wrongArgument('trackRapier', 'a Rapier World that has not been freed');
  const missing = missingPart(world);
  checkVersion(rewind, RAPIER_VERSIONS, { missing: missing && `world.${missing}.raw.__wbg_ptr` });
}

/** A world does not tell its version, so its parts and its WASM module have to. */
function checkBuild(rewind: Rewind, world: RapierWorld, memory: ReadMemory | undefined): void {
  const unknown = unknownParts(world).map((part) => `world.${part}`);
  const parry = memory && parryVersionIn(memory());
  const clue = parry ? `is built with parry ${parry}` : 'does not tell what it is built with';
  if (unknown.length > 0) checkVersion(rewind, RAPIER_VERSIONS, { untested: `has ${unknown.join(' and ')}` });
  else if (!parry || !isInRange(parry, PARRY)) checkVersion(rewind, RAPIER_VERSIONS, { untested: clue });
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
