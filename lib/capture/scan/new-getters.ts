import { Kind } from '../../store/format.js';
import { isRevoked } from '../classify/foreign-proxies.js';
import type { Layout } from '../classify/layout.js';
import { hasGetter, hasIndexGetter } from '../classify/properties.js';
import { isCompared } from './compare-fields.js';

/**
 * Whether comparing this object would run a getter, because the game has redefined a field or a member as one.
 * It takes about 15 ns a field, twice what the comparison does, so a tick leaves this to the rolling check.
 */
export function hasNewGetter(object: object, { kind, keys, flags, policy }: Layout): boolean {
  if (isRevoked(object)) return false;
  for (let index = 0; index < keys.length; index++)
    if (isCompared(flags[index]) && hasGetter(object, keys[index])) return true;
  if (kind === Kind.Array) return hasIndexGetter(object as unknown[]);
  if (kind !== Kind.Table) return false;
  return Object.keys(object).some((key) => hasGetter(object, key) && !policy.ignores?.(object, key));
}
