import type { NodeReader } from '../recording/nodes.js';
import { follow, type Place } from '../recording/place.js';
import { isCollection } from './describe.js';

export function childNamed(reader: NodeReader, place: Place | undefined, name: string | number): Place | undefined {
  return place && follow(reader, place, { type: 'name', name: String(name) })[0];
}

/** Which rows of an ECS store are in use, where an `entities` table beside it says so, as the bitecs adapter's does. */
export function rowsInUse(reader: NodeReader, store: Place): ((row: number) => boolean) | undefined {
  const key = store.entry?.key;
  const column =
    typeof key === 'string' ? childNamed(reader, childNamed(reader, store.parent, 'entities'), key) : undefined;
  if (!isCollection(reader, column?.value) || reader.shape(column.value).viewType !== 'Uint8Array') return undefined;
  return (row) => Boolean(childNamed(reader, column, row)?.value);
}
