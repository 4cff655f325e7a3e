import { has, unsupportedVersion, wrongArgument } from '../shared/checks.js';

// bitecs registers its symbols, so these hold for every copy of it.
const INTERNAL = Symbol.for('bitecs_internal');
const RELATION_DATA = Symbol.for('bitecs-relationData');

export interface SparseSet {
  readonly sparse: number[];
  readonly dense: number[] | Uint32Array;
}

export interface Query extends SparseSet {
  readonly allComponents: object[];
  readonly notComponents: object[];
  readonly orComponents: object[];
}

/** The parts of a world's insides that the adapter reads. */
export interface Context {
  readonly entityIndex: { dense: number[]; aliveCount: number; maxId: number; entityMask: number };
  readonly entityMasks: number[][];
  readonly componentMap: Map<object, { generationId: number; bitflag: number }>;
  readonly queries: Set<Query>;
  readonly hierarchyData: Map<object, { depthToEntities: Map<number, SparseSet> }>;
}

const PARTS = ['entityIndex.dense', 'entityMasks', 'componentMap', 'queries', 'hierarchyData'];

export function contextOf(world: object): Context {
  const context: unknown = Reflect.get(Object(world), INTERNAL);
  if (!context) throw wrongArgument('trackBitecs', 'a world from createWorld() of bitecs 0.4');
  const missing = PARTS.find((part) => !has(context, 'object', part));
  if (missing) throw unsupportedVersion('trackBitecs', `the world's ${missing}`, 'bitecs 0.4');
  return context as Context;
}

/** A relation is a function that makes a store for each target on first use, and keeps them in a Map. */
export function storesOf(component: object): object {
  return (Reflect.get(component, RELATION_DATA) as { pairsMap: object } | undefined)?.pairsMap ?? component;
}
