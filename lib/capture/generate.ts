import type { Layout } from './classify/layout.js';
import { canVanishUnseen } from './scan/compare-fields.js';

/** The optimizer refuses very long functions. */
const MAX_FIELDS = 192;

let isForbidden = false;
let serial = 0;

/**
 * Code written for one layout reads each field by name, which is 4 to 9 times faster than a loop over keys.
 * Undefined on a page whose policy forbids `new Function`.
 *
 * @param write Gives a function's parameters and body, in which the layout's `keys`, `policy` and `prototype`
 * are in scope. It is given the source for each key.
 */
export function generate<T>(layout: Layout, write: (layout: Layout, names: string[]) => string): T | undefined {
  if (isForbidden || Math.max(layout.keys.length, layout.listed.length) > MAX_FIELDS) return undefined;
  // A key enters the source only as a JSON string, so it is always data.
  const names = layout.keys.map((key, index) => (typeof key === 'string' ? JSON.stringify(key) : `keys[${index}]`));
  // The serial number makes each source unique. V8 shares inline caches between equal ones, and they ran 4 times slower.
  const source = `'use strict';
    const { keys, policy, type: { prototype } } = layout;
    return function generated${serial++}${write(layout, names)};`;
  try {
    return (new Function('layout', source) as (layout: Layout) => T)(layout);
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    isForbidden = true;
    return undefined;
  }
}

/**
 * Statements that read the fields at `indices` from `object` into `value0` and so on, or else run `misfit`.
 * `guards` are more conditions for running `misfit`, which are tested before any field is read.
 * The prototype is asked for after the fields are read, when V8 knows the answer: before, it took 9 ns an object.
 */
export function readingSource(
  layout: Layout,
  names: string[],
  indices: number[],
  misfit: string,
  guards: string[] = [],
): string {
  const vanished = names
    .filter((_, index) => canVanishUnseen(layout, index))
    .map((name) => `!Object.hasOwn(object, ${name})`);
  return `${keyCheckSource(layout, misfit)}
    if (${[...vanished, ...guards].join(' || ') || false}) ${misfit}
    ${indices.map((index) => `const value${index} = object[${names[index]}];`).join('')}
    if (Object.getPrototypeOf(object) !== prototype) ${misfit}`;
}

/** `for...in` allocates nothing, but would list a prototype's enumerable methods too. */
function keyCheckSource({ listed, inherits }: Layout, misfit: string): string {
  const names = listed.map((key) => JSON.stringify(key));
  if (inherits) {
    return `const listed = Object.keys(object);
      if (listed.length !== ${names.length} ${names.map((name, index) => `|| listed[${index}] !== ${name}`).join('')}) ${misfit}`;
  }
  return `let count = 0;
    for (const key in object) {
      switch (count++) { ${names.map((name, index) => `case ${index}: if (key === ${name}) continue; break;`).join('')} }
      count = -1;
      break;
    }
    if (count !== ${names.length}) ${misfit}`;
}
