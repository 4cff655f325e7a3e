import { factsOf, sourceOf } from '../../capture/source/facts.js';

/** A bound function has the text of a built-in one, but no name of its own in that text. */
const BOUND = /^function\s*(?:bound\b[^(]*)?\(\)\s*\{\s*\[native code\]/;

/**
 * What a function takes from the scopes around it, judged from its source:
 * - `none`: only `this`, its parameters and globals.
 * - `objects`: it also calls functions, reaches into objects or reads CONSTANTS, which most often belong to its module.
 * - `values`: it also uses a variable's own value, as a closure uses the argument that it was made with.
 */
export function capturedBy(code: object): 'none' | 'objects' | 'values' {
  const { read, assigned, called, readMembers, changedMembers } = factsOf(code);
  const members = [...readMembers, ...changedMembers];
  const values = [...read, ...assigned].filter(isCaptured);
  if (values.some((name) => !/^[A-Z]/.test(name)) || BOUND.test(sourceOf(code))) return 'values';
  return [...values, ...called, ...members.map(({ variable }) => variable)].some(isCaptured) ? 'objects' : 'none';
}

/** The platform's globals are not enumerable. A page's own are, as are names like `top`, which a variable may hide. */
function isCaptured(name: string): boolean {
  return name !== 'arguments' && Object.getOwnPropertyDescriptor(globalThis, name)?.enumerable !== false;
}
