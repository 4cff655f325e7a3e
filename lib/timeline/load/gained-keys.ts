import type { Layout } from '../../capture/classify/layout.js';
import { Kind } from '../../store/format.js';
import type { Matcher } from './matcher.js';

/**
 * Tells a file's layouts which fields the game has gained since it was recorded: those that a live object has and its
 * node never had. A plain object whose keys came and went is a lookup table, and its other keys are just other entries.
 */
export function noteGainedKeys(
  { pairs, values }: Matcher,
  layouts: readonly Layout[],
  reshaped: ReadonlySet<number>,
): void {
  const byClass = new Map<unknown, { known: Set<PropertyKey>; gained: Set<PropertyKey> }>();
  for (const layout of layouts) {
    if (layout.type.isBuiltIn) continue;
    const shared = byClass.get(layout.type) ?? { known: new Set(), gained: new Set() };
    byClass.set(layout.type, shared);
    layout.keys.forEach((key) => shared.known.add(key));
    layout.gained = shared.gained;
  }
  const dynamic = new Set(pairs.filter(({ id }) => reshaped.has(id)).map(({ shapeId }) => shapeId));
  for (const { shapeId, keys } of pairs) {
    const layout = values.get(shapeId) as Layout | undefined;
    if (layout?.kind !== Kind.Object) continue;
    const known = byClass.get(layout.type)?.known;
    if (!known && (dynamic.has(shapeId) || !keys.some((key) => layout.keys.includes(key as string)))) continue;
    for (const key of keys) if (!(known?.has(key) ?? layout.keys.includes(key as string))) layout.gained!.add(key);
  }
}
