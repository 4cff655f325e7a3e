import type { Clock } from './clock.js';

/** What answers for `Math.random`, `Date.now` (and `new Date()`) and `performance.now`. */
export interface Sources {
  readonly random: () => number;
  readonly dateNow: () => number;
  readonly performanceNow: () => number;
}

/** Marks a global that an adapter records by its own means. */
const RECORDED = Symbol.for('tickback.recorded');

export function sourcesOf(clock: Clock): Sources {
  return {
    random: (): number => clock.random(),
    dateNow: (): number => Math.floor(clock.dateOrigin + clock.now()),
    performanceNow: (): number => clock.performanceOrigin + clock.now(),
  };
}

/** Sources that pass through to the present globals, and add the names of those that are used to `used`. */
export function spySources(used: Set<string>): Sources {
  const spy = <Key extends string>(name: string, owner: Record<Key, () => number>, key: Key): (() => number) => {
    const real = owner[key];
    return (): number => {
      if (!(RECORDED in real)) used.add(name);
      return real.call(owner);
    };
  };
  return {
    random: spy('Math.random', Math, 'random'),
    dateNow: spy('Date', Date, 'now'),
    performanceNow: spy('performance.now', performance, 'now'),
  };
}

const standIns = new WeakMap<DateConstructor, DateConstructor>();

/** A proxy, so that its dates are real ones and `instanceof` holds both ways. It asks `Date.now`, patched or not. */
function standInFor(RealDate: DateConstructor): DateConstructor {
  let standIn = standIns.get(RealDate);
  if (standIn) return standIn;
  standIn = new Proxy(RealDate, {
    apply: (): string => new RealDate(RealDate.now()).toString(),
    construct: (_, args, target): object =>
      Reflect.construct(
        RealDate,
        args.length > 0 ? args : [RealDate.now()],
        target === standIn ? RealDate : target,
      ) as object,
  });
  standIns.set(RealDate, standIn).set(standIn, standIn);
  return standIn;
}

/** Runs `action` with the globals replaced, and puts them back however it ends. */
export function withGlobals<T>(sources: Sources, action: () => T): T {
  const { random } = Math;
  const RealDate = Date;
  const { now } = RealDate;
  const performanceNow = Object.getOwnPropertyDescriptor(performance, 'now');
  Math.random = sources.random;
  RealDate.now = sources.dateNow;
  globalThis.Date = standInFor(RealDate);
  Object.defineProperty(performance, 'now', { value: sources.performanceNow, writable: true, configurable: true });
  try {
    return action();
  } finally {
    Math.random = random;
    RealDate.now = now;
    globalThis.Date = RealDate;
    if (performanceNow) Object.defineProperty(performance, 'now', performanceNow);
    else Reflect.deleteProperty(performance, 'now');
  }
}
