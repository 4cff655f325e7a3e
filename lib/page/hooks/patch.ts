import { currentGlobals } from '../../base/host.js';
import { disguise } from '../../base/stand-ins.js';

/** What the hooks pass through to. It may be the hooks of a copy of tickback that loaded earlier, which then still work. */
export const previous = currentGlobals();

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Does nothing where this browser lacks the method. */
export function hookMethod(owner: object | undefined, name: string, hook: (real: Method) => Method): void {
  const methods = owner as Record<string, unknown> | undefined;
  const real = methods?.[name];
  if (methods && typeof real === 'function') methods[name] = disguise(hook(real as Method), real);
}

export function hookAccessor(
  owner: object,
  name: string,
  hook: (get: Method, set: Method) => { get?: Method; set?: Method },
): void {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  if (real?.get && real.configurable)
    Object.defineProperty(owner, name, { ...real, ...hook(real.get, real.set as Method) });
}
