import { TickbackError } from 'tickback';
import { has } from '../shared/checks.js';
import type { RapierWorld, Vector } from './types.js';

/** wasm-bindgen's wrapper of a Rust value. Its pointer is 0 once the value is freed. */
export interface Raw {
  __wbg_ptr: number;
  __destroy_into_raw(): number;
  free(): void;
}

type Deserialized = Raw & Record<string, () => Raw>;
type Serializer = Raw & { deserializeAll(snapshot: Uint8Array): Deserialized | undefined };

interface Pipeline {
  serializeAll(gravity: Vector, ...parts: { raw: Raw }[]): Uint8Array;
}

/** The parts of a world that a snapshot holds, in its order, and the method that takes each out of a decoded one. */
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
/** `QueryIndex` restores what this part holds. */
const QUERY_INDEX = 'queryPipeline';
/** Soft bodies came with 0.21, and the query pipeline went with 0.18. */
const OPTIONAL_PARTS = ['softBodies', QUERY_INDEX];
const KNOWN_PARTS = [...Object.keys(SAVED_PARTS), ...WORKSPACES, QUERY_INDEX];
const CONTROLLER_SETS = ['characterControllers', 'pidControllers', 'vehicleControllers'];

export function isRaw(value: object): value is Raw {
  return Object.hasOwn(value, '__wbg_ptr');
}

/** A part that the adapter needs, and that this world lacks or wraps in another way. */
export function missingPart(world: RapierWorld): string | undefined {
  return partsOf(world).find(
    (part) =>
      !has(world, 'number', `${part}.raw.__wbg_ptr`) || !has(world, 'function', `${part}.raw.__destroy_into_raw`),
  );
}

/** The parts in WASM memory that a later Rapier has added. */
export function unknownParts(world: RapierWorld): string[] {
  return Object.keys(world).filter((part) => !KNOWN_PARTS.includes(part) && has(world, 'object', `${part}.raw`));
}

function partsOf(world: RapierWorld): string[] {
  return KNOWN_PARTS.filter((part) => part in world || !OPTIONAL_PARTS.includes(part));
}

/**
 * The half of a world that lives in WASM memory. `World.restoreSnapshot` would make a new world, and leave the game
 * holding dead bodies. This moves the decoded values under the wrappers that the world already has.
 */
export class WasmState {
  readonly parts = new Map<string, Raw>();
  private readonly serializer: Serializer;

  constructor(private readonly world: RapierWorld) {
    for (const part of partsOf(world)) this.parts.set(part, Reflect.get(world, part).raw as Raw);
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
    for (const [part, raw] of this.parts)
      if (WORKSPACES.includes(part) || (part === QUERY_INDEX && raw.__wbg_ptr === 0)) replace(raw, emptyLike(raw));
    this.load(snapshot);
  }

  /** Replaces the parts that a snapshot holds. */
  protected load(snapshot: Uint8Array): void {
    const decoded = this.decode(snapshot);
    for (const [part, raw] of this.parts) if (part in SAVED_PARTS) replace(raw, decoded[SAVED_PARTS[part]]());
    decoded.free();
  }

  /** A snapshot of a world that has nothing but this part. For a Rapier without soft bodies. */
  savePart(part: string): Uint8Array {
    const saved = [...this.parts].filter(([name]) => name in SAVED_PARTS);
    const raws = saved.map(([name, raw]) => (name === part ? raw : emptyLike(raw)));
    const pipeline = Reflect.get(this.world, 'serializationPipeline') as Pipeline;
    const snapshot = pipeline.serializeAll({ x: 0, y: 0, z: 0 }, ...raws.map((raw) => ({ raw })));
    for (const raw of raws) if (raw !== this.parts.get(part)) raw.free();
    return snapshot;
  }

  /** The caller frees the result. */
  decode(snapshot: Uint8Array): Deserialized {
    const decoded = this.serializer.deserializeAll(snapshot);
    if (decoded) return decoded;
    const message = 'Rapier cannot read this snapshot. Load it with the package and version that recorded it.';
    throw new TickbackError('BAD_SNAPSHOT', message);
  }
}

export function emptyLike(raw: Raw): Raw {
  return new (raw.constructor as new () => Raw)();
}

function release(raw: Raw): void {
  if (raw.__wbg_ptr !== 0) raw.free();
}

export function replace(raw: Raw, donor: Raw): void {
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
