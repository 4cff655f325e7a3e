type Method = (...args: unknown[]) => unknown;

const WRITES = ['setItem', 'removeItem', 'clear'];

/** While any of these holds, a write is dropped. */
const conditions = new Set<() => boolean>();
let unpatches: (() => void)[] = [];

/** Drops writes to localStorage and sessionStorage while `condition` holds. Returns a function that ends this. */
export function dropStorageWrites(condition: () => boolean): () => void {
  if (conditions.size === 0) unpatches = storageOwners().flatMap((owner) => WRITES.map((name) => patch(owner, name)));
  conditions.add(condition);
  return (): void => {
    if (conditions.delete(condition) && conditions.size === 0) unpatches.forEach((unpatch) => unpatch());
  };
}

/** The browser's class, and polyfills. The browser's getters are not run, since they throw in a sandboxed frame. */
function storageOwners(): object[] {
  const native = typeof Storage === 'function' ? Storage.prototype : undefined;
  const polyfills = ['localStorage', 'sessionStorage']
    .map((name): unknown => Object.getOwnPropertyDescriptor(globalThis, name)?.value)
    .filter((storage) => storage && !(native && storage instanceof Storage));
  return [...new Set([native, ...polyfills])].filter(Boolean) as object[];
}

function patch(storage: object, name: string): () => void {
  let owner: object | null = storage;
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner) as object | null;
  if (!owner) return (): void => {};
  const methods = owner as Record<string, Method>;
  const original = methods[name];
  function write(this: unknown, ...args: unknown[]): unknown {
    return [...conditions].some((holds) => holds()) ? undefined : original.apply(this, args);
  }
  Reflect.set(methods, name, write);
  // If other code has patched it since, this patch stays in the chain and lets everything through.
  return (): void => void (methods[name] === write && Reflect.set(methods, name, original));
}
