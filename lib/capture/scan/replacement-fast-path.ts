import { grown } from '../../store/bytes.js';
import { ROW_WORDS } from '../../store/dictionary.js';
import { Kind } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import type { Policy } from '../classify/policy.js';
import { hasWeakEntries } from '../hidden/weak-entries.js';
import { rawOf } from '../observe/proxy.js';
import type { Groups } from './group.js';
import type { Nodes } from './nodes.js';
import type { RemovalLog } from './removal-log.js';

/** A candidate is the parent, where its slots start, the slot, the old node, its shape, and where the new numbers start. */
const CANDIDATE_WORDS = 6;

/**
 * A short cut for `pos = { x, y }`: a new object of numbers takes the place of one just like it, to which nothing else
 * refers. It is a new node, but it gets the old one's cells and its row in the group, which takes about 40% less time.
 */
export class ReplacementFastPath {
  private candidates = new Int32Array(0);
  private numbers = new Float64Array(0);
  private readonly objects: (object | undefined)[] = [];
  private readonly reclaimed = new Set<number>();
  private count = 0;
  private numberCount = 0;

  constructor(
    private readonly nodes: Nodes,
    private readonly groups: Groups,
    private readonly removalLog: RemovalLog,
    private readonly names: ReadonlyMap<unknown, string>,
  ) {}

  /** Does what `Nodes.update` does for a plain object's field that holds no number, now or in `settle`. */
  update(parent: number, start: number, position: number, value: unknown, policy: Policy): void {
    const { nodes } = this;
    const old = nodes.dictionary.handleAt(position);
    const layout = old > 0 && typeof value === 'object' && value ? this.groups.of(old)?.layout : undefined;
    if (layout?.policy !== policy || !nodes.refCounts.hasOneReference(old) || !this.readIfLike(value as object, layout))
      return nodes.update(parent, position, value, policy);
    const at = this.count * CANDIDATE_WORDS;
    if (at + CANDIDATE_WORDS > this.candidates.length) this.candidates = grown(this.candidates, at + CANDIDATE_WORDS);
    const { candidates } = this;
    candidates[at] = parent;
    candidates[at + 1] = start;
    candidates[at + 2] = position;
    candidates[at + 3] = old;
    candidates[at + 4] = nodes.dictionary.shape(old);
    candidates[at + 5] = this.numberCount;
    this.numberCount += layout.keys.length;
    this.objects[this.count++] = value as object;
  }

  /** Call it after all other nodes are written. Only then is it known that nothing new refers to an old object. */
  settle(): void {
    const { nodes, groups, removalLog, candidates, numbers, objects, count } = this;
    const { dictionary, refCounts, writer } = nodes;
    const firstId = dictionary.nextId;
    this.count = this.numberCount = 0;
    for (let index = 0, at = 0; index < count; index++, at += CANDIDATE_WORDS) {
      const parent = candidates[at];
      const position = candidates[at + 2];
      const old = candidates[at + 3];
      const shape = candidates[at + 4];
      const object = objects[index]!;
      objects[index] = undefined;
      const rows = dictionary.rows.words;
      const known = nodes.objects.get(object);
      // Another slot reached this object after it became a candidate, and it got its node that way.
      if (known !== undefined && dictionary.id(known) > 0 && dictionary.id(known) < firstId) this.reclaim(known, shape);
      // The parent has been reclassified and written afresh since, this slot included.
      if (rows[parent * ROW_WORDS + 2] !== candidates[at + 1] || rows[parent * ROW_WORDS + 3] === 0) continue;
      const isSame = dictionary.handleAt(position) === old && rows[old * ROW_WORDS + 1] === shape;
      const fractions = isSame && refCounts.hasOneReference(old) && known === undefined ? this.countFractions(old) : -1;
      if (fractions < 0) {
        nodes.update(parent, position, object, (nodes.values[shape] as Layout).policy);
        continue;
      }
      removalLog.addPlain(old, nodes.values[old], rows[old * ROW_WORDS + 3], fractions);
      const handle = writer.replaceNode(parent, position, numbers, candidates[at + 5]);
      nodes.replace(old, handle, object);
      refCounts.addOwned(handle, parent);
      groups.replace(old, handle, object);
    }
    if (this.reclaimed.size > 0) this.reclaimed.clear();
  }

  /** An object has the options of the first root to reach it, even if another root wrote its node while it was a candidate. */
  private reclaim(handle: number, shape: number): void {
    const { nodes, reclaimed } = this;
    const { policy } = nodes.values[shape] as Layout;
    if (reclaimed.size === reclaimed.add(handle).size || nodes.policies[handle] === policy) return;
    nodes.policies[handle] = policy;
    nodes.toReclassify.push(handle);
  }

  /** Whether a new object has this layout and holds only numbers. If so, they have been copied into `numbers`. */
  private readIfLike(object: object, layout: Layout): boolean {
    const { policy, keys } = layout;
    if (layout.kind !== Kind.Object || !layout.isOrdinary || policy.mode !== 'scan') return false;
    if (this.nodes.objects.has(object) || hasWeakEntries(object)) return false;
    try {
      if (rawOf(object) !== object || Object.getPrototypeOf(object) !== layout.type.prototype) return false;
      if (!Object.isExtensible(object)) return false;
    } catch {
      // A revoked proxy, or a window of another origin.
      return false;
    }
    if (policy.for(object) !== policy || policy.opaque?.(object)) return false;
    const names = Object.getOwnPropertyNames(object);
    if (names.length !== keys.length || (this.names.size > 0 && this.names.has(object))) return false;
    const at = this.numberCount;
    if (at + keys.length > this.numbers.length) this.numbers = grown(this.numbers, at + keys.length);
    for (let index = 0; index < keys.length; index++) {
      if (names[index] !== keys[index] || policy.ignores?.(object, keys[index])) return false;
      const { value, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(object, names[index])!;
      if (typeof value !== 'number' || value !== value || !writable || !enumerable || !configurable) return false;
      this.numbers[at + index] = value;
    }
    return Object.getOwnPropertySymbols(object).length === 0;
  }

  /** -1 if a slot holds no number. */
  private countFractions(handle: number): number {
    const { rows, cells } = this.nodes.dictionary;
    const { numbers } = cells;
    let fractions = 0;
    for (let at = rows.words[handle * ROW_WORDS + 2], end = at + rows.words[handle * ROW_WORDS + 3]; at < end; at++) {
      const number = numbers[at];
      if (number !== number) return -1;
      if ((number | 0) !== number) fractions++;
    }
    return fractions;
  }
}
