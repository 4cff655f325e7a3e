import { A_FUNCTION, checkOptions, isObject, type Rule } from '../base/check.js';
import type { Rewind } from '../rewind/api.js';
import { gameCommand } from './commands/call.js';
import { COMMANDS } from './commands/index.js';
import { complete } from './complete.js';
import { run } from './run.js';
import { Session } from './session.js';
import type { ConsoleOptions, GameConsole } from './types.js';

/** Registered, so that the ESM and the CommonJS build find the same console. */
const SESSION = Symbol.for('tickback.console');

const isFunction = (value: unknown): boolean => typeof value === 'function';
const tableOf =
  (accepts: (value: unknown) => boolean) =>
  (table: unknown): boolean =>
    isObject(table) && Object.entries(table).every(([name, value]) => /^[a-z_]\w*$/i.test(name) && accepts(value));

const OPTION_RULES: Record<keyof ConsoleOptions, Rule> = {
  commands: [
    tableOf((value) => isFunction(value) || (isObject(value) && 'run' in value && isFunction(value.run))),
    'an object of one-word names and functions, or { run, help, example }',
  ],
  functions: [tableOf(isFunction), 'an object of one-word names and functions'],
  restart: A_FUNCTION,
  destroyAll: [(value) => Array.isArray(value) && value.every((path) => typeof path === 'string'), 'a list of paths'],
  toWorld: A_FUNCTION,
  folder: [(value) => typeof value === 'string' && value !== '', "a folder's path"],
};

/** A rewind has one console, which the panel and the inspector's page use too. Each call adds its options to it. */
export function createConsole(rewind: Rewind, options: ConsoleOptions = {}): GameConsole {
  checkOptions('createConsole', options, OPTION_RULES);
  const session = sessionOf(rewind);
  session.configure(options);
  session.addCommands(Object.entries(options.commands ?? {}).map(([name, command]) => gameCommand(name, command)));
  return {
    run: (line) => run(session, line),
    complete: (line) => complete(session, line),
    get history(): readonly string[] {
      return session.memory.history;
    },
    watches: () => session.watches.read(),
    setPointer: (x, y, down) => session.controls.setPointer(x, y, down),
    setKey: (code, down) => session.controls.setKey(code, down),
    dispose: () => session.clear(),
  };
}

/** Made on first use, so it does not matter whether the game or the panel asks first. */
export function sessionOf(rewind: Rewind): Session {
  const known = (rewind as { [SESSION]?: Session } | undefined)?.[SESSION];
  if (known) return known;
  const session = new Session(rewind);
  session.addCommands(COMMANDS);
  Object.defineProperty(rewind, SESSION, { value: session });
  return session;
}
