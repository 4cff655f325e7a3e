// An engine has thousands of short lists and sets that seldom change. These loops pass over them in about a quarter of
// the time that `compareMembers` and `compareFields` take, and stop at any that may differ.
import { Kind } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import {
  holdsNumbers,
  KEY_BUDGET,
  KEY_BUDGET_PER_ARRAY,
  MIN_MIRRORED,
  skipSameHandles,
  skipSameNumbers,
} from './compare-members.js';
import type { Group } from './group.js';
import type { Nodes } from './nodes.js';

/** Returns the first row from `row` on that needs a full comparison. */
type Skip = (nodes: Nodes, group: Group, row: number) => number;

export function skipFor({ kind, keys, listed, type, inherits, isOrdinary }: Layout): Skip | undefined {
  if (keys.length > 0 || listed.length > 0) return undefined;
  if (kind === Kind.Array) return isOrdinary ? skipLists : undefined;
  // A subclass may iterate in a way of its own.
  if (inherits || !type.isBuiltIn) return undefined;
  return kind === Kind.Set ? skipSets : kind === Kind.Map ? skipMaps : undefined;
}

function skipLists(nodes: Nodes, { objects, handles, layout }: Group, row: number): number {
  const { dictionary } = nodes;
  // The first lists have their named keys checked too.
  if (row < KEY_BUDGET && nodes.keyBudget >= KEY_BUDGET_PER_ARRAY) return row;
  for (; row < objects.length; row++) {
    const array = objects[row] as unknown[];
    const { length } = array;
    if (Object.getPrototypeOf(array) !== layout.type.prototype || length !== dictionary.size(handles.items[row])) break;
    if (length === 0 && !hasKey(array)) continue;
    if (length === 0 || length >= MIN_MIRRORED) break;
    const start = dictionary.position(handles.items[row]);
    const same = holdsNumbers(dictionary, start, length)
      ? skipSameNumbers(nodes, start, array, 0, length)
      : skipSameHandles(nodes, start, array, 0, length);
    if (same < length) break;
  }
  return row;
}

function skipSets(nodes: Nodes, { objects, handles, layout }: Group, row: number): number {
  const { dictionary } = nodes;
  for (; row < objects.length; row++) {
    const set = objects[row] as Set<unknown>;
    if (!isBare(set, layout) || set.size !== dictionary.size(handles.items[row])) break;
    let at = dictionary.position(handles.items[row]);
    for (const member of set) if (!nodes.holds(at++, member)) return row;
  }
  return row;
}

function skipMaps(nodes: Nodes, { objects, handles, layout }: Group, row: number): number {
  const { dictionary } = nodes;
  for (; row < objects.length; row++) {
    const map = objects[row] as Map<unknown, unknown>;
    if (!isBare(map, layout) || map.size * 2 !== dictionary.size(handles.items[row])) break;
    const start = dictionary.position(handles.items[row]);
    // Two passes take half the time of one over the entries, which makes an array of each.
    let at = start - 2;
    for (const key of map.keys()) if (!nodes.holds((at += 2), key)) return row;
    at = start - 1;
    for (const value of map.values()) if (!nodes.holds((at += 2), value)) return row;
  }
  return row;
}

/** Whether a collection still has its class, and no key of its own. */
function isBare(collection: object, layout: Layout): boolean {
  return !hasKey(collection) && Object.getPrototypeOf(collection) === layout.type.prototype;
}

function hasKey(object: object): boolean {
  for (const key in object) if (key !== undefined) return true;
  return false;
}
