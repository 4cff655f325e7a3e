import type { Command } from 'commander';
import { dumpLines } from '../../recording/text/dump.js';
import { collect, openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { print, progress } from './terminal.js';

export function addDump(program: Command): void {
  withRange(readingCommand(program, 'dump', "print each tick's inputs, events and state as text"))
    .argument('<file>', 'a .tickback file')
    .option('--path <path>', 'show only this part of the state; can be repeated', collect)
    .option('--changes', 'after the first tick, show only what changed')
    .action((file: string, flags: RangeFlags & { path?: string[]; changes?: boolean }) => {
      const { history } = openRecording(file, flags);
      const { from = history.first, to = history.last, path: paths, changes } = flags;
      const report = progress('Reading');
      return print(
        dumpLines(history, { from, to, paths, changes }, (frame) => report((frame - from) / (to - from + 1))),
      );
    });
}
