import type { Task } from '../../base/task.js';
import { childrenOf, type ValueRef } from '../../recording/query/value-ref.js';
import { Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';
import type { Component, Entity } from '../types.js';
import { ecsRowOf } from './anchors.js';
import { isCollection, isObject, labelOf } from './describe.js';
import { childNamed, rowsInUse } from './rows-in-use.js';
import { refAt, slotOf } from './slots.js';
import { columnsOfStore } from './table-shape.js';
import type { FramePair } from './views.js';

const MAX_COMPONENTS = 100;
const MAX_FIELDS = 64;

/** All the components of the ECS entity that a path leads into. Null if it leads into none. */
export function* readEntity(frames: FramePair, path: string): Task<Entity | null> {
  const { reader } = frames.now;
  const ref = refAt(frames, path);
  const found = ref && (ofAdapter(frames, ref) ?? ofPlainStores(reader, ref));
  if (!found) return null;
  const components: Component[] = [];
  for (const [name, store] of found.stores.slice(0, MAX_COMPONENTS)) {
    const fields: Component['fields'] = [];
    for (const [label, cell] of cellsOf(reader, store, found.row).slice(0, MAX_FIELDS))
      fields.push({ label, ...(yield* slotOf(frames, cell)) });
    yield void components.push({ name, fields });
  }
  return { row: found.row, components };
}

interface Found {
  row: number;
  stores: [name: string, store: ValueRef][];
}

function ofAdapter({ now }: FramePair, ref: ValueRef): Found | undefined {
  const { reader } = now;
  const { ecs, row, life } = ecsRowOf(now, ref) ?? {};
  if (!ecs || row === undefined) return undefined;
  if (!life) return { row, stores: [] };
  const owned = new Set(childrenOf(reader, { value: life, depth: 0 }).map(({ value }) => value));
  const stores = childrenOf(reader, ecs.root).flatMap((store): Found['stores'] => {
    const name = labelOf(reader, store.entry!);
    if (rowsInUse(reader, store)?.(row)) return [[name, store]];
    // A relation has a store for each target.
    const pairs =
      isObject(reader, store.value) && reader.kind(store.value) === Kind.Map ? childrenOf(reader, store) : [];
    return pairs
      .filter(({ value }) => owned.has(value))
      .map((pair) => [`${name}(${labelOf(reader, pair.entry!)})`, pair]);
  });
  return { row, stores };
}

/** A game's own ECS: several stores side by side, whose columns all have one length. */
function ofPlainStores(reader: NodeReader, { parent: column, entry }: ValueRef): Found | undefined {
  const owner = column?.parent?.parent;
  if (entry?.via !== 'index' || !owner?.parent || !columnsOfStore(reader, column!.parent!)) return undefined;
  const row = Number(entry.key);
  const lengthOf = ({ value }: ValueRef): number => reader.length(value as Node);
  const stores = childrenOf(reader, owner).filter((store) => {
    const [first] = store.entry!.key === 'entities' ? [] : (columnsOfStore(reader, store)?.values() ?? []);
    return first && lengthOf(first) === lengthOf(column!) && rowsInUse(reader, store)?.(row) !== false;
  });
  return { row, stores: stores.map((store) => [labelOf(reader, store.entry!), store]) };
}

/** A store is an object of columns, or one list with a number or an object for each entity. */
function cellsOf(reader: NodeReader, store: ValueRef, row: number, prefix = '', depth = 0): [string, ValueRef][] {
  if (!(store.value instanceof Node) || depth > 3) return [];
  if (!isCollection(reader, store.value)) {
    const nameOf = (child: ValueRef): string => (prefix ? `${prefix}.` : '') + labelOf(reader, child.entry!);
    return childrenOf(reader, store).flatMap((child) => cellsOf(reader, child, row, nameOf(child), depth + 1));
  }
  const cell = childNamed(reader, store, row);
  if (!cell) return [];
  if (prefix || !isObject(reader, cell.value) || isCollection(reader, cell.value)) return [[prefix || 'value', cell]];
  return childrenOf(reader, cell).map((field) => [labelOf(reader, field.entry!), field]);
}
