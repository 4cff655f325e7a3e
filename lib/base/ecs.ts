// Tells apart the entities that have had one id in turn, under a root of the bitecs adapter. bitecs makes a new Set of
// components for each entity that it adds, so that Set stands for one life of an id.
import type { ValueReader } from './value-reader.js';

/** What the adapter keeps beside the components. */
const NOT_STORES: readonly unknown[] = ['world', 'queries'];

const NO_VERSIONS = -1;

export interface Ecs<Ref> {
  readonly root: Ref;
  /** The child of the root that was asked about, or that holds what was. */
  readonly store: Ref;
  /** A Map from each living entity to its life. */
  readonly lives: Ref;
  /** Takes the version off an entity's id, which leaves its row. */
  readonly mask: number;
}

/** The ECS that a store, or a part of one, belongs to. */
export function ecsOf<Ref>(reader: ValueReader<Ref>, part: Ref): Ecs<Ref> | undefined {
  let [store, root] = [part, part];
  for (let owner; (owner = reader.ownerOf(root));) [store, root] = [root, owner];
  const isObject = (ref: Ref | undefined): ref is Ref => ref !== undefined && reader.kindOf(ref) === 'object';
  const world = root !== part && isObject(root) ? reader.field(root, 'world') : undefined;
  if (!isObject(world) || !reader.field(root, 'entities')) return undefined;
  // bitecs 0.3 has no context.
  const context = reader.symbolField(world, 'bitecs_internal');
  const lives = isObject(context)
    ? reader.field(context, 'entityComponents')
    : reader.symbolField(world, 'entityComponents');
  if (!lives || reader.kindOf(lives) !== 'map' || NOT_STORES.includes(reader.keyOf(store))) return undefined;
  const index = isObject(context) ? reader.field(context, 'entityIndex') : undefined;
  const setting = (name: string): unknown =>
    isObject(index) && (reader.field(index, name) as { value: unknown } | undefined)?.value;
  return { root, store, lives, mask: setting('versioning') ? Number(setting('entityMask')) : NO_VERSIONS };
}

/** Gives a function for the life of the entity that has a row now. Ids with versions are all read once, here. */
export function livesByRow<Ref>(reader: ValueReader<Ref>, { lives, mask }: Ecs<Ref>): (row: number) => Ref | undefined {
  if (mask === NO_VERSIONS) return (row) => reader.entry(lives, row);
  const byRow = new Map([...reader.children(lives)].map((life) => [Number(reader.keyOf(life)) & mask, life]));
  return (row) => byRow.get(row);
}

/** A column's cell for the entity whose life is the node with this id, while that entity lives. */
export function cellOfLife<Ref>(reader: ValueReader<Ref>, column: Ref, id: number): Ref | undefined {
  const ecs = ecsOf(reader, column);
  const life = ecs && [...reader.children(ecs.lives)].find((each) => reader.idOf(each) === id);
  const row = life ? Number(reader.keyOf(life)) & ecs.mask : Infinity;
  return row < reader.count(column) ? reader.member(column, row) : undefined;
}
