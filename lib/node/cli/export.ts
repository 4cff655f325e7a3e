import { type Command, Option } from 'commander';
import { describe, TickbackError } from '../../base/errors.js';
import { WantedPaths } from '../../recording/text/frames.js';
import { TABLE_FORMATS, tableLines, type TableOptions } from '../../recording/text/table.js';
import type { FrameRange, Recording } from '../../recording/types.js';
import { collect, noteMissingState, openRecording, type RangeFlags, readingCommand, withRange } from './arguments.js';
import { print, progress } from './terminal.js';

interface Flags extends RangeFlags {
  path?: string[];
  plot?: string[];
  format: TableOptions['format'];
}

export function addExport(program: Command): void {
  withRange(readingCommand(program, 'export', 'print paths and plots as a table, a row a frame'))
    .argument('<file>', 'a .tickback file')
    .option('--path <path>', 'a column for each value at or under this path; can be repeated', collect)
    .option('--plot <name>', 'a column for this plot; can be repeated (default: all, if there is no --path)', collect)
    .addOption(new Option('--format <format>', 'the kind of table').choices(TABLE_FORMATS).default('csv'))
    .action((file: string, flags: Flags) => {
      const { history } = openRecording(file, flags);
      const { from, to, format, path: paths = [] } = flags;
      const plots = paths.length > 0 && !flags.plot ? [] : choosePlots(history, { from, to }, flags.plot);
      if (new WantedPaths(paths).readsState) noteMissingState(history, flags, 'so the cells there are empty');
      return print(tableLines(history, { from, to, paths, plots, format }, progress('Exporting')));
    });
}

function choosePlots(recording: Recording, range: FrameRange, asked: string[] | undefined): string[] {
  const names = recording.plotNames(range);
  const unknown = asked?.find((name) => !names.includes(name));
  if (unknown === undefined) return asked ?? names;
  const message = `These frames have no plot named ${describe(unknown)}. Use one of: ${names.map(describe).join(', ')}.`;
  throw new TickbackError('PLOT_NOT_FOUND', message);
}
