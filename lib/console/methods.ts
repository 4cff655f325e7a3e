import type { LiveRef } from '../edit/live-reader.js';

/** The methods that an object's class gives it. What every object or function inherits is left out, as is `constructor`. */
export function methodsOf({ kind, value }: LiveRef): string[] {
  if (!kind) return [];
  const isMethod = new Map([['constructor', false]]);
  for (let prototype = value; isOfAClass((prototype = Object.getPrototypeOf(prototype)));) {
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(prototype)))
      if (!isMethod.has(name)) isMethod.set(name, typeof descriptor.value === 'function');
  }
  return [...isMethod.keys()].filter((name) => isMethod.get(name) && !Object.hasOwn(value as object, name));
}

function isOfAClass(prototype: unknown): boolean {
  return typeof prototype === 'object' && prototype !== null && !Object.hasOwn(prototype, 'isPrototypeOf');
}
