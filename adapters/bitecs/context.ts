import type { Rewind } from 'tickback';
import { has, wrongArgument } from '../shared/checks.js';
import { describeNewFields } from '../shared/probe.js';
import { BITECS_VERSIONS } from '../shared/ranges.js';
import { checkVersion } from '../shared/versions.js';
import type { QueryView, WorldView } from './tables.js';

// bitecs registers its symbols, so these hold for every copy of it.
export const INTERNAL = Symbol.for('bitecs_internal');
const RELATION_DATA = Symbol.for('bitecs-relationData');

export interface SparseSet {
  readonly sparse: number[];
  readonly dense: number[] | Uint32Array;
}

/** The parts of a world's insides that the adapter reads. */
export interface Context extends WorldView {
  readonly queries: Set<QueryView & SparseSet>;
  readonly hierarchyData: Map<object, { depthToEntities: Map<number, SparseSet> }>;
}

const PARTS = ['entityIndex.dense', 'entityMasks', 'componentMap', 'queries', 'hierarchyData'];
/** All that a world of bitecs 0.4 has inside. */
const FIELDS = `entityIndex entityMasks entityComponents bitflag componentMap componentCount queries queriesHashMap notQueries
  dirtyQueries entitiesWithRelations hierarchyData hierarchyActiveRelations hierarchyQueryCache`;

export function contextOf(rewind: Rewind, world: object): Context {
  const context: unknown = Reflect.get(Object(world), INTERNAL);
  if (!context) throw wrongArgument('trackBitecs', 'a world from createWorld() of bitecs 0.3.40 to 0.4');
  const missing = PARTS.find((part) => !has(context, 'object', part));
  checkVersion(rewind, BITECS_VERSIONS, {
    missing: missing && `the world's ${missing}`,
    untested: describeNewFields('world', context, FIELDS),
  });
  return context as Context;
}

/** A relation is a function that makes a store for each target on first use, and keeps them in a Map. */
export function storesOf(component: object): object {
  return (Reflect.get(component, RELATION_DATA) as { pairsMap: object } | undefined)?.pairsMap ?? component;
}
