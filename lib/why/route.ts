import { isObject } from '../base/check.js';
import { bytesOf } from '../capture/classify/byte-range.js';
import { classOf, kindOf } from '../capture/classify/class-info.js';
import { mapMethods, setMethods } from '../capture/classify/foreign-proxies.js';
import { virtualField } from '../capture/classify/properties.js';
import { valueIn } from '../capture/observe/field-hooks.js';
import { decoratedKey } from '../capture/observe/tracked.js';
import type { ValueRef } from '../recording/query/value-ref.js';
import { refOf } from '../recording/query/walk.js';
import type { InputFeeder } from '../replay/input-feeder.js';
import { Handle, Kind } from '../store/format.js';
import { Node } from '../store/node-reader.js';

/** One segment of a path, with a live key. */
export interface Link {
  readonly via: 'field' | 'index' | 'key';
  readonly key: unknown;
}

/** The way to a value through live objects. */
export interface Route {
  readonly start: unknown;
  readonly links: readonly Link[];
}

export const MISSING = Symbol('missing');

/** The way to a recorded value through live objects: from the node where its path starts, or else from the roots. */
export function routeOf(feeder: InputFeeder, ref: ValueRef | undefined): Route | undefined {
  if (!ref) return undefined;
  const { view, resolved } = feeder;
  const links: Link[] = [];
  let start = ref;
  for (;;) {
    for (; start.parent; start = start.parent) {
      const { via: kind, key } = start.entry!;
      links.unshift({ via: kind, key: key instanceof Node ? resolved.valueOf(key.handle) : key });
    }
    if (!(start.value instanceof Node) || start.value.handle === Handle.Notes) return undefined;
    const { handle } = start.value;
    // The game never sees the rewind's own copy.
    if (feeder.hasLiveObject(handle) && resolved.layoutOf(handle).policy.mode !== 'copy')
      return { start: resolved.valueOf(handle), links };
    start = refOf(view.reader, start.value);
    if (!start.parent) return undefined;
  }
}

export function childOf(owner: unknown, { via, key }: Link): unknown {
  if (!isObject(owner)) return MISSING;
  const kind = kindOf(owner, classOf(owner));
  if (via === 'key')
    return kind === Kind.Map && mapMethods(owner).has.call(owner, key)
      ? mapMethods(owner).get.call(owner, key)
      : MISSING;
  if (kind === Kind.Set && via === 'index') return [...setMethods(owner).values.call(owner)][key as number] ?? MISSING;
  const descriptor =
    Object.getOwnPropertyDescriptor(owner, key as PropertyKey) ??
    (typeof key === 'string' ? Object.getOwnPropertyDescriptor(owner, decoratedKey(key)) : undefined);
  const virtual = descriptor && 'value' in descriptor ? undefined : virtualField(owner, key);
  if (virtual) return virtual.value;
  if (descriptor) return valueIn(descriptor);
  // A DataView and a buffer are read as bytes.
  if (kind === Kind.View || kind === Kind.Buffer)
    return (('length' in owner ? owner : bytesOf(owner, kind)) as number[])[key as number] ?? MISSING;
  return key === 'size' && (kind === Kind.Map || kind === Kind.Set) ? (owner as Set<unknown>).size : MISSING;
}
