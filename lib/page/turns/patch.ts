import { disguise } from '../../base/stand-ins.js';

export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Does nothing where this browser lacks the method. */
export function hookMethod(owner: object | undefined, name: string, hook: (real: Method) => Method): void {
  const methods = owner as Record<string, unknown> | undefined;
  const real = methods?.[name];
  if (methods && typeof real === 'function') methods[name] = disguise(hook(real as Method), real);
}

export function hookAccessor(
  owner: object | undefined,
  name: string,
  hook: (get: Method, set: Method) => { get?: Method; set?: Method },
): void {
  const real = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (real?.get && real.configurable)
    Object.defineProperty(owner, name, { ...real, ...hook(real.get, real.set as Method) });
}

/** The stand-in shares the real prototype and static members. */
export function hookConstructor(
  name: string,
  hook: (create: (args: unknown[]) => object, args: unknown[]) => object,
): void {
  const Real: unknown = Reflect.get(window, name);
  if (typeof Real !== 'function') return;
  const standIn = new Proxy(Real, {
    construct: (_, args, target): object => hook((given) => Reflect.construct(Real, given, target) as object, args),
  });
  Reflect.set(window, name, (Real.prototype.constructor = standIn));
}

/** Undefined where this browser lacks the class. */
export function prototypeOf(name: string): object | undefined {
  return (Reflect.get(window, name) as { prototype: object } | undefined)?.prototype;
}

export function words(text: string): string[] {
  return text.split(/\s+/);
}

/**
 * Goes through a table of the browser's members. A key lists their owners: classes, or objects such as `window`, with `=`
 * in front. The value lists the members.
 */
export function eachMember(
  table: Record<string, string>,
  visit: (owner: object | undefined, member: string, ownerName: string) => void,
): void {
  for (const [owners, members] of Object.entries(table)) {
    for (const name of words(owners)) {
      const owner = name[0] === '=' ? (Reflect.get(window, name.slice(1)) as object) : prototypeOf(name);
      for (const member of words(members)) visit(owner, member, name.replace('=', ''));
    }
  }
}
