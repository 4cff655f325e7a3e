import type { Task } from '../base/task.js';
import type { Root } from '../capture/root.js';
import type { Source } from '../recording/frame-view.js';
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
  /** How a branch gets state for the frames that have none. See `Source`. */
  readonly game: { storeState(): void; fill(branch: Source, frame: number): Task<void> | undefined };
}
