import type { Literal } from './scanner.js';

export type ValueKind = 'object' | 'array' | 'map' | 'set' | 'date' | 'typed array' | 'bytes';

/** Reads one kind of state. A `Ref` is a value together with the way that led to it. */
export interface ValueReader<Ref> {
  /** Undefined for a primitive, and for what is kept by reference. */
  kindOf(ref: Ref): ValueKind | undefined;
  /** The name, index or Map key under which a child is held. */
  keyOf(child: Ref): unknown;
  /** The `length` or `size` of a collection. */
  count(collection: Ref): number;
  /** The count as a value that a path can end in. */
  countRef(collection: Ref, name: string): Ref | undefined;
  /** Fields first, then members. Holes are left out. */
  children(owner: Ref): Iterable<Ref>;
  field(owner: Ref, name: string): Ref | undefined;
  entry(map: Ref, key: Literal): Ref | undefined;
  /** `index` is from 0 to below the count. */
  member(list: Ref, index: number): Ref | undefined;
  /** The member that is the node with this id, or the entry or field whose key is that node. */
  childWithId(owner: Ref, id: number): Ref | undefined;
  /** What holds the value. Undefined for a root, and for the start of a path. */
  ownerOf(ref: Ref): Ref | undefined;
  idOf(ref: Ref): number | undefined;
  /** The field whose key is a symbol with this description. */
  symbolField(owner: Ref, description: string): Ref | undefined;
}
