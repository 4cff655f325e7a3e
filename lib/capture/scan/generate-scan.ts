import { BOXED } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import { generate, readingSource } from '../generate.js';
import { isCompared } from './compare-fields.js';
import type { Rows } from './group.js';
import type { Nodes } from './nodes.js';
import type { ReplacementFastPath } from './replacement-fast-path.js';

/** Does what `compareFields` does for each object, and queues those that no longer fit to be reclassified. */
type Scan = (rows: Rows, nodes: Nodes, replacements: ReplacementFastPath) => void;

/** Compiling takes about as long as this many comparisons save. */
const VISITS_TO_COMPILE = 256;

/** Call it before comparing `count` objects. Undefined until the layout has been compared often enough to be worth compiling. */
export function scanFor(layout: Layout, count: number): Scan | undefined {
  if (layout.scan) return layout.scan as Scan;
  // Even a large group waits for its second scan, in case its objects last only one tick.
  layout.visits = Math.min(layout.visits + Math.min(count, VISITS_TO_COMPILE / 2), VISITS_TO_COMPILE);
  return layout.visits < VISITS_TO_COMPILE ? undefined : (layout.scan = generate<Scan>(layout, scanSource));
}

function scanSource(layout: Layout, names: string[]): string {
  const indices = [...names.keys()].filter((index) => isCompared(layout.flags[index]));
  return `(rows, nodes, replacements) {
    const { objects } = rows, handles = rows.handles.items, positions = rows.positions.items;
    const { values, writer } = nodes, { numbers, words } = nodes.dictionary.cells, { flags, laneFlags } = writer;
    for (let row = 0; row < objects.length; row++) {
      const object = objects[row];
      ${readingSource(layout, names, indices, '{ nodes.toReclassify.push(handles[row]); continue; }')}
      const start = positions[row];
      ${indices.map(fieldSource).join('')}
    }
  }`;
}

function fieldSource(index: number): string {
  return `{
    const value = value${index}, at = (start + ${index}) | 0;
    if (typeof value === 'number') {
      const old = numbers[at];
      if (value === 0 ? !Object.is(value, old) : value !== old) {
        if (value === value && old === old && (flags[at] === laneFlags || writer.joinLane(at))) numbers[at] = value;
        else nodes.update(handles[row], at, value, policy);
      }
    } else if (words[(at << 1) | 1] !== ${BOXED} || values[words[at << 1]] !== value) {
      replacements.update(handles[row], start, at, value, policy);
    }
  }`;
}
