import type { Task } from '../../base/task.js';
import { grown } from '../../store/bytes.js';
import type { Dictionary } from '../../store/dictionary.js';
import { BOXED, FIRST_NODE, Handle, hasShape, Kind } from '../../store/format.js';
import { IntStack } from '../../store/int-stack.js';

// Each node has this many words: its count of references, then its owner and its backup owner, each with the number
// of its slots that refer to the node. The last word is its `Doubt`.
const WORDS = 6;
const OWNER = 1;
const OWNER_SLOTS = 2;
const BACKUP = 3;
const BACKUP_SLOTS = 4;
const DOUBT = 5;
/** Where a node stands in a sweep. Between sweeps, every node has `None`. */
const Doubt = { None: 0, Orphan: 1, Adopted: 2 } as const;
/** How far up the owners to look for the roots. */
const MAX_CLIMB = 32;
/** How many of a node's slots are searched for a reference back. */
const MAX_SEARCHED = 64;
const NODES_PER_STEP = 2048;

/**
 * Knows, at the end of each scan, exactly which nodes the roots no longer reach.
 *
 * Counting references settles most cases. For cycles, each node also has an owner, through which it was reached: while
 * the owner refers to it, it is reachable whatever else changed. A node that loses its owner passes to its backup
 * owner, the last other node to refer to it, or to a neighbour that refers back to it. Failing that, it is an orphan,
 * and so is all that it owns. Orphans are freed, unless their counts show that another node refers to one of them.
 * Only then are the other nodes searched, for that reference.
 */
export class RefCounts {
  private words = new Int32Array(64 * WORDS);
  private readonly candidates = new IntStack();
  private readonly doubtful = new IntStack();
  private readonly orphans = new IntStack();
  private readonly reached = new IntStack();

  constructor(private readonly dictionary: Dictionary) {}

  ownerOf(handle: number): number {
    return this.words[handle * WORDS + OWNER];
  }

  hasOneReference(handle: number): boolean {
    return this.words[handle * WORDS] === 1;
  }

  /** Starts a new node with no references. */
  add(handle: number, owner: number): void {
    const at = handle * WORDS;
    if (at >= this.words.length) this.words = grown(this.words, at + WORDS);
    const { words } = this;
    words[at] = words[at + OWNER_SLOTS] = words[at + BACKUP_SLOTS] = 0;
    words[at + OWNER] = owner;
  }

  /** Starts a new node with one reference, from its owner. */
  addOwned(handle: number, owner: number): void {
    const at = handle * WORDS;
    if (at >= this.words.length) this.words = grown(this.words, at + WORDS);
    const { words } = this;
    words[at] = words[at + OWNER_SLOTS] = 1;
    words[at + OWNER] = owner;
    words[at + BACKUP_SLOTS] = 0;
  }

  link(parent: number, child: number): void {
    if (child < FIRST_NODE) return;
    const { words } = this;
    const at = child * WORDS;
    words[at]++;
    if (words[at + OWNER] === parent) words[at + OWNER_SLOTS]++;
    else {
      words[at + BACKUP_SLOTS] = words[at + BACKUP] === parent ? words[at + BACKUP_SLOTS] + 1 : 1;
      words[at + BACKUP] = parent;
    }
  }

  /** The slot counts of the owner and the backup may be too low. That is safe: the node is only checked sooner. */
  unlink(parent: number, child: number): void {
    if (child < FIRST_NODE) return;
    const { words } = this;
    const at = child * WORDS;
    const lostOwner = words[at + OWNER] === parent && words[at + OWNER_SLOTS] > 0 && --words[at + OWNER_SLOTS] === 0;
    if (words[at + BACKUP] === parent && words[at + BACKUP_SLOTS] > 0) words[at + BACKUP_SLOTS]--;
    if (--words[at] === 0 || lostOwner) this.candidates.push(child);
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
    const { dictionary, candidates, doubtful } = this;
    while (candidates.length > 0) {
      while (candidates.length > 0) {
        const handle = candidates.pop();
        const kind = dictionary.kind(handle);
        if (kind !== Kind.Free && this.words[handle * WORDS] === 0) {
          this.unlinkAll(handle);
          free(handle);
        } else if (hasShape(kind)) doubtful.push(handle);
      }
      if (doubtful.length > 0) this.freeOrphans(free);
    }
  }

  /** Counts every reference anew, breadth first from the roots and then from the notes. */
  *recount(): Task<void> {
    const { dictionary, reached } = this;
    this.words = grown(this.words, dictionary.rowCount * WORDS).fill(0, 0, dictionary.rowCount * WORDS);
    for (const top of [Handle.Roots, Handle.Notes]) {
      reached.length = 0;
      reached.push(top);
      for (let next = 0; (next = this.countFrom(next)) < reached.length;) yield;
    }
  }

  /** Counts the references of one slice of the nodes reached, and returns the index of the next. */
  private countFrom(next: number): number {
    const { dictionary, reached } = this;
    const cells = dictionary.cells.words;
    for (const last = next + NODES_PER_STEP; next < reached.length && next < last; next++) {
      const parent = reached.items[next];
      const start = dictionary.position(parent);
      for (let at = start * 2, end = at + dictionary.slots(parent) * 2; at < end; at += 2)
        if ((cells[at + 1] & ~1) === BOXED) this.reach(parent, cells[at]);
      this.reach(parent, dictionary.shape(parent));
    }
    return next;
  }

  private reach(parent: number, child: number): void {
    if (child < FIRST_NODE) return;
    if (this.words[child * WORDS] === 0) {
      this.words[child * WORDS + OWNER] = parent;
      this.reached.push(child);
    }
    this.link(parent, child);
  }

