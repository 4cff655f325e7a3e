import type { Path } from '../../base/path.js';
import type { LiveRef } from '../../edit/live-reader.js';
import type { Driver } from '../driver.js';
import { type Getter, getterOf, sizeGetterOf } from '../state/quick-paths.js';

const MAX_LEAVES = 1024;
const MAX_MEMBERS = 64;

/** A value of the live state that has no parts, or the size of a collection. */
export interface Leaf {
  readonly path: string;
  readonly read: Getter;
}

/** The leaves at and under a path as the state is now, nearest first. */
export function leavesUnder({ live, roots }: Driver, path: Path): Leaf[] {
  const { reader } = live;
  const leaves: Leaf[] = [];
  const add = (ref: LiveRef, read: Getter | undefined, ending = ''): void =>
    void (read && leaves.push({ path: reader.pathOf(ref) + ending, read }));
  const queue = live.resolve(path, MAX_LEAVES);
  const seen = new Set<unknown>();
  for (let next = 0; next < queue.length && leaves.length < MAX_LEAVES; next++) {
    const ref = queue[next];
    const { kind, value } = ref;
    // What is only cosmetic says nothing of where the player is.
    if (typeof value === 'function' || typeof ref.key === 'symbol' || !ref.policy.isCompared) continue;
    if (!kind) add(ref, getterOf(ref, roots));
    if (!kind || seen.has(value)) continue;
    seen.add(value);
    const fields = reader.fields(ref);
    if (kind === 'array') add(ref, sizeGetterOf(ref, roots), '.length');
    else if (kind === 'map' || kind === 'set') add(ref, sizeGetterOf(ref, roots), '.size');
    else if (kind === 'object' && fields.length === 0) {
      // An empty object is a table that play may fill, such as an inventory.
      const read = getterOf(ref, roots);
      add(ref, read && ((): number => Object.keys(read() ?? {}).length));
    }
    queue.push(...fields.slice(0, MAX_LEAVES), ...reader.members(ref, MAX_MEMBERS));
  }
  return leaves;
}
