// A fast path for a pin such as `units.*.pos.y`, which is followed again in each tick. It makes no ref and no edit for
// each member. Where a function here returns undefined, the caller must use the general code.
import { isIdentifier, type Path } from '../base/path.js';
import { ownValue } from '../capture/classify/class-info.js';
import { reportWrite } from '../capture/observe/proxy.js';
import { liveKindOf, type LiveRef, type Registry } from './live-reader.js';
import type { LiveState } from './live-state.js';
import type { Edit } from './planner.js';

/** The same plain field of each member of an array. All hold primitives of one type. */
export interface Column {
  readonly list: LiveRef;
  readonly owners: readonly object[];
  readonly key: string;
  /** What the first one holds. */
  readonly sample: unknown;
}

const TYPES = ['number', 'boolean', 'string'];

export function columnAt(state: LiveState, path: Path): Column | undefined {
  const star = path.findIndex(({ type }) => type === 'all');
  const keys = path.slice(star + 1).map((segment) => (segment.type === 'name' ? segment.name : ''));
  if (star < 1 || keys.length === 0 || !keys.every(isIdentifier)) return undefined;
  const [list] = state.resolve(path.slice(0, star));
  if (list?.kind !== 'array' || !list.root || list.root.binding || state.reader.fields(list).length > 0)
    return undefined;
  const owners: object[] = [];
  let sample: unknown;
  for (let index = 0; index < (list.value as unknown[]).length; index++) {
    let value = ownValue(list.value as object, index);
    for (const key of keys) value = plainField(state.registry, (owners[index] = value as object), key);
    sample ??= value;
    if (value === undefined || typeof value !== typeof sample) return undefined;
  }
  return TYPES.includes(typeof sample) ? { list, owners, key: keys.at(-1)!, sample } : undefined;
}

/** Sets all to one value, or each to its own. */
export function planColumn({ list, owners, key, sample }: Column, values: readonly unknown[]): Edit | undefined {
  if (values.length !== 1 && values.length !== owners.length) return undefined;
  if (values.some((value) => typeof value !== typeof sample)) return undefined;
  return {
    ref: list,
    run(): void {
      owners.forEach((owner, index) => {
        Reflect.set(owner, key, values[values.length === 1 ? 0 : index]);
        reportWrite(owner, false);
      });
    },
  };
}

/** The value of a field that is recorded and can be written, and undefined for any other. */
function plainField(registry: Registry, object: object, key: string): unknown {
  const policy = registry.policyOf(object);
  if ((policy?.mode !== 'scan' && policy?.mode !== 'watch') || policy.ignores?.(object, key)) return undefined;
  // One with a constructor may be a prototype, which no path reaches.
  if (liveKindOf(object) !== 'object' || Object.hasOwn(object, 'constructor')) return undefined;
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  return descriptor?.writable ? descriptor.value : undefined;
}
