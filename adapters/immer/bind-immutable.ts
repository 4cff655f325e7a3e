import type { BindOptions, Rewind } from 'tickback';
import { mergeOptions, type RootOptions } from '../shared/options.js';
import { RestoreGuard } from '../stores/restore-guard.js';

export interface ImmutableStore<State> {
  readonly adapter: string;
  readonly get: () => State;
  readonly set: (state: State) => unknown;
}

type Ignore = (owner: object, key: PropertyKey) => boolean;

const ignoreNothing: Ignore = () => false;

/** Makes a root of a state that is replaced and never written to. */
export function bindImmutable<State>(
  rewind: Rewind,
  name: string,
  { adapter, get, set }: ImmutableStore<State>,
  given: RootOptions | undefined,
): { untrack: () => void; guard: RestoreGuard } {
  const own: BindOptions = { immutable: true, ...(given?.ignore && { ignore: ignoreNothing }) };
  const options = mergeOptions(adapter, own, given);
  const guard = new RestoreGuard(rewind);
  /** The last state that was restored, and what the store was given for it. */
  let last: { restored: State; shown: State } | undefined;

  function sample(): State {
    const state = get();
    return last && state === last.shown ? last.restored : state;
  }

  function restore(restored: State): void {
    const shown = options.ignore ? keepIgnored(restored, get(), options.ignore as Ignore) : restored;
    last = { restored, shown };
    guard.run(() => set(shown));
  }

  // What is no function is passed on, for `bind` to refuse.
  rewind.bind(name, typeof get === 'function' ? sample : get, typeof set === 'function' ? restore : set, options);
  return { untrack: guard.watch(() => rewind.untrack(name)), guard };
}

/** An old state comes back whole, so the present values of its ignored top-level keys are put into a copy of it. */
function keepIgnored<State>(restored: State, present: State, ignore: Ignore): State {
  if (!isRecord(restored) || !isRecord(present)) return restored;
  const kept = Object.keys({ ...restored, ...present }).filter(
    (key) => ignore(present, key) && !Object.is(present[key], restored[key]),
  );
  if (kept.length === 0) return restored;
  const copy: Record<string, unknown> = Object.setPrototypeOf({ ...restored }, Object.getPrototypeOf(restored));
  for (const key of kept) {
    if (key in present) copy[key] = present[key];
    else delete copy[key];
  }
  return copy as State;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}
