// How the roots of rewritten code learn an engine's rules. `lib/engines/` fills this in, so the core entry does not carry them.
import type { ScopeAccess, VariableAccess } from '../../base/rewritten.js';
import { shared } from '../../base/shared.js';
import type { TrackOptions } from '../classify/policy.js';

/** The rules of whichever engines one rewind has met. */
export interface EngineRules {
  readonly options: TrackOptions;
  /** Whether the package or global of this name is an engine, whose own variables must not be rewound. */
  isEngine(name: string | undefined): boolean;
  /** Looks for an engine among the values of a file's variables. */
  search(values: readonly unknown[], packageName: string | undefined): void;
  /** Runs before each scan. */
  sample(addRoot: (name: string, root: object) => void): void;
}

export const engines: {
  /** `isPage` tells whether the page's timers are rewound, and so an engine's own loop must be. */
  rulesFor?: (rewind: object, isPage: () => boolean) => EngineRules;
  /** What to record of a scope that belongs to a renderer. Undefined for any other scope. */
  narrow?: (scope: ScopeAccess, variables: readonly VariableAccess[]) => VariableAccess[] | undefined;
  /** Each is told of the objects that a replay has made outside writes to, with no setter. */
  afterOutsideWrites?: Set<(objects: readonly object[]) => void>;
  /** The values that a library keeps behind an object's getters, by the names of those. */
  aliasesOf?: (object: object) => (readonly [name: string, alias: unknown])[];
} = shared('engines', {});
