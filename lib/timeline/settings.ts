import type { Root } from '../capture/root.js';
import type { SetupLog } from './load/setup-log.js';

/** What every branch of one rewind shares. */
export interface Settings {
  readonly roots: Map<string, Root>;
  /** The `names` option, from value to name. */
  readonly names: ReadonlyMap<unknown, string>;
  readonly setup: SetupLog;
  readonly maxFrames: number;
  readonly maxBytes: number;
  readonly tickRate: number;
}
