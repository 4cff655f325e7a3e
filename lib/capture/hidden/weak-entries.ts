// The weak collections of rewritten code. `rewrite/runtime/weak.ts` says which are recorded with their keys.
import { rewrittenCode, type WeakTable } from '../../base/rewritten.js';
import type { Field } from './scope.js';
import { Variable } from './variable.js';

/** An entry that is deleted and added again is the same node. */
const entries = new WeakMap<object, Map<WeakTable, Variable>>();

export function hasWeakEntries(key: object): boolean {
  return rewrittenCode()?.tablesOf(key) !== undefined;
}

export function weakEntriesOf(key: object, tables: readonly WeakTable[]): Field[] {
  const known = entries.get(key) ?? new Map<WeakTable, Variable>();
  entries.set(key, known);
  return tables.map((table) => {
    if (!known.has(table))
      known.set(
        table,
        new Variable(
          () => table.get(key),
          (value) => table.set(key, value),
        ),
      );
    // A compiler turns the field `#hp` into the WeakMap `_hp`.
    return [`#${table.name.replace(/^[_#]/, '')}`, known.get(table)];
  });
}

/** Adds a key to collections and deletes it from others, so that it has these entries. Each restores its own value. */
export function restoreWeakEntries(key: object, wanted: readonly unknown[]): void {
  for (const [table, entry] of entries.get(key) ?? []) {
    if (!wanted.includes(entry)) table.delete(key);
    else if (!table.has(key)) table.set(key, undefined);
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
