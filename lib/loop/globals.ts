// Replaces `Math.random`, `Date` and `performance.now` for the length of an update.
import { dateStandIn, disguise, toStringStandIn } from '../base/stand-ins.js';
import type { Clock } from './clock.js';

/** What answers for `Math.random`, `Date.now` (and `new Date()`) and `performance.now`. */
export interface Sources {
  readonly random: () => number;
  readonly dateNow: () => number;
  readonly performanceNow: () => number;
  /** If given, `Date` stays the real constructor, and this is called whenever the update looks it up. */
  readonly onDateUse?: () => void;
}

/** Marks a global that the page adapter records by its own means. */
const RECORDED = Symbol.for('tickback.recorded');

export function sourcesOf(clock: Clock): Sources {
  return {
    random: disguise(() => clock.random(), Math.random),
    dateNow: disguise(() => Math.floor(clock.dateOrigin + clock.now()), Date.now),
    performanceNow: disguise(() => clock.performanceOrigin + clock.now(), performance.now),
  };
}

/** Sources that pass through to the present globals, and add the names of those that are used to `used`. */
export function spySources(used: Set<string>): Sources {
  const spy = <Key extends string>(name: string, owner: Record<Key, () => number>, key: Key): (() => number) => {
    const real = owner[key];
    if (RECORDED in real) return real;
    return disguise(() => (used.add(name), real.call(owner)), real);
  };
  const dateNow = Date.now;
  return {
    random: spy('Math.random', Math, 'random'),
    dateNow,
    performanceNow: spy('performance.now', performance, 'now'),
    // The live update saw the real `Date`, so a stand-in could itself make the replay diverge.
    onDateUse: (): void => void (RECORDED in dateNow || used.add('Date')),
  };
}

/** The sources of the update that is running. */
let active: Sources | undefined;

/** Each stand-in is made once, so that a reference which one update keeps is still the global in the next. */
const standIns = new WeakMap<object, object>();

function standInFor<F extends object>(real: F, create: (real: F) => F): F {
  if (!standIns.has(real)) {
    const standIn = create(real);
    standIns.set(real, standIn).set(standIn, standIn);
  }
  return standIns.get(real) as F;
}

function createDate(RealDate: DateConstructor): DateConstructor {
  return dateStandIn(RealDate, () => active?.dateNow() ?? new RealDate().getTime());
}

/** Runs `action` with the globals replaced, and puts them back however it ends. */
export function withGlobals<T>(sources: Sources, action: () => T): T {
  const outer = active;
  const { random } = Math;
  const { toString } = Function.prototype;
  const performanceNow = Object.getOwnPropertyDescriptor(performance, 'now');
  const restoreDate = sources.onDateUse ? watchDate(sources.onDateUse) : replaceDate(sources.dateNow);
  active = sources;
  Math.random = sources.random;
  Function.prototype.toString = standInFor(toString, toStringStandIn);
  Object.defineProperty(performance, 'now', { value: sources.performanceNow, writable: true, configurable: true });
  try {
    return action();
  } finally {
    active = outer;
    Math.random = random;
    Function.prototype.toString = toString;
    restoreDate();
    if (performanceNow) Object.defineProperty(performance, 'now', performanceNow);
    else Reflect.deleteProperty(performance, 'now');
  }
}

/** Returns a function that undoes it. */
function replaceDate(dateNow: () => number): () => void {
  const RealDate = Date;
  const { now, prototype } = RealDate;
  const { constructor } = prototype;
  RealDate.now = dateNow;
  globalThis.Date = prototype.constructor = standInFor(RealDate, createDate);
  return () => {
    RealDate.now = now;
    prototype.constructor = constructor;
    globalThis.Date = RealDate;
  };
}

/** Returns a function that undoes it. */
function watchDate(onUse: () => void): () => void {
  const descriptor = Object.getOwnPropertyDescriptor(globalThis, 'Date')!;
  const RealDate = Date;
  Object.defineProperty(globalThis, 'Date', { get: () => (onUse(), RealDate), configurable: true });
  return () => void Object.defineProperty(globalThis, 'Date', descriptor);
}
