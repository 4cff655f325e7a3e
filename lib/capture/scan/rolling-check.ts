import { FIRST_NODE, hasFields } from '../../store/format.js';
import type { Groups } from './group.js';
import type { Nodes } from './nodes.js';

/** A large state is checked once in about this many ticks. */
const ROUND_TICKS = 2048;
/** A small state gets this much credit each tick. Checking one ordinary object costs 1. */
const MIN_CREDIT = 1 / 4;
const SLOTS_PER_CREDIT = 16;
/** Listing the keys of a longer array would make a tick stutter. */
const MAX_SLOTS = 2 ** 14;

/**
 * Finds what a quick comparison cannot: a new symbol or non-enumerable key, a named key on an array, a field that was
 * frozen or became a getter. Listing all keys costs 50 times what `for...in` does, so each tick takes only a few objects.
 */
export class RollingCheck {
  private next = FIRST_NODE;
  private credit = 0;

  constructor(
    private readonly nodes: Nodes,
    private readonly groups: Groups,
  ) {}

  advance(): void {
    const { dictionary, toReclassify, policies } = this.nodes;
    const share = Math.max(MIN_CREDIT, dictionary.rowCount / ROUND_TICKS);
    this.credit = Math.min(this.credit + share, share + 1);
    for (let rows = Math.ceil(share) + 8; rows > 0 && this.credit >= 1; rows--) {
      const handle = this.next;
      this.next = handle + 1 < dictionary.rowCount ? handle + 1 : FIRST_NODE;
      const size = dictionary.size(handle);
      if (!this.groups.of(handle) || policies[handle]!.mode !== 'scan') continue;
      if (!hasFields(dictionary.kind(handle)) || size > MAX_SLOTS) continue;
      this.credit -= Math.max(1, Math.min(size / SLOTS_PER_CREDIT, share * 8));
      toReclassify.push(handle);
    }
  }
}
