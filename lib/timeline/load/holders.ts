import type { Task } from '../../base/task.js';
import { Handle, holdsValues, Kind } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';

const ENTRIES_PER_STEP = 1024;

/** How an object is held in one frame. */
export interface Holders {
  /** The site of its shortest path, such as `.game.orcs.*.type`. */
  readonly site: string;
  /** The field that holds it there. Undefined for a member of a collection. */
  readonly key: string | undefined;
  /** How many slots hold it, or 0 if they are not all fields of that name. */
  sameKeyCount: number;
}

/** For each node that the roots lead to. */
export function* holdersIn(reader: NodeReader): Task<Map<Node, Holders>> {
  const top = reader.value(Handle.Roots) as Node;
  const found = new Map<Node, Holders>([[top, { site: '', key: undefined, sameKeyCount: 0 }]]);
  let work = 0;
  for (const [node, { site }] of found) {
    const kind = reader.kind(node);
    for (let index = 0, count = holdsValues(kind) ? reader.entryCount(node) : 0; index < count; index++) {
      if (++work % ENTRIES_PER_STEP === 0) yield;
      const entry = reader.entry(node, index);
      const child = reader.unwrap(entry.value);
      if (!(child instanceof Node)) continue;
      const key = (kind === Kind.Object || node === top) && typeof entry.key === 'string' ? entry.key : undefined;
      const known = found.get(child);
      if (!known) found.set(child, { site: `${site}.${key ?? '*'}`, key, sameKeyCount: key === undefined ? 0 : 1 });
      else known.sameKeyCount = known.sameKeyCount > 0 && known.key === key ? known.sameKeyCount + 1 : 0;
    }
  }
  return found;
}
