import { messageOf, warn } from '../base/errors.js';
import { LiveState, type Method } from '../edit/live-state.js';
import type { Rewind } from '../rewind/api.js';
import { gameCommand } from './commands/call.js';
import type { Command } from './commands/command.js';
import { COMMANDS } from './commands/index.js';
import { ConsoleHistory } from './console-history.js';
import { Controls } from './controls.js';
import { printable } from './format.js';
import { Paths } from './paths.js';
import { Pins } from './pins.js';
import { DEFAULT_FOLDER, openSaveStorage, type SaveStorage } from './save-storage.js';
import type { ConsoleOptions } from './types.js';
import { Watches } from './watches.js';

/** Registered, so that the ESM and the CommonJS build find the same console. */
const SESSION = Symbol.for('tickback.console');
const MAX_NOTICES = 20;

/** Something that went wrong after its command had returned. */
export interface Notice {
  readonly serial: number;
  readonly text: string;
}

/** All that one rewind's console knows. */
export class Session {
  readonly state: LiveState;
  readonly paths: Paths;
  readonly controls: Controls;
  readonly pins: Pins;
  readonly watches: Watches;
  /** By lower-case name. */
  readonly commands = new Map(COMMANDS.map((command): [string, Command] => [command.name, command]));
  readonly functions = new Map<string, Method>();
  /** By condition: what removes each. An inspector adds those of its viewers. */
  readonly breakpoints = new Map<string, () => void>();
  /** The same for those that `break` set. Each leaves a viewer's breakpoint with that condition alone. */
  readonly ownBreakpoints = new Map<string, () => void>();
  readonly notices: Notice[] = [];
  options: ConsoleOptions = {};
  storage: SaveStorage = openSaveStorage(DEFAULT_FOLDER);
  memory = new ConsoleHistory(this.storage);

  constructor(readonly rewind: Rewind) {
    this.state = new LiveState(rewind, 'createConsole');
    this.paths = new Paths(this.state, (name) => this.memory.aliases.get(name.toLowerCase()));
    this.controls = new Controls(this.state, (screen) => this.options.toWorld?.(screen) ?? screen);
    this.pins = new Pins(rewind, this.state, (text) => this.report(text));
    this.watches = new Watches(this.paths);
    this.paths.beforeReading = (root): void => this.controls.refresh(root);
  }

  configure(options: ConsoleOptions): void {
    this.options = { ...this.options, ...options };
    for (const [name, command] of Object.entries(options.commands ?? {}))
      this.commands.set(name.toLowerCase(), gameCommand(name, command));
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

  addBreakpoint(condition: string): void {
    if (this.breakpoints.has(condition)) return;
    const disarm = this.rewind.breakWhen(condition);
    const remove = (): void => {
      disarm();
      this.breakpoints.delete(condition);
    };
    this.breakpoints.set(condition, remove);
    this.ownBreakpoints.set(condition, remove);
  }

  clearBreakpoints(): void {
    for (const remove of this.breakpoints.values()) remove();
    this.ownBreakpoints.clear();
  }

  clear(): void {
    this.pins.clear();
    this.watches.clear();
    for (const remove of this.ownBreakpoints.values()) remove();
    this.ownBreakpoints.clear();
  }
}

export function knownSession(rewind: Rewind): Session | undefined {
  return (rewind as { [SESSION]?: Session } | undefined)?.[SESSION];
}

/** Made on first use, so it does not matter whether the game or the panel asks first. */
export function sessionOf(rewind: Rewind): Session {
  const known = knownSession(rewind);
  if (known) return known;
  const session = new Session(rewind);
  Object.defineProperty(rewind, SESSION, { value: session });
  return session;
}
