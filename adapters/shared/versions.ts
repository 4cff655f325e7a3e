import { type Rewind, TickbackError } from 'tickback';

/** The versions of an engine that an adapter is tested with. A bound such as `'4'` or `'0.20'` covers all that start so. */
export interface VersionRange {
  readonly adapter: string;
  readonly engine: string;
  readonly oldest: string;
  readonly newest: string;
  /** The packages that have these version numbers. */
  readonly packages: RegExp;
}

/** What an adapter can tell about the game's copy of its engine. */
export interface FoundVersion {
  /** Leave it out if the engine does not say. */
  readonly version?: string;
  /** A private part that the adapter relies on and could not find. */
  readonly missing?: string | false;
  /** What gives away an untested version that has no number, as the end of "This version …". */
  readonly untested?: string | false;
}

/** The engines that a rewind has had checked, each with whether it got a warning. A page's own tickback checks them too. */
const CHECKED = Symbol.for('tickback.checked-engines');

const warnings = new WeakMap<Rewind, Set<string>>();

/** False with `enabled: false` and with `tickback/off`, where an adapter must check nothing and change nothing. */
export function isRecording(rewind: Rewind): boolean {
  let hasEnded = false;
  rewind.frame$.subscribe({ complete: () => (hasEnded = true) }).unsubscribe();
  return !hasEnded;
}

/** Refuses an engine that lacks a part, and warns once of one that has them all but is outside the range. */
export function checkVersion(rewind: Rewind, range: VersionRange, { version, missing, untested }: FoundVersion): void {
  if (!isRecording(rewind)) return;
  const { adapter, engine, oldest, newest } = range;
  const found = version === undefined ? `this version of ${engine}` : `${engine} ${version}`;
  const tested = `${engine} ${oldest === newest ? oldest : `${oldest} to ${newest}`}`;
  if (missing) {
    const message = `${adapter} relies on ${missing}, which ${found} lacks. Use a tested version: ${tested}.`;
    throw new TickbackError('UNSUPPORTED_ENGINE', message);
  }
  const checked = checkedIn(rewind);
  const isTested = version === undefined ? !untested : isInRange(version, range);
  const wasWarned = checked.get(engine) === true;
  checked.set(engine, wasWarned || !isTested);
  if (isTested || wasWarned) return;
  const subject = version === undefined ? `${found}, which ${untested}` : found;
  warnOnce(rewind, `${adapter} is tested with ${tested}, and may not restore all of ${subject}. Check with replay().`);
}

export function checkedIn(rewind: Rewind): Map<string, boolean> {
  const all = ((globalThis as { [CHECKED]?: WeakMap<Rewind, Map<string, boolean>> })[CHECKED] ??= new WeakMap());
  if (!all.has(rewind)) all.set(rewind, new Map());
  return all.get(rewind)!;
}

export function isInRange(version: string, { oldest, newest }: Pick<VersionRange, 'oldest' | 'newest'>): boolean {
  return compare(version, oldest) >= 0 && compare(version, newest) <= 0;
}

/** Does nothing if there is no message. */
export function warnOnce(rewind: Rewind, message: string | undefined): void {
  if (message === undefined) return;
  const given = warnings.get(rewind) ?? new Set();
  if (!given.has(message)) console.warn(`tickback: ${message}`);
  warnings.set(rewind, given.add(message));
}

/** Compares only as many numbers as the bound has, so 4.3.0 is equal to 4. */
function compare(version: string, bound: string): number {
  const numbers = version.split('.').map((part) => parseInt(part, 10));
  const differences = bound.split('.').map((part, index) => (numbers[index] ?? 0) - Number(part));
  return differences.find((difference) => difference !== 0) ?? 0;
}
