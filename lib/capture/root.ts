import type { Policy, TrackOptions } from './classify/policy.js';
import { TrackedValue } from './observe/tracked.js';

export interface Binding {
  /** The value to record: for a binding by copy, the rewind's own copy. */
  readonly sample: () => unknown;
  readonly set: (value: unknown) => void;
  readonly isCopy: boolean;
}

/** A named entry point into the game's state. It is stored like a Tracked, so each frame records its roots and their options. */
export class Root extends TrackedValue {
  constructor(
    readonly name: string,
    value: unknown,
    readonly policy: Policy,
    readonly afterRestore?: TrackOptions['afterRestore'],
    readonly binding?: Binding,
  ) {
    super(value);
  }
}

/** What is recorded: the game's roots by name, and the rewind's notes on the frame. */
export interface Subject {
  readonly roots: Map<string, Root>;
  readonly notes: object;
  /** The `names` option, from value to name. */
  readonly names: ReadonlyMap<unknown, string>;
  readonly maxBytes: number;
}
