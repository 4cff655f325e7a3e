import type { Task } from '../../base/task.js';
import type { Args } from '../line.js';
import type { Session } from '../session.js';

/** What completion offers in a position. */
export type Argument =
  'path' | 'value' | 'callable' | 'operator' | 'command' | 'alias' | 'save' | 'pin' | 'watch' | 'other';

/** An answer that a screen can also draw as a graph. */
export interface Drawn {
  readonly text: string;
  readonly graph: { path: string } | { plot: string };
}

export interface Command {
  readonly name: string;
  /** Its arguments, as help shows them. */
  readonly shape: string;
  readonly help: string;
  readonly example: string;
  readonly takes: readonly Argument[];
  /** The last of `takes` goes on to the end of the line. */
  readonly repeats?: true;
  /** A read-only viewer may run it. */
  readonly onlyReads?: true;
  /**
   * Returns what to show, and refuses by throwing before it has changed anything.
   * Work on live objects is done at once. Only work on the history may be a Task, since the game runs between its steps.
   */
  run(args: Args, session: Session): string | Task<string | Drawn>;
}

export function usageOf({ name, shape, example }: Pick<Command, 'name' | 'shape' | 'example'>): string {
  return `Usage: ${`${name} ${shape}`.trim()}. For example: ${example}`;
}