  private freeOrphans(free: (handle: number) => void): void {
    const { orphans, words } = this;
    this.findOrphans();
    const fromOutside = this.countOutsideReferences();
    if (fromOutside > 0) this.adoptOrphans(fromOutside);
    let count = 0;
    for (let index = 0; index < orphans.length; index++) {
      const handle = orphans.items[index];
      if (words[handle * WORDS + DOUBT] === Doubt.Orphan) orphans.items[count++] = handle;
      words[handle * WORDS + DOUBT] = Doubt.None;
    }
    for (let index = 0; index < count; index++) this.unlinkAll(orphans.items[index]);
    for (let index = 0; index < count; index++) free(orphans.items[index]);
    orphans.length = 0;
  }

  /** Lists the doubtful nodes that find no other owner, and all that those own. */
  private findOrphans(): void {
    const { dictionary, doubtful, orphans, words } = this;
    while (doubtful.length > 0) {
      const handle = doubtful.pop();
      if (words[handle * WORDS + OWNER_SLOTS] === 0) this.doubt(handle);
    }
    for (let index = 0; index < orphans.length; index++) {
      const parent = orphans.items[index];
      for (let at = dictionary.position(parent), end = at + dictionary.slots(parent); at < end; at++) {
        const child = dictionary.handleAt(at);
        if (child >= FIRST_NODE && words[child * WORDS + OWNER] === parent) this.doubt(child);
      }
    }
  }

  private doubt(handle: number): void {
    const at = handle * WORDS + DOUBT;
    if (this.words[at] !== Doubt.None || !hasShape(this.dictionary.kind(handle)) || this.findOwner(handle)) return;
    this.words[at] = Doubt.Orphan;
    this.orphans.push(handle);
  }

  /** How many references to the orphans come from other nodes. */
  private countOutsideReferences(): number {
    const { dictionary, orphans, words } = this;
    let count = 0;
    for (let index = 0; index < orphans.length; index++) {
      const parent = orphans.items[index];
      count += words[parent * WORDS];
      for (let at = dictionary.position(parent), end = at + dictionary.slots(parent); at < end; at++) {
        const child = dictionary.handleAt(at);
        if (child >= FIRST_NODE && words[child * WORDS + DOUBT] !== Doubt.None) count--;
      }
    }
    return count;
  }

  /** Every node but the orphans is reachable, so the orphans that one refers to stay, with those that they refer to. */
  private adoptOrphans(fromOutside: number): void {
    const { dictionary, reached, words } = this;
    reached.length = 0;
    for (let parent = FIRST_NODE; fromOutside > 0 && parent < dictionary.rowCount; parent++)
      if (words[parent * WORDS + DOUBT] === Doubt.None) fromOutside -= this.adoptChildren(parent);
    for (let index = 0; index < reached.length; index++) this.adoptChildren(reached.items[index]);
  }

  /** Returns how many of the node's slots refer to an orphan, adopted or not. */
  private adoptChildren(parent: number): number {
    const { dictionary, words } = this;
    const cells = dictionary.cells.words;
    let count = 0;
    for (let at = dictionary.position(parent) * 2, end = at + dictionary.slots(parent) * 2; at < end; at += 2) {
      const child = cells[at];
      if ((cells[at + 1] & ~1) !== BOXED || words[child * WORDS + DOUBT] === Doubt.None) continue;
      count++;
      if (words[child * WORDS + DOUBT] === Doubt.Adopted) continue;
      words[child * WORDS + DOUBT] = Doubt.Adopted;
      this.setOwner(child, parent, 1);
      this.reached.push(child);
    }
    return count;
  }

  /** Gives a node another owner: its backup, or else a node that it refers to and that refers back, as in a linked list. */
  private findOwner(handle: number): boolean {
    const { dictionary, words } = this;
    const at = handle * WORDS;
    if (words[at + BACKUP_SLOTS] > 0 && this.isRooted(words[at + BACKUP]))
      return this.setOwner(handle, words[at + BACKUP], words[at + BACKUP_SLOTS]);
    // The one reference of most nodes is their owner's.
    if (words[at] === words[at + OWNER_SLOTS]) return false;
    const start = dictionary.position(handle);
    for (
      let position = start, end = start + Math.min(dictionary.slots(handle), MAX_SEARCHED);
      position < end;
      position++
    ) {
      const other = dictionary.handleAt(position);
      if (other >= FIRST_NODE && this.refersTo(other, handle) && this.isRooted(other))
        return this.setOwner(handle, other, 1);
    }
    return false;
  }

  /** It may say false for a large node. */
  private refersTo(parent: number, child: number): boolean {
    const { dictionary } = this;
    const start = dictionary.position(parent);
    for (
      let position = start, end = start + Math.min(dictionary.slots(parent), MAX_SEARCHED);
      position < end;
      position++
    )
      if (dictionary.handleAt(position) === child) return true;
    return false;
  }

  /** Whether a node is owned all the way up to the roots. It may say false for a deep one. */
  private isRooted(handle: number): boolean {
    for (let climb = 0; handle > Handle.Notes; climb++, handle = this.ownerOf(handle))
      if (climb === MAX_CLIMB || this.words[handle * WORDS + OWNER_SLOTS] === 0) return false;
    return true;
  }

  private setOwner(handle: number, owner: number, slots: number): true {
    const { words } = this;
    const at = handle * WORDS;
    words[at + OWNER] = owner;
    words[at + OWNER_SLOTS] = slots;
    if (words[at + BACKUP] === owner) words[at + BACKUP_SLOTS] = 0;
    return true;
  }
}
