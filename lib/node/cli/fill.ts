import type { Command } from 'commander';
import { describeBytes, messageOf, TickbackError } from '../../base/errors.js';
import { runSync } from '../../base/task.js';
import { DEFAULT_MAX_BYTES } from '../../recording/file/read.js';
import { saveRecording } from '../../recording/file/save.js';
import { checkRange } from '../../recording/recording.js';
import { printable } from '../../recording/text/printable.js';
import { internalsOf } from '../../rewind/internals.js';
import { importGame, startGame } from '../game-module.js';
import { describeMissing, openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { checkOutputs, counted, writeOutput } from './search-flags.js';
import { complain, Exit, print, progress } from './terminal.js';

interface Flags extends RangeFlags {
  game: string;
  out: string;
}

export function addFill(program: Command): void {
  withRange(readingCommand(program, 'fill', 'run the frames that have no state again, and write a file that has it'))
    .argument('<file>', 'a .tickback file that was recorded with stateEvery')
    .requiredOption('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .requiredOption('--out <file>', 'where to write the recording')
    .action(async (file: string, flags: Flags) => {
      try {
        await print((await fillFile(file, flags)).map(printable));
      } catch (error) {
        complain(messageOf(error));
        process.exitCode = Exit.Error;
      }
      // The game's timers and sockets would keep the process alive.
      process.stderr.write('', () => process.exit());
    });
}

/** The game only supplies the fills. All else is written as the file had it. */
async function fillFile(file: string, flags: Flags): Promise<string[]> {
  const { out, maxBytes = DEFAULT_MAX_BYTES } = flags;
  const { history } = openRecording(file, flags);
  const { ring } = history.source;
  const range = checkRange(ring, flags);
  checkOutputs([out], [file, flags.game]);
  const rewind = await startGame(await importGame(flags.game));
  rewind.load(history);
  const internals = internalsOf(rewind, 'fill')!;
  const loaded = internals.history.source;

  // A load leaves out the fills that the file has, so those are made again too.
  const stretches = loaded.ring
    .withoutState()
    .filter(({ from, to }) => ring.hasState(from) || (from <= range.to && to >= range.from))
    .filter(({ from, to }) => ring.storesState(from - 1) && ring.storesState(to + 1));
  const report = progress('Filling in');
  let count = 0;
  for (const [index, stretch] of stretches.entries()) {
    report(index / stretches.length);
    try {
      runSync(internals.fill(stretch, Infinity));
      count += stretch.to - stretch.from + 1;
    } catch (error) {
      if (!(error instanceof TickbackError) || error.code !== 'DIVERGED') throw error;
      // The later ones nearly always have the same cause.
      if (!process.exitCode) complain(error.message);
      process.exitCode = Exit.No;
    }
    if (loaded.bytes <= maxBytes) continue;
    const message = `The frames up to ${stretch.to} already take more than ${describeBytes(maxBytes)}. Choose a shorter range, or raise --max-bytes.`;
    throw new TickbackError('FILE_TOO_LARGE', message);
  }
  ring.fills = [...loaded.ring.fills, ...ring.fills.filter(({ first }) => !loaded.ring.hasState(first + 1))];
  writeOutput(out, saveRecording(history));
  const missing = ring.withoutState(range.from, range.to);
  if (missing.length > 0) process.exitCode = Exit.No;
  const failures =
    missing.length > 0 ? [`${describeMissing(missing)} could not be checked, so no state was added there.`] : [];
  return [`Filled in ${counted(count, 'frame')}. Wrote ${out}.`, ...failures];
}
