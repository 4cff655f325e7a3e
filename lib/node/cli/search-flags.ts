// What the commands `explore` and `shrink` share.
import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf, TickbackError } from '../../base/errors.js';
import { DEFAULT_SECONDS } from '../../explore/session.js';
import { parseCondition } from '../../recording/query/condition.js';
import type { Finding, SearchOptions } from '../explore/types.js';
import { DEFAULT_TIMEOUT } from '../explore/watchdog.js';
import { collect, openRecording, wholeNumber } from './arguments.js';
import { complain } from './terminal.js';

const CALLS_SHOWN = 5;
const INTERRUPTED = 130;

export interface SearchFlags extends Pick<SearchOptions, 'until' | 'spread' | 'seconds' | 'timeout' | 'maxBytes'> {
  game: string;
  out: string;
  json?: boolean;
}

export function withSearchFlags(command: Command): Command {
  return command
    .argument('<file>', 'a .tickback file')
    .requiredOption('--out <file>', 'where to write the recording of the failure')
    .option('--until <condition>', 'count this as a failure, such as "player.pos.y > 600"')
    .option('--spread <path>', 'a value that makes a state new; can be repeated (default: a likely position)', collect)
    .option('--seconds <seconds>', `how long to go on at most (default: ${DEFAULT_SECONDS})`, seconds)
    .option(
      '--timeout <seconds>',
      `how long an update may take before it counts as a hang (default: ${DEFAULT_TIMEOUT})`,
      seconds,
    )
    .option('--json', 'print JSON');
}

export function count(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('Pass a whole number above 0.');
  return Number(text);
}

function seconds(text: string): number {
  if (!/^\d{0,6}\.?\d+$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError('Pass a number of seconds above 0.');
  return Number(text);
}

/** Refuses what it can before any game is started, and gives the arguments of `explore` or `shrink`. */
export function prepare(file: string, flags: SearchFlags, outputs: readonly string[]): [Uint8Array, SearchOptions] {
  const { game, until, spread, seconds, timeout, maxBytes } = flags;
  const { bytes } = openRecording(file, flags);
  checkOutputs(outputs, [file, game]);
  if (until !== undefined) parseCondition(until);
  return [bytes, { game, until, spread, seconds, timeout, maxBytes, signal: interruption(), onWarning: complain }];
}

/** The first Ctrl+C ends the work with what it has, and the second ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const onSignal = (): void => (controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort());
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return controller.signal;
}

export function checkOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  for (const [index, output] of outputs.entries()) {
    const other = [...inputs, ...outputs.slice(0, index)].find((path) => isSameFile(path, output));
    if (other !== undefined)
      throw new TickbackError('BAD_ARGUMENT', `Writing ${output} would overwrite ${other}. Choose another name.`);
    writing(output, () => {
      if (statSync(output, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
      accessSync(existsSync(output) ? output : dirname(output), constants.W_OK);
    });
  }
}

export function writeOutput(path: string, content: Uint8Array | string): void {
  writing(path, () => writeFileSync(path, content));
}

function writing(path: string, action: () => void): void {
  try {
    action();
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'its folder does not exist' : messageOf(cause);
    throw new TickbackError('BAD_ARGUMENT', `${path} cannot be written: ${reason}. Choose another path.`, { cause });
  }
}

/** A link, or another spelling, may lead to the same file. */
function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => (existsSync(path) ? statSync(path, { bigint: true }) : undefined));
  return a && b ? a.dev === b.dev && a.ino === b.ino : resolve(one) === resolve(other);
}

/** The innermost calls of a throw. */
export function callsOf({ stack = '' }: Pick<Finding, 'stack'>): string[] {
  return stack
    .split('\n')
    .filter((line) => /^\s+at /.test(line))
    .slice(0, CALLS_SHOWN);
}

export function counted(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}
