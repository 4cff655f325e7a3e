import { Command, CommanderError } from 'commander';
import { messageOf } from '../../base/errors.js';
import { VERSION } from '../../base/version.js';
import { addDiff } from './diff.js';
import { addDump } from './dump.js';
import { addExplore } from './explore.js';
import { addExport } from './export.js';
import { addFill } from './fill.js';
import { addFind } from './find.js';
import { addInfo } from './info.js';
import { addReplay } from './replay.js';
import { addServe } from './serve.js';
import { addShrink } from './shrink.js';
import { complain, endQuietlyOnClosedPipe, Exit, printableLines } from './terminal.js';
import { addView } from './view.js';
import { addWhy, addWrites } from './writes.js';

const COMMANDS = [
  addInfo,
  addDump,
  addExport,
  addFind,
  addDiff,
  addWhy,
  addWrites,
  addReplay,
  addFill,
  addExplore,
  addShrink,
  addView,
  addServe,
];

const EXIT_CODES = `
Exit codes:
  0  done
  1  find, why or writes found nothing, diff found a difference, a replay or a fill failed, or explore found a failure
  2  bad arguments, or a file that cannot be read`;

export async function main(argv: readonly string[]): Promise<void> {
  endQuietlyOnClosedPipe();
  const program = new Command('tickback')
    .description('Serves a game with the debugger, and reads and replays .tickback recordings.')
    .version(VERSION)
    .addHelpText('after', EXIT_CODES)
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) complain(messageOf(error));
    if (!(error instanceof CommanderError) || error.exitCode !== 0) process.exitCode = Exit.Error;
  }
}
