import { TickbackError } from 'tickback';
import { has, unsupportedVersion } from '../shared/checks.js';
import type { RapierWorld } from './types.js';

/** wasm-bindgen's wrapper of a Rust value. Its pointer is 0 once the value is freed. */
interface Raw {
  __wbg_ptr: number;
  __destroy_into_raw(): number;
  free(): void;
}

type Deserialized = Raw & Record<string, () => Raw>;
type Serializer = Raw & { deserializeAll(snapshot: Uint8Array): Deserialized | undefined };

/** The parts of a world that a snapshot holds, and the method that takes each out of a decoded one. */
const SAVED_PARTS: Readonly<Record<string, string>> = {
  integrationParameters: 'takeIntegrationParameters',
  islands: 'takeIslandManager',
  broadPhase: 'takeBroadPhase',
  narrowPhase: 'takeNarrowPhase',
  bodies: 'takeBodies',
  colliders: 'takeColliders',
  softBodies: 'takeSoftBodies',
  impulseJoints: 'takeImpulseJoints',
  multibodyJoints: 'takeMultibodyJoints',
};
/** The parts that hold only scratch space, which `World.restoreSnapshot` makes anew too. */
const WORKSPACES = ['ccdSolver', 'physicsPipeline', 'serializationPipeline', 'debugRenderPipeline'];
const CONTROLLER_SETS = ['characterControllers', 'pidControllers', 'vehicleControllers'];

export function isRaw(value: object): value is Raw {
  return Object.hasOwn(value, '__wbg_ptr');
}

/**
 * The half of a world that lives in WASM memory. `World.restoreSnapshot` would make a new world, and leave the game
 * holding dead bodies. This moves the decoded values under the wrappers that the world already has.
 */
export class WasmState {
  readonly parts = new Map<string, Raw>();
  private readonly serializer: Serializer;

  constructor(private readonly world: RapierWorld) {
    for (const part of [...Object.keys(SAVED_PARTS), ...WORKSPACES]) {
      const fits =
        has(world, 'number', `${part}.raw.__wbg_ptr`) && has(world, 'function', `${part}.raw.__destroy_into_raw`);
      if (!fits) throw unsupportedVersion('trackRapier', `world.${part}.raw`, 'Rapier 0.21');
      this.parts.set(part, Reflect.get(world, part).raw as Raw);
    }
    this.serializer = this.parts.get('serializationPipeline') as Serializer;
  }

  /** Undefined once the game has freed the world. */
  save(): Uint8Array | undefined {
    if (this.serializer.__wbg_ptr === 0) return undefined;
    for (const set of CONTROLLER_SETS)
      (Reflect.get(this.world, set) as Set<object> | undefined)?.forEach(leaveToCollector);
    return this.world.takeSnapshot();
  }

  restore(snapshot: Uint8Array | undefined): void {
    if (!snapshot) return this.parts.forEach(release);
    for (const part of WORKSPACES) {
      const raw = this.parts.get(part)!;
      replace(raw, new (raw.constructor as new () => Raw)());
    }
    const decoded = this.serializer.deserializeAll(snapshot);
    if (!decoded) {
      const message = 'Rapier cannot read this snapshot. Load it with the package and version that recorded it.';
      throw new TickbackError('BAD_SNAPSHOT', message);
    }
    for (const [part, take] of Object.entries(SAVED_PARTS)) replace(this.parts.get(part)!, decoded[take]());
    decoded.free();
  }
}

function release(raw: Raw): void {
  if (raw.__wbg_ptr !== 0) raw.free();
}

function replace(raw: Raw, donor: Raw): void {
  release(raw);
  raw.__wbg_ptr = donor.__destroy_into_raw();
}

function stayAllocated(): void {}

/**
 * No snapshot holds a controller, so one that the game removes must stay usable for the frames that had it.
 * wasm-bindgen's finalizer frees it once the history lets go of it.
 */
function leaveToCollector(controller: object): void {
  for (const field of Object.values(controller)) {
    if (typeof field === 'object' && field !== null && isRaw(field)) field.free = stayAllocated;
  }
}
