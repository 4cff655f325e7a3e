import type { Root } from '../capture/root.js';

/** What every branch of one rewind shares. */
export interface Settings {
  readonly roots: Map<string, Root>;
  /** The `names` option, from value to name. */
  readonly names: ReadonlyMap<unknown, string>;
  readonly maxFrames: number;
  readonly maxBytes: number;
  readonly tickRate: number;
}
