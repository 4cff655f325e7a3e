import { isObject } from '../../base/check.js';
import type { Dictionary } from '../../store/dictionary.js';
import { BOXED, FIRST_NODE, Handle, hasPairs, Kind } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import { memberAt, readMembers, readPairs } from '../classify/members.js';
import { FREE_HOLES } from '../classify/plan-layout.js';
import { hasIndexGetter, isIndex } from '../classify/properties.js';
import { rawOf } from '../observe/proxy.js';
import { align } from './align.js';
import { Mirror } from './mirror.js';
import type { Nodes } from './nodes.js';

/**
 * Finding a named key on an array means listing its indices too, at about 20 ns each. A scan lists this many, which
 * covers a small game's arrays; the rolling check gets to the others.
 */
export const KEY_BUDGET = 96;
export const KEY_BUDGET_PER_ARRAY = 4;

const scratch: unknown[] = [];
/** After a collection this large, the scratch list gives its memory back. */
const KEPT_SCRATCH = 2 ** 16;
export const MIN_MIRRORED = 2048;

/** Records the members that changed. Returns false, having recorded nothing, if the object no longer fits its layout. */
export function compareMembers(nodes: Nodes, handle: number, object: object, layout: Layout): boolean {
  const { kind } = layout;
  if (kind === Kind.Array) {
    const array = object as unknown[];
    const stored = nodes.dictionary.size(handle) - layout.keys.length;
    // A length that leaps may be mostly holes.
    if (array.length > 2 * stored + FREE_HOLES) return false;
    // Many games use `[]` as a table of names, and it has no indices to list.
    const cost = array.length === 0 ? 0 : array.length + KEY_BUDGET_PER_ARRAY;
    if (cost <= nodes.keyBudget && layout.policy.mode === 'scan') {
      nodes.keyBudget -= cost;
      if (!hasSameNamedKeys(array, layout)) return false;
    }
    if (
      stored >= MIN_MIRRORED &&
      nodes.dictionary.handleAt(nodes.dictionary.position(handle) + stored - 1) >= FIRST_NODE
    ) {
      compareMirrored(nodes, handle, layout, array);
    } else {
      if (stored >= MIN_MIRRORED) nodes.mirrors.delete(handle);
      compareList(nodes, handle, layout, array, array.length, 0);
    }
    return true;
  }
  const count =
    kind === Kind.Table || kind === Kind.Sparse
      ? pairsOf(nodes, handle, object, layout)
      : readMembers(object, kind, scratch);
  const hasFilled =
    kind === Kind.Sparse && count * 2 > (object as unknown[]).length && !hasIndexGetter(object as unknown[]);
  if (count >= 0 && !hasFilled) compareList(nodes, handle, layout, scratch, count, 0);
  if (count < 0 || scratch.length > KEPT_SCRATCH) scratch.length = 0;
  else for (let index = 0; index < count; index++) scratch[index] = undefined;
  return count >= 0 && !hasFilled;
}

function hasSameNamedKeys(array: readonly unknown[], { listed }: Layout): boolean {
  const keys = Object.keys(array);
  const first = keys.length - listed.length;
  for (let index = 0; index < listed.length; index++) if (keys[first + index] !== listed[index]) return false;
  return first === 0 || keys[first - 1] === `${array.length - 1}` || isIndex(keys[first - 1]);
}

function pairsOf(nodes: Nodes, handle: number, object: object, layout: Layout): number {
  const start = nodes.dictionary.position(handle) + layout.keys.length;
  const stored = nodes.dictionary.size(handle) - layout.keys.length;
  return readPairs(object, layout, scratch, (index, key) => index < stored && nodes.holds(start + index, key));
}

function compareMirrored(nodes: Nodes, handle: number, layout: Layout, array: readonly unknown[]): void {
  const mirror = nodes.mirrors.get(handle) ?? new Mirror();
  const same = mirror.countSame(array);
  compareList(nodes, handle, layout, array, array.length, same);
  mirror.update(array, same);
  if (array.length >= MIN_MIRRORED) nodes.mirrors.set(handle, mirror);
  else nodes.mirrors.delete(handle);
}

/** The members before `first` are known to be unchanged. */
function compareList(
  nodes: Nodes,
  handle: number,
  layout: Layout,
  members: readonly unknown[],
  count: number,
  first: number,
): void {
  const { dictionary } = nodes;
  const fields = layout.keys.length;
  const stored = dictionary.size(handle) - fields;
  let start = dictionary.position(handle) + fields;
  const common = Math.min(count, stored);
  const isOfNumbers = common > 0 ? holdsNumbers(dictionary, start, stored) : typeof memberAt(members, 0) === 'number';
  const skip = isOfNumbers && members !== scratch ? skipSameNumbers : skipSameValues;
  let index = skip(nodes, start, members, first, common);
  if (index === count && count === stored) return;

  const stride = hasPairs(layout.kind) ? 2 : 1;
  if (count !== stored || haveMoved(nodes, start, members, index, count, stride)) {
    const edits = alignMembers(nodes, start, members, stride, [index, count, stored]);
    if (edits.length > 0) {
      edits[0] += fields;
      splice(nodes, handle, edits);
      start = dictionary.position(handle) + fields;
    }
  }
  const follow = skip === skipSameNumbers ? followNumbers : skip;
  for (; (index = follow(nodes, start, members, index, count)) < count; index++) {
    nodes.update(handle, start + index, memberAt(members, index), layout.policy);
  }
}

