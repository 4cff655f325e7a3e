import type { Context, SparseSet } from './context.js';

/** bitecs's set of entities in a Uint32Array, with the same order of members, and its state in fields. */
export class BufferedSet implements SparseSet {
  declare sparse: number[];
  declare members: Uint32Array;
  declare size: number;

  get dense(): Uint32Array {
    return this.members.subarray(0, this.size);
  }

  has(entity: number): boolean {
    const index = this.sparse[entity];
    return index < this.size && this.members[index] === entity;
  }

  add(entity: number): void {
    if (this.has(entity)) return;
    if (this.size === this.members.length) this.grow();
    this.put(entity, this.size++);
  }

  remove(entity: number): void {
    if (this.has(entity)) this.put(this.members[--this.size], this.sparse[entity]);
  }

  reset(): void {
    this.size = this.sparse.length = 0;
  }

  sort(compare?: (a: number, b: number) => number): void {
    [...this.dense].sort(compare).forEach((entity, index) => this.put(entity, index));
  }

  private put(entity: number, index: number): void {
    this.members[index] = entity;
    this.sparse[entity] = index;
  }

  private grow(): void {
    const { members } = this;
    // Shared where bitecs made it so, for a game that hands it to a worker.
    const Memory = members.buffer.constructor as ArrayBufferConstructor;
    this.members = new Uint32Array(new Memory(members.byteLength * 2));
    this.members.set(members);
  }
}

/**
 * The sets behind `asBuffer` queries and hierarchies keep their size in a closure, out of a restore's reach.
 * Each new one is turned into a BufferedSet where it stands.
 */
export function openBufferedSets({ queries, hierarchyData }: Context): void {
  queries.forEach(open);
  for (const { depthToEntities } of hierarchyData.values()) depthToEntities.forEach(open);
}

function open(set: SparseSet): void {
  if (set instanceof BufferedSet || Array.isArray(set.dense)) return;
  const { buffer, length } = set.dense;
  for (const key of ['dense', 'has', 'add', 'remove', 'reset', 'sort']) Reflect.deleteProperty(set, key);
  Object.assign(Object.setPrototypeOf(set, BufferedSet.prototype), { members: new Uint32Array(buffer), size: length });
}
