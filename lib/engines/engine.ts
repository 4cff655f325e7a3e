import type { TrackOptions } from '../capture/classify/policy.js';
import type { Rewind } from '../rewind/api.js';
import type { Versions } from './versions.js';
import type { Worlds } from './worlds.js';

/** What an engine's rules are made for. */
export interface Host {
  readonly rewind: Rewind;
  readonly worlds: Worlds;
  readonly versions: Versions;
  /** Whether the page's timers are rewound. If not, the game has a loop of its own, and the engine's loop runs on. */
  isPage(): boolean;
}

/** An adapter's rules, for a game that has not called the adapter. Their options apply once the engine is found. */
export interface Engine extends Pick<TrackOptions, 'ignore' | 'opaque' | 'claims' | 'harmless' | 'afterRestore'> {
  /** Its packages and its global, whose variables are not recorded. */
  readonly names?: RegExp;
  /** Asked about the first object of each class, until it says yes. */
  recognizes(value: object): boolean;
  search?(values: readonly unknown[], packageName: string | undefined): void;
  /** A replay has written to these objects between two updates, and the engine has not heard of it. */
  afterOutsideWrites?(objects: readonly object[]): void;
  /** Runs before each scan. True says that the engine is found. */
  sample?(addRoot: (name: string, root: object) => void): boolean;
  /** Its name, if rewinding its own variables spoils its drawing. */
  readonly needsSourceMap?: string;
}
