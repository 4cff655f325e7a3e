type Method = (this: object, ...args: unknown[]) => unknown;

const lastArguments = new WeakMap<object, unknown[]>();
const wrappers = new WeakSet<Method>();

/**
 * Gives a function for the arguments that an object's method was last called with. It is how a scene learns its
 * renderer. The method is wrapped on the class, since a field on the object would be recorded as the game's.
 */
export function watchCalls(object: object, name: string): () => unknown[] {
  const prototype = Object.getPrototypeOf(object) as Record<string, Method>;
  const method = prototype[name];
  const value: Method = function (...args) {
    if (lastArguments.has(this)) lastArguments.set(this, args);
    return method.apply(this, args);
  };
  if (!wrappers.has(method)) Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  wrappers.add(value);
  lastArguments.set(object, []);
  return () => lastArguments.get(object)!;
}
