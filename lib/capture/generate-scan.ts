import { BOXED } from '../store/format.js';
import { canVanishUnseen, isCompared } from './compare-fields.js';
import type { Group } from './group.js';
import type { Layout } from './layout.js';
import type { Nodes } from './nodes.js';

/** Does what `compareFields` does for each object of a group, and queues those that no longer fit for review. */
export type GroupScan = (group: Group, nodes: Nodes) => void;

/** Compiling takes about as long as this many comparisons save. */
const VISITS_TO_EARN = 256;
/** The optimizer refuses very long functions. */
const MAX_FIELDS = 192;

let isForbidden = false;
let serial = 0;

/**
 * Code written for one layout reads each field by name, which is 4 to 9 times faster than a loop over keys.
 * Undefined until the layout has earned it, and on a page whose policy forbids `new Function`.
 */
export function scanFor({ layout, objects }: Group): GroupScan | undefined {
  if (layout.scan || isForbidden) return layout.scan;
  // A large group earns it at once, but not before its objects have shown that they stay.
  layout.visits += Math.min(objects.length, VISITS_TO_EARN / 2);
  if (layout.visits < VISITS_TO_EARN || layout.keys.length > MAX_FIELDS) return undefined;
  try {
    const build = new Function('layout', sourceFor(layout)) as (layout: Layout) => GroupScan;
    layout.scan = build(layout);
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    isForbidden = true;
  }
  return layout.scan;
}

function sourceFor(layout: Layout): string {
  // A key enters the source only as a JSON string, so it is always data.
  const names = layout.keys.map((key, index) => (typeof key === 'string' ? JSON.stringify(key) : `keys[${index}]`));
  const vanished = names
    .filter((_, index) => canVanishUnseen(layout, index))
    .map((name) => ` || !Object.hasOwn(object, ${name})`);
  const fields = names.flatMap((name, index) => (isCompared(layout.flags[index]) ? [{ name, index }] : []));
  const misfit = '{ nodes.toReview.push(handles[row]); continue; }';
  // The prototype is asked for after the fields are read, when V8 knows the answer: before, it took 9 ns an object.
  // The serial number makes each source unique. V8 shares inline caches between equal ones, and they ran 4 times slower.
  return `'use strict';
    const { keys, listed, policy, type: { prototype } } = layout;
    return function scan${serial++}(group, nodes) {
      const { objects } = group, handles = group.handles.items, positions = group.positions.items;
      const { numbers, words } = nodes.dictionary.cells, { flags, laneFlags } = nodes.writer, { values } = nodes;
      for (let row = 0; row < objects.length; row++) {
        const object = objects[row];
        let count = 0;
        ${layout.inherits ? 'for (const key of Object.keys(object))' : 'for (const key in object)'} {
          if (key !== listed[count++]) { count = -1; break; }
        }
        if (count !== ${layout.listed.length}${vanished.join('')}) ${misfit}
        ${fields.map(({ name, index }) => `const value${index} = object[${name}];`).join('')}
        if (Object.getPrototypeOf(object) !== prototype) ${misfit}
        const start = positions[row];
        ${fields.map(({ index }) => fieldSource(index)).join('')}
      }
    };`;
}

function fieldSource(index: number): string {
  return `{
    const value = value${index}, at = (start + ${index}) | 0;
    if (typeof value === 'number') {
      const old = numbers[at];
      if (value !== old || (value === 0 && !Object.is(value, old))) {
        if (flags[at] === laneFlags && value === value && old === old) numbers[at] = value;
        else nodes.update(handles[row], at, value, policy);
      }
    } else if (words[(at << 1) | 1] !== ${BOXED} || values[words[at << 1]] !== value) {
      nodes.update(handles[row], at, value, policy);
    }
  }`;
}
