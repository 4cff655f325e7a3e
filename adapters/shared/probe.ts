// For engines that do not tell their version. A probe tries on a tiny scene of its own what the adapter relies on.
// It must not make a rewind for that: in rewritten code, a rewind would record and restore the whole game.

const results = new WeakMap<object, boolean>();

/** Runs a probe once for each copy of a library. One that throws has failed. */
export function passes(library: object, probe: () => boolean): boolean {
  if (!results.has(library)) {
    try {
      results.set(library, probe());
    } catch {
      results.set(library, false);
    }
  }
  return results.get(library)!;
}

/** For `untested` of `checkVersion`. `known` lists the fields that this object has in any tested version. */
export function describeNewFields(label: string, value: object, known: string): string | false {
  const names = known.split(/\s+/);
  const added = Object.getOwnPropertyNames(value).filter((key) => !names.includes(key));
  return added.length > 0 && `has ${added.map((key) => `${label}.${key}`).join(' and ')}`;
}
