import { messageOf, warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { LiveState, type Method } from '../edit/live-state.js';
import type { Rewind } from '../rewind/api.js';
import { type Internals, internalsOf } from '../rewind/internals.js';
import { ConsoleHistory } from './console-history.js';
import { Controls } from './controls.js';
import { printable } from './format.js';
import type { Args } from './line.js';
import { Paths } from './paths.js';
import { Pins } from './pins.js';
import { DEFAULT_FOLDER, openSaveStorage, type SaveStorage } from './save-storage.js';
import type { ConsoleOptions } from './types.js';
import { Watches } from './watches.js';

const MAX_NOTICES = 20;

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
   * Work on live objects is done at once. Only work on the history may be a Task, since the game runs between its slices.
   */
  run(args: Args, session: Session): string | Task<string | Drawn>;
}

/** Something that went wrong after its command had returned. */
export interface Notice {
  readonly serial: number;
  readonly text: string;
}

/** The state of one rewind's console, which every screen of that console shares. */
export class Session {
  /** Undefined for a rewind that is not enabled. */
  readonly internals: Internals | undefined;
  readonly state: LiveState;
  readonly paths: Paths;
  readonly controls: Controls;
  readonly pins: Pins;
  readonly watches: Watches;
  /** By lower-case name. */
  readonly commands = new Map<string, Command>();
  readonly functions = new Map<string, Method>();
  readonly notices: Notice[] = [];
  options: ConsoleOptions = {};
  storage: SaveStorage = openSaveStorage(DEFAULT_FOLDER);
  memory = new ConsoleHistory(this.storage);

  constructor(readonly rewind: Rewind) {
    this.internals = internalsOf(rewind, 'createConsole');
    this.state = new LiveState(rewind);
    this.paths = new Paths(this.state, (name) => this.memory.aliases.get(name.toLowerCase()));
    this.controls = new Controls(this.state, (screen) => this.options.toWorld?.(screen) ?? screen);
    this.pins = new Pins(rewind, this.state, (text) => this.report(text));
    this.watches = new Watches(this.paths);
    this.paths.beforeReading = (root): void => this.controls.refresh(root);
  }

  addCommands(commands: readonly Command[]): void {
    for (const command of commands) this.commands.set(command.name.toLowerCase(), command);
  }

  configure(options: ConsoleOptions): void {
    this.options = { ...this.options, ...options };
    for (const [name, method] of Object.entries(options.functions ?? {})) this.functions.set(name, method);
    if (options.folder !== undefined)
      this.memory = new ConsoleHistory((this.storage = openSaveStorage(options.folder)));
  }

  report(message: string): void {
    const text = printable(message);
    this.notices.push({ serial: (this.notices.at(-1)?.serial ?? 0) + 1, text });
    if (this.notices.length > MAX_NOTICES) this.notices.shift();
    warn(text);
  }

  /** A promise from the game's code must not end as an unhandled rejection. */
  follow<T>(name: string, result: T): T {
    if (Object.prototype.toString.call(result) === '[object Promise]')
      (result as Promise<unknown>).catch((error: unknown) => this.report(`${name} failed: ${messageOf(error)}`));
    return result;
  }

  /** The conditions of the console's breakpoints and of every viewer's. */
  breakpoints(): string[] {
    return [...new Set(this.internals?.breakpoints.list().map(({ text }) => text))];
  }

  addBreakpoint(text: string): void {
    if (!this.breakpoints().includes(text)) this.internals?.breakWhen(text, { owner: this, text });
  }

  clear(): void {
    this.pins.clear();
    this.watches.clear();
    this.internals?.breakpoints.remove(({ owner }) => owner === this);
  }
}
