// The weak collections of rewritten code. `rewrite/runtime/weak.ts` says which are recorded with their keys.
import { isObject } from '../../base/check.js';
import { rewrittenCode, type WeakTable } from '../../base/rewritten.js';
import type { Field } from './scope.js';
import { Variable } from './variable.js';

/** A key's value in one collection. */
class WeakEntry extends Variable {
  constructor(
    readonly table: WeakTable,
    readonly place: { key: object },
  ) {
    super(
      () => table.get(place.key),
      (value) => table.set(place.key, value),
    );
  }
}

/** An entry that is deleted and added again is the same node. */
const entries = new WeakMap<object, Map<WeakTable, WeakEntry>>();

/** A proxy counts too, since its keys tell as little of what is recorded. */
export function hasWeakEntries(key: object): boolean {
  const code = rewrittenCode();
  return code !== undefined && (code.tablesOf(key) ?? code.partsOf(key)) !== undefined;
}

function entriesOf(key: object): Map<WeakTable, WeakEntry> {
  if (!entries.has(key)) entries.set(key, new Map());
  return entries.get(key)!;
}

export function weakEntriesOf(key: object, tables: readonly WeakTable[]): Field[] {
  const known = entriesOf(key);
  return tables.map((table) => {
    if (known.get(table)?.place.key !== key) known.set(table, new WeakEntry(table, { key }));
    // A compiler turns the field `#hp` into the WeakMap `_hp`.
    return [`#${table.name.replace(/^[_#]/, '')}`, known.get(table)];
  });
}

/** Adds a key to collections and deletes it from others, so that it has these entries. Each restores its own value. */
export function restoreWeakEntries(key: object, values: readonly unknown[]): void {
  const wanted = values.filter((value) => isObject(value) && value instanceof WeakEntry);
  for (const table of entries.get(key)?.keys() ?? [])
    if (!wanted.some((entry) => entry.table === table)) table.delete(key);
  for (const entry of wanted) {
    const { table, place } = entry;
    // A replay repeats an outside write on the object that it has spawned in place of the entry's own key.
    if (place.key !== key || !table.has(key)) table.set(key, entry.current);
    place.key = key;
    entriesOf(key).set(table, entry);
  }
}

function tableOf(collection: unknown): WeakTable {
  return rewrittenCode()!.tableOf(collection as object)!;
}

function pairsOf(collection: unknown): [key: object, value: unknown][] {
  const table = tableOf(collection);
  return table.keys().map((key) => [key, table.get(key)]);
}

/** What `Map.prototype` has, for a weak collection that is recorded as a Map. */
export const WEAK_METHODS = {
  has(key: object): boolean {
    return tableOf(this).has(key);
  },
  get(key: object): unknown {
    return tableOf(this).get(key);
  },
  set(key: object, value: unknown): void {
    tableOf(this).set(key, value);
  },
  delete(key: object): void {
    tableOf(this).delete(key);
  },
  clear(): void {
    for (const [key] of pairsOf(this)) tableOf(this).delete(key);
  },
  entries(): Iterable<unknown> {
    return pairsOf(this);
  },
  forEach(visit: (value: unknown, key: unknown) => void): void {
    for (const [key, value] of pairsOf(this)) visit(value, key);
  },
  get size(): number {
    return pairsOf(this).length;
  },
} as unknown as Map<unknown, unknown>;
