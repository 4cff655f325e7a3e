import { follow, type ValueRef } from '../../recording/query/value-ref.js';
import type { NodeReader } from '../../store/node-reader.js';
import { isCollection } from './describe.js';

export function childNamed(reader: NodeReader, ref: ValueRef | undefined, name: string | number): ValueRef | undefined {
  return ref && follow(reader, ref, { type: 'name', name: String(name) })[0];
}

/** Which rows of an ECS store are in use, where an `entities` table beside it says so, as the bitecs adapter's does. */
export function rowsInUse(reader: NodeReader, store: ValueRef): ((row: number) => boolean) | undefined {
  const key = store.entry?.key;
  const column =
    typeof key === 'string' ? childNamed(reader, childNamed(reader, store.parent, 'entities'), key) : undefined;
  if (!isCollection(reader, column?.value) || reader.shape(column.value).viewType !== 'Uint8Array') return undefined;
  return (row) => Boolean(childNamed(reader, column, row)?.value);
}
