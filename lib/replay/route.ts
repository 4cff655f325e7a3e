import { isObject } from '../base/check.js';
import { bytesOf } from '../capture/byte-range.js';
import { classOf, kindOf } from '../capture/class-info.js';
import { decoratedKey } from '../capture/tracked.js';
import { Handle, Kind, Node } from '../recording/nodes.js';
import type { Place } from '../recording/place.js';
import { placeOf } from '../recording/walk.js';
import type { Playback } from './playback.js';
import { valueIn } from './snares.js';

/** One step of a path, with a live key. */
export interface Link {
  readonly place: 'field' | 'index' | 'key';
  readonly key: unknown;
}

/** The way to a value through live objects. */
export interface Route {
  readonly start: unknown;
  readonly links: readonly Link[];
}

export const MISSING = Symbol('missing');

/** The way to a place through live objects: from the node where its path starts, or else from the roots. */
export function routeOf(playback: Playback, place: Place | undefined): Route | undefined {
  if (!place) return undefined;
  const { view, scene } = playback;
  const links: Link[] = [];
  let start = place;
  for (;;) {
    for (; start.parent; start = start.parent) {
      const { place: kind, key } = start.entry!;
      links.unshift({ place: kind, key: key instanceof Node ? scene.valueOf(key.handle) : key });
    }
    if (!(start.value instanceof Node) || start.value.handle === Handle.Notes) return undefined;
    const { handle } = start.value;
    // The game never sees the rewind's own copy.
    if (playback.hasActor(handle) && scene.layoutOf(handle).policy.mode !== 'copy')
      return { start: scene.valueOf(handle), links };
    start = placeOf(view.reader, start.value);
    if (!start.parent) return undefined;
  }
}

export function childOf(owner: unknown, { place, key }: Link): unknown {
  if (!isObject(owner)) return MISSING;
  const kind = kindOf(owner, classOf(owner));
  if (place === 'key')
    return kind === Kind.Map && Map.prototype.has.call(owner, key) ? Map.prototype.get.call(owner, key) : MISSING;
  if (kind === Kind.Set && place === 'index') return [...Set.prototype.values.call(owner)][key as number] ?? MISSING;
  const descriptor =
    Object.getOwnPropertyDescriptor(owner, key as PropertyKey) ??
    (typeof key === 'string' ? Object.getOwnPropertyDescriptor(owner, decoratedKey(key)) : undefined);
  if (descriptor) return valueIn(descriptor);
  // A DataView and a buffer are read as bytes.
  if (kind === Kind.View || kind === Kind.Buffer)
    return (('length' in owner ? owner : bytesOf(owner, kind)) as number[])[key as number] ?? MISSING;
  return key === 'size' && (kind === Kind.Map || kind === Kind.Set) ? (owner as Set<unknown>).size : MISSING;
}