/** Separate from `compareList`, which would otherwise allocate a context for these closures on every call. */
function alignMembers(
  nodes: Nodes,
  start: number,
  members: readonly unknown[],
  stride: number,
  bounds: number[],
): number[] {
  const [first, liveEnd, oldEnd] = bounds.map((slots) => Math.floor(slots / stride));
  const holdsNodes = nodes.dictionary.handleAt(start) >= FIRST_NODE;
  // `memberAt` is several times slower than an index, and only a list of numbers needs it.
  const matches = (live: number, old: number): boolean =>
    nodes.holds(start + old * stride, (holdsNodes && members[live * stride]) || memberAt(members, live * stride));
  const run = (live: number, old: number, most: number): number =>
    stride === 1 && holdsNodes ? skipSameHandles(nodes, start + old - live, members, live, live + most) - live : 0;
  const common = Math.min(liveEnd, oldEnd);
  const skipsSearch = stride === 1 && common - first >= MIN_MIRRORED && areAllNew(nodes, members, first, liveEnd);
  return align(skipsSearch ? common : first, liveEnd, oldEnd, matches, run).map((units) => units * stride);
}

/** A new level's members match no slot, and searching for each took over half of the comparison. */
function areAllNew({ objects, leaves }: Nodes, members: readonly unknown[], first: number, end: number): boolean {
  for (let index = first; index < end; index++) {
    const member = members[index];
    if (!isObject(member) || objects.has(rawOf(member)) || leaves.has(member)) return false;
  }
  return true;
}

function splice(nodes: Nodes, handle: number, edits: readonly number[]): void {
  for (let at = 0, position = nodes.dictionary.position(handle); at < edits.length; at += 3) {
    nodes.refCounts.unlinkSlots(handle, position + edits[at], edits[at + 1]);
    position += edits[at] + edits[at + 1];
  }
  nodes.writer.splice(handle, edits);
}

/** Tells members that shifted from values that changed where they stand, in a list whose length is the same. */
function haveMoved(
  nodes: Nodes,
  start: number,
  members: readonly unknown[],
  first: number,
  count: number,
  stride: number,
): boolean {
  if (stride === 2) {
    for (let index = first + (first & 1); index < count; index += 2)
      if (!nodes.holds(start + index, members[index])) return true;
    return false;
  }
  if (nodes.dictionary.handleAt(start + first) >= 0) return true;
  const follows = (live: number, old: number): boolean =>
    nodes.holds(start + first + old, memberAt(members, first + live));
  return first + 3 < count && !follows(1, 1) && ((follows(0, 1) && follows(1, 2)) || (follows(1, 0) && follows(2, 1)));
}

// Two loops, because V8 converts an array of doubles into one of boxed values when one piece of code reads both kinds,
// and that would slow the game down. Each returns the first index whose member differs from its slot.

/** Judges a list by its ends. One that is indexed by id often has a hole at the front. */
export function holdsNumbers(dictionary: Dictionary, start: number, count: number): boolean {
  const first = dictionary.handleAt(start);
  const last = dictionary.handleAt(start + count - 1);
  return (
    (first < 0 || first === Handle.NaN || first === Handle.Hole) &&
    (last < 0 || last === Handle.NaN || (first < 0 && last === Handle.Hole))
  );
}

export function skipSameNumbers(
  nodes: Nodes,
  start: number,
  members: readonly unknown[],
  index: number,
  end: number,
): number {
  while (
    (index = skipEqualNumbers(nodes, start, members, index, end)) < end &&
    nodes.holds(start + index, memberAt(members, index))
  )
    index++;
  return index;
}

/** It stops at a hole or a NaN too. With a call in the loop for those, each member took half as long again. */
function skipEqualNumbers(
  nodes: Nodes,
  start: number,
  members: readonly unknown[],
  index: number,
  end: number,
): number {
  const { numbers, words } = nodes.dictionary.cells;
  for (; index < end; index++) {
    const value = members[index];
    const at = (start + index) | 0;
    // With the type asked first, V8 compares two doubles.
    if (typeof value !== 'number' || (value === 0 ? !isZero(words, at, value) : value !== numbers[at])) break;
  }
  return index;
}

/** Also stores the numbers that have changed, for as long as the open lane takes them. */
function followNumbers(nodes: Nodes, start: number, members: readonly unknown[], index: number, end: number): number {
  const { writer } = nodes;
  const { flags, laneFlags } = writer;
  const { numbers, words } = nodes.dictionary.cells;
  for (; index < end; index++) {
    const value = members[index];
    if (typeof value !== 'number') break;
    const at = start + index;
    const old = numbers[at];
    if (value === 0 ? isZero(words, at, value) : value === old) continue;
    if (value !== value || old !== old || (flags[at] !== laneFlags && !writer.joinLane(at))) break;
    numbers[at] = value;
  }
  return index;
}

/** Whether a slot holds this zero, sign and all. A grid is mostly zeros, and dividing by each was slow. */
function isZero(words: Int32Array, at: number, zero: number): boolean {
  return words[at * 2] === 0 && words[at * 2 + 1] === (Object.is(zero, -0) ? 1 << 31 : 0);
}

function skipSameValues(nodes: Nodes, start: number, members: readonly unknown[], index: number, end: number): number {
  while (
    (index = skipSameHandles(nodes, start, members, index, end)) < end &&
    nodes.holds(start + index, memberAt(members, index))
  )
    index++;
  return index;
}

export function skipSameHandles(
  nodes: Nodes,
  start: number,
  members: readonly unknown[],
  index: number,
  end: number,
): number {
  const { values } = nodes;
  const { words } = nodes.dictionary.cells;
  for (; index < end; index++) {
    const value = members[index];
    const at = (start + index) | 0;
    if (words[(at << 1) | 1] !== BOXED || values[words[at << 1]] !== value || value === undefined) break;
  }
  return index;
}
