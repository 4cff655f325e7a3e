// The module that `--game` names.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, TickbackError } from '../base/errors.js';
import type { InputGenerator } from '../explore/inputs/bot.js';
import type { Rewind } from '../rewind/api.js';

/** Sets up a new game, and returns its rewind. */
export type CreateGame = () => Rewind | Promise<Rewind>;

export interface Game {
  /** For errors. */
  readonly name: string;
  readonly create: CreateGame;
  readonly generateInputs?: InputGenerator;
}

interface Exports {
  readonly default?: unknown;
  readonly generateInputs?: unknown;
}

const MODULE_HELP = "The module's default export must be a function that sets up a new game and returns its rewind.";

export async function importGame(module: string): Promise<Game> {
  if (!existsSync(module))
    throw new TickbackError('BAD_GAME', `${module}: There is no such file. Check the path after --game.`);
  let exports: Exports;
  try {
    exports = (await import(pathToFileURL(resolve(module)).href)) as Exports;
  } catch (cause) {
    const isTypeScript = (cause as NodeJS.ErrnoException | undefined)?.code === 'ERR_UNKNOWN_FILE_EXTENSION';
    const remedy = isTypeScript
      ? 'Compile it first, or give Node a loader in NODE_OPTIONS.'
      : 'It must load in Node, with no page.';
    throw new TickbackError('BAD_GAME', `${module} did not load: ${messageOf(cause)}\n${remedy}`, { cause });
  }
  // Compiled to CommonJS, the exports lie one level deeper.
  const inner = exports.default as Exports | undefined;
  const create = inner?.default ?? inner;
  const generateInputs = exports.generateInputs ?? inner?.generateInputs;
  if (typeof create !== 'function')
    throw new TickbackError('BAD_GAME', `${module} exports no such function. ${MODULE_HELP}`);
  return { name: module, create: create as CreateGame, generateInputs: generateInputs as InputGenerator | undefined };
}

export async function startGame({ name, create }: Game): Promise<Rewind> {
  const rewind = await create();
  if (typeof (rewind as Partial<Rewind> | undefined)?.replay === 'function') return rewind;
  throw new TickbackError('BAD_GAME', `${name} returned no rewind. ${MODULE_HELP}`);
}
