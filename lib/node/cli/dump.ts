import type { Command } from 'commander';
import { TickbackError } from '../../base/errors.js';
import { logLines } from '../../page/log/text.js';
import type { PageLog } from '../../page/log/types.js';
import { dumpLines } from '../../recording/text/dump.js';
import { printable } from '../../recording/text/printable.js';
import { collect, openAnyRecording, pageLogOf, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { print, progress } from './terminal.js';

export function addDump(program: Command): void {
  withRange(readingCommand(program, 'dump', "print each tick's inputs, events and state as text"))
    .argument('<file>', 'a .tickback file')
    .option('--path <path>', 'show only this part of the state; can be repeated', collect)
    .option('--changes', 'after the first tick, show only what changed')
    .option('--log', "print a page's input log in place of the state")
    .action((file: string, flags: RangeFlags & { path?: string[]; changes?: boolean; log?: boolean }) => {
      const { history } = openAnyRecording(file, flags);
      const log = flags.log || history.last < 0 ? pageLogOf(file, history) : undefined;
      if (log) return print(linesOf(log, flags));
      if (flags.log)
        throw new TickbackError(
          'BAD_ARGUMENT',
          `${file} was not recorded in a page, so it has no input log. Leave out --log.`,
        );
      const { from = history.first, to = history.last, path: paths, changes } = flags;
      const report = progress('Reading');
      return print(
        dumpLines(history, { from, to, paths, changes }, (frame) => report((frame - from) / (to - from + 1))),
      );
    });
}

function* linesOf(log: PageLog, { from = 0, to = log.frames }: RangeFlags): Generator<string> {
  if (from > Math.min(to, log.frames))
    throw new TickbackError('BAD_RANGE', `The log has the frames 0 to ${log.frames}. Give a range within those.`);
  yield printable(`The inputs of ${log.header.address}, frames ${from} to ${Math.min(to, log.frames)}`);
  for (const line of logLines(log, from, to)) yield printable(line);
}
