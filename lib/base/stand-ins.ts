// Replacements for built-in functions that code cannot tell from the real ones by the usual tests.

/** For each stand-in, the function that it replaces. */
const originals = new WeakMap<object, object>();

/** Gives `standIn` the name and length of `real`, and its source text wherever `toStringStandIn` is installed. */
export function disguise<F extends object>(standIn: F, real: object): F {
  originals.set(standIn, real);
  for (const key of ['name', 'length'])
    Object.defineProperty(standIn, key, { value: Reflect.get(real, key), configurable: true });
  return standIn;
}

/** For `Function.prototype.toString`. It prints a stand-in as the function that it replaces. */
export function toStringStandIn(real: () => string): () => string {
  const { toString } = {
    toString(this: object): string {
      return real.call(originalOf(this));
    },
  };
  return disguise(toString, real);
}

function originalOf(value: object): object {
  const original = originals.get(value);
  return original ? originalOf(original) : value;
}

/**
 * A `Date` that takes the present from `now`. It is a proxy, so it shares the real prototype and static methods, and
 * its dates are real ones. Install it as `Date.prototype.constructor` too.
 */
export function dateStandIn(RealDate: DateConstructor, now: () => number): DateConstructor {
  const standIn: DateConstructor = new Proxy(RealDate, {
    apply: (): string => new RealDate(now()).toString(),
    construct: (_, args, target): object =>
      Reflect.construct(RealDate, args.length > 0 ? args : [now()], target === standIn ? RealDate : target) as object,
  });
  originals.set(standIn, RealDate);
  return standIn;
}
