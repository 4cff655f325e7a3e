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

/** Runs work that writes nothing, and must see the game at one moment. It may start the work more than once. */
export type AtOneMoment = <T>(work: () => Task<T>) => Task<T>;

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
  /** Returns what to show. It refuses by throwing, before it has changed anything. */
  run(args: Args, session: Session, atOneMoment: AtOneMoment): string | Task<string | Drawn>;
}

export function usageOf({ name, shape, example }: Pick<Command, 'name' | 'shape' | 'example'>): string {
  return `Usage: ${`${name} ${shape}`.trim()}. For example: ${example}`;
}
