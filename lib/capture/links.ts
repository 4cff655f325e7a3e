import { grown } from '../store/bytes.js';
import type { Dictionary } from '../store/dictionary.js';
import { FIRST_NODE, Handle, hasShape, Kind } from '../store/format.js';
import { IntStack } from '../store/int-stack.js';

/**
 * Knows, at the end of each scan, exactly which nodes the roots no longer reach.
 *
 * Counting references settles most cases. For cycles, each node also has an owner: the node through which it was
 * reached. While the owner refers to it, it is reachable whatever else changed. Only a node that loses its owner and
 * is still referred to calls for a walk of the whole graph.
 */
export class Links {
  private references = new Int32Array(64);
  private owners = new Int32Array(64);
  private ownerReferences = new Int32Array(64);
  private readonly loosened = new IntStack();
  private readonly doubtful = new IntStack();
  private readonly reached = new IntStack();

  constructor(private readonly dictionary: Dictionary) {}

  ownerOf(handle: number): number {
    return this.owners[handle];
  }

  /** Starts a new node with no references. */
  adopt(handle: number, owner: number): void {
    this.reserve(handle + 1);
    this.references[handle] = this.ownerReferences[handle] = 0;
    this.owners[handle] = owner;
  }

  link(parent: number, child: number): void {
    if (child < FIRST_NODE) return;
    this.references[child]++;
    if (this.owners[child] === parent) this.ownerReferences[child]++;
  }

  unlink(parent: number, child: number): void {
    if (child < FIRST_NODE) return;
    const lostOwner = this.owners[child] === parent && --this.ownerReferences[child] === 0;
    if (--this.references[child] === 0 || lostOwner) this.loosened.push(child);
  }

  unlinkSlots(parent: number, start: number, count: number): void {
    for (let position = start; position < start + count; position++)
      this.unlink(parent, this.dictionary.handleAt(position));
  }

  unlinkAll(parent: number): void {
    const { dictionary } = this;
    this.unlinkSlots(parent, dictionary.position(parent), dictionary.slots(parent));
    this.unlink(parent, dictionary.shape(parent));
  }

  /** Calls `free` for each node that is out of reach. It must free the node's row, and leave its links to this. */
  sweep(free: (handle: number) => void): void {
    const { dictionary, loosened, doubtful } = this;
    while (loosened.length > 0) {
      const handle = loosened.pop();
      const kind = dictionary.kind(handle);
      if (kind === Kind.Free) continue;
      if (this.references[handle] === 0) {
        this.unlinkAll(handle);
        free(handle);
      } else if (hasShape(kind)) doubtful.push(handle);
    }
    let needsWalk = false;
    while (doubtful.length > 0) {
      const handle = doubtful.pop();
      needsWalk ||= dictionary.kind(handle) !== Kind.Free && this.ownerReferences[handle] === 0;
    }
    if (!needsWalk) return;
    this.recount();
    // Objects go before leaves, so that each still has its shape when it is freed.
    for (const objectsOnly of [true, false]) {
      for (let handle = Handle.Notes + 1; handle < dictionary.rowCount; handle++) {
        const kind = this.references[handle] === 0 ? dictionary.kind(handle) : Kind.Free;
        if (objectsOnly ? hasShape(kind) : kind !== Kind.Free) free(handle);
      }
    }
  }

  /** Counts every reference anew, breadth first from the roots and then from the notes. */
  recount(): void {
    const { dictionary, reached } = this;
    this.reserve(dictionary.rowCount);
    this.references.fill(0, 0, dictionary.rowCount);
    const { words } = dictionary.cells;
    for (const top of [Handle.Roots, Handle.Notes]) {
      reached.length = 0;
      reached.push(top);
      for (let next = 0; next < reached.length; next++) {
        const parent = reached.items[next];
        const start = dictionary.position(parent);
        for (let position = start, end = start + dictionary.slots(parent); position < end; position++) {
          if (dictionary.handleAt(position) >= FIRST_NODE) this.reach(parent, words[position * 2]);
        }
        if (dictionary.shape(parent) !== 0) this.reach(parent, dictionary.shape(parent));
      }
    }
  }

  private reach(parent: number, child: number): void {
    if (this.references[child]++ === 0) {
      this.owners[child] = parent;
      this.ownerReferences[child] = 1;
      this.reached.push(child);
    } else if (this.owners[child] === parent) this.ownerReferences[child]++;
  }

  private reserve(rows: number): void {
    if (rows <= this.references.length) return;
    this.references = grown(this.references, rows);
    this.owners = grown(this.owners, rows);
    this.ownerReferences = grown(this.ownerReferences, rows);
  }
}
