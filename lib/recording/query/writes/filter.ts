import { parsePath, type Path, type Segment } from '../../../base/path.js';
import { Node } from '../../../store/node-reader.js';
import type { FrameView } from '../../frame-view.js';
import { childRef, missingPath, pathOf, type ValueRef } from '../value-ref.js';
import { walk } from '../walk.js';
import type { Tick, TickWrite, TickWrites } from './tick.js';

/**
 * The writes at or under a path, and those that replace an object on the way to it. A write is listed under its
 * shortest path, so any other path to the same value, such as `#42.hp`, is turned into that one first.
 */
export function writesAt({ tick, writes }: TickWrites, path: Path): TickWrite[] {
  const view = [tick.after, tick.before].find((each) => each.resolve(path).length > 0);
  const places = view ? shortestPaths(view, view.resolve(path)).map((text) => parsePath(text).map(keyOf)) : [];
  const exact = new Set(places.map((keys) => keys.join('\0')));
  // An id stands for its object wherever that is, so what happens to the list that holds it is not on the way.
  const onTheWay = (keys: string[]): string[] =>
    prefixesOf(keys).slice(path[0].type === 'node' ? Math.max(0, keys.length - path.length + 1) : 0);
  const above = new Set(places.flatMap(onTheWay));

  return writes.filter((write) => {
    const keys = parsePath(write.path).map(keyOf);
    const isAsTyped = path.every((each, at) => at >= keys.length || each.type === 'all' || keyOf(each) === keys[at]);
    return isAsTyped || above.has(keys.join('\0')) || prefixesOf(keys).some((prefix) => exact.has(prefix));
  });
}

/** Refuses a path that neither side of a tick has. A `*` over an empty list is no mistake. */
export function checkReaches({ before, after, frame }: Tick, path: Path): void {
  const wildcard = path.findIndex(({ type }) => type === 'all');
  const isEmpty = (view: FrameView): boolean =>
    view.resolve(path.slice(0, wildcard)).some(({ value }) => value instanceof Node && !view.reader.entryCount(value));
  const has = (view: FrameView): boolean => view.resolve(path).length > 0 || (wildcard > 0 && isEmpty(view));
  if (!has(after) && !has(before)) throw missingPath(after.reader, path, frame);
}

export function shortestPaths({ reader }: FrameView, refs: readonly ValueRef[]): string[] {
  const shortest = new Map<unknown, ValueRef>();
  for (const ref of walk(reader)) shortest.set(ref.value, ref);
  return refs
    .flatMap(({ value, parent, entry }) => {
      const owner = parent && shortest.get(parent.value);
      return [owner && childRef(reader, owner, entry!), value instanceof Node ? shortest.get(value) : undefined];
    })
    .flatMap((ref) => (ref?.parent ? pathOf(reader, ref) : []));
}

function keyOf(segment: Segment): string {
  if (segment.type === 'all') return '*';
  return segment.type === 'node' ? `#${segment.id}` : String(segment.type === 'name' ? segment.name : segment.key);
}

function prefixesOf(keys: readonly string[]): string[] {
  return keys.map((_, at) => keys.slice(0, at + 1).join('\0'));
}
