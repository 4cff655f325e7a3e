// Which objects a run watches. V8 keeps an object that has once had a hook in a slower form, which cost the recorder
// about 0.6 µs an object in every later tick. So a run watches few, unless it is asked for more.
import type { Pair } from '../../recording/query/diff.js';
import { childrenOf } from '../../recording/query/value-ref.js';
import { writesAt } from '../../recording/query/writes/filter.js';
import { type Focus, type Phase, recordedWrite, type Tick } from '../../recording/query/writes/tick.js';
import { Node } from '../../store/node-reader.js';

export const FEW_OBJECTS = 2000;
export const MAX_OBJECTS = 20_000;

/** By handle. A run watches `preferred` in its order, and then any other objects, up to `limit` in all. */
export interface Plan {
  readonly preferred: ReadonlySet<number>;
  readonly limit: number;
  readonly changed: ReadonlySet<number>;
  /** Those that gain a key or a member. */
  readonly growing: ReadonlySet<number>;
}

export function planFor(tick: Tick, update: Phase, { on, isThorough }: Focus): Plan {
  const { pairs, before } = update;
  const wanted = on ? pairsIn(tick, update, on) : pairs;
  const first = handlesOf(wanted);
  const changed = handlesOf(pairs);
  // A write that the tick undoes, such as a body's force, is most likely in the same entity as one that lasts.
  const entities = new Map(wanted.flatMap(([old]) => old?.parent?.parent ?? []).map((ref) => [ref.value, ref]));
  const neighbours = [...(on ? entities.values() : [])]
    .flatMap((entity) => childrenOf(before.reader, entity))
    .flatMap(({ value }) => (value instanceof Node ? value.handle : []));
  return {
    preferred: new Set([...first, ...neighbours, ...changed]),
    limit: isThorough ? Math.min(MAX_OBJECTS, Math.max(FEW_OBJECTS, first.size)) : FEW_OBJECTS,
    changed,
    growing: handlesOf(pairs.filter(([old]) => !old)),
  };
}

function pairsIn(tick: Tick, update: Phase, on: NonNullable<Focus['on']>): Pair[] {
  const pairs = new Map(update.pairs.map((pair) => [recordedWrite(update, pair, undefined), pair]));
  const writes = [...pairs.keys()];
  const wanted = on === 'NaN' ? writes.filter(({ nanPath }) => nanPath) : writesAt({ tick, writes }, on);
  return wanted.map((write) => pairs.get(write)!);
}

function handlesOf(pairs: readonly Pair[]): Set<number> {
  return new Set(pairs.flatMap(ownersOf).map(({ handle }) => handle));
}

/** The nodes that a recorded change may have been written into: its holder, its Tracked, or the collection itself. */
export function ownersOf([old, now]: Pair): Node[] {
  const { parent, entry, value } = (old ?? now)!;
  const isInside = value instanceof Node && now?.value instanceof Node && old && value.id === now.value.id;
  const owners = isInside ? [value] : [parent?.value, old && entry?.value !== value && entry?.value];
  return owners.filter((owner) => owner instanceof Node);
}
