import { ROW_WORDS } from '../../store/dictionary.js';
import { BOXED } from '../../store/format.js';
import type { Layout } from '../classify/layout.js';
import { generate, readingSource } from '../generate.js';
import type { Group, Rows } from '../scan/group.js';
import type { ResolvedFrame } from './resolved-frame.js';

/**
 * Restores each object that the frame has with this same layout, and whose keys are as they were.
 * It takes only those whose handle has 0 in `marks`, and marks them with `DONE`.
 */
type Restore = (
  rows: Rows,
  resolved: ResolvedFrame,
  marks: Uint8Array,
  report: ((object: object, reshaped: boolean) => void) | undefined,
) => void;

export const DONE = 1;
/** A smaller group is restored in less time than compiling takes. */
const MIN_OBJECTS = 256;

const restores = new WeakMap<Layout, Restore | undefined>();

/** For a layout of plain fields. */
export function restoreFor({ layout, objects }: Group): Restore | undefined {
  if (!restores.has(layout) && objects.length >= MIN_OBJECTS) restores.set(layout, generate(layout, restoreSource));
  return restores.get(layout);
}

function restoreSource(layout: Layout, names: string[]): string {
  // A field may have become a getter or a setter since it was last checked.
  const guards = names.map((name) => `!Object.getOwnPropertyDescriptor(object, ${name})?.writable`);
  return `(rows, resolved, marks, report) {
    const { objects } = rows, handles = rows.handles.items, { values, dictionary } = resolved;
    const { numbers, words } = dictionary.cells, table = dictionary.rows.words;
    for (let row = 0; row < objects.length; row++) {
      const object = objects[row], handle = handles[row];
      if (marks[handle] !== 0 || values[handle] !== object || values[table[handle * ${ROW_WORDS} + 1]] !== layout) continue;
      const start = table[handle * ${ROW_WORDS} + 2];
      let changed = false;
      try {
        ${readingSource(layout, names, [...names.keys()], 'continue;', guards)}
        ${names.map(fieldSource).join('')}
        marks[handle] = ${DONE};
      } catch {}
      if (changed && report) report(object, false);
    }
  }`;
}

/**
 * Only a fraction is written straight from its cell, since `resolved.slot` knows how to keep an integer small.
 * A field that needs no write makes no call: the first restores run before V8 has optimized this.
 */
function fieldSource(name: string, index: number): string {
  return `if (words[(start + ${index}) * 2 + 1] !== ${BOXED} || values[words[(start + ${index}) * 2]] !== value${index}) {
    const number = numbers[start + ${index}];
    if (number === 0 || number !== value${index}) {
      if (number === number && (number | 0) !== number) { object[${name}] = number; changed = true; }
      else {
        const value = resolved.slot(start + ${index});
        if (!Object.is(value, value${index})) { object[${name}] = value; changed = true; }
      }
    }
  }`;
}
