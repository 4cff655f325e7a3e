/** Raise it when anything that two copies of tickback share changes its form. */
export const SHARING_VERSION = 2;

/**
 * One program can load several copies of tickback: the ES modules, the CommonJS build and the script tag. The first copy
 * to ask for a name supplies the value, and the others get that same one.
 */
export function shared<T>(name: string, value: T): T {
  const key = Symbol.for(`tickback.${SHARING_VERSION}.${name}`);
  if (!Object.hasOwn(globalThis, key)) Object.defineProperty(globalThis, key, { value });
  return Reflect.get(globalThis, key) as T;
}
