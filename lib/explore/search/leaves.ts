import { PAGE_ROOT } from '../../base/page-root.js';
import { hasWildcard, parsePath, type Path } from '../../base/path.js';
import { isClosure } from '../../capture/hidden/hidden-fields.js';
import { Scope } from '../../capture/hidden/scope.js';
import type { LiveRef } from '../../edit/live-reader.js';
import type { Driver } from '../driver.js';
import { type Getter, getterOf, sizeGetterOf } from '../state/quick-paths.js';

const MAX_LEAVES = 1024;
const MAX_VISITS = 20_000;
const MAX_MEMBERS = 64;

/** A value of the live state that has no parts, or the size of a collection. */
export interface Leaf {
  readonly path: string;
  readonly read: Getter;
}

/** The leaves at and under a path as the state is now, nearest first. Those that only closures hold come last. */
export function leavesUnder({ live, roots }: Driver, path: Path): Leaf[] {
  const { reader } = live;
  const seen = new Set<unknown>();
  const closures: LiveRef[] = [];

  function collect(queue: LiveRef[]): Leaf[] {
    const leaves: Leaf[] = [];
    // What is only cosmetic says nothing of where the player is.
    const add = (ref: LiveRef, read: Getter | undefined, ending = ''): void =>
      void (read && ref.policy.isCompared && leaves.push({ path: reader.pathOf(ref) + ending, read }));
    for (let next = 0; next < Math.min(queue.length, MAX_VISITS) && leaves.length < MAX_LEAVES; next++) {
      const ref = queue[next];
      const { kind, value } = ref;
      if (typeof ref.key === 'symbol' || seen.has(value)) continue;
      if (typeof value === 'function') {
        seen.add(value);
        if (isClosure(value))
          closures.push(...reader.fields({ ...ref, kind: 'object' }).filter((field) => field.value instanceof Scope));
        continue;
      }
      if (!kind) add(ref, getterOf(ref, roots));
      // A page's callbacks are not compared, and may be the only way to the game.
      if (!kind || (!ref.policy.isCompared && ref.root !== roots.get(PAGE_ROOT))) continue;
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

  const page = roots.has(PAGE_ROOT) && hasWildcard(path) && path.length === 1 ? live.resolve(parsePath(PAGE_ROOT)) : [];
  // The page's callbacks come first, since their closures are the game's and not a library's.
  collect(page);
  return [...collect(live.resolve(path, MAX_LEAVES)), ...collect(closures)];
}
