import { shared } from './shared.js';

const own = shared('own', new WeakSet<object>());

/**
 * Marks something of tickback's that the game can meet, or the prototype of such things. The scan keeps it by reference, even
 * when it reads the variable that the game has put it in.
 */
export function markAsOwn<T extends object>(object: T): T {
  own.add(object);
  return object;
}

export function isOwn(object: object): boolean {
  return own.has(object) || own.has(Object.getPrototypeOf(object) as object);
}
