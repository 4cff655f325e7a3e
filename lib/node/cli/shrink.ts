import { type Command, Option } from 'commander';
import { TickbackError } from '../../base/errors.js';
import { printable } from '../../recording/text/printable.js';
import { shrink } from '../explore/shrink.js';
import { testOf } from '../explore/test-file.js';
import {
  DEFAULT_PAGE_SECONDS,
  type PageShrinkOptions,
  type ShrinkOptions,
  type ShrinkResult,
} from '../explore/types.js';
import { readRecordingFile } from '../read-file.js';
import { readingCommand } from './arguments.js';
import {
  callsOf,
  checkOutputs,
  counted,
  interruption,
  prepare,
  type SearchFlags,
  withSearchFlags,
  writeOutput,
} from './search-flags.js';
import { complain, print, printJson, status } from './terminal.js';

interface Flags extends Omit<SearchFlags, 'game'> {
  game?: string;
  page?: string;
  jest?: string;
  vitest?: string;
}

const RUNNERS = ['jest', 'vitest'] as const;

export function addShrink(program: Command): void {
  withSearchFlags(readingCommand(program, 'shrink', 'cut a failing recording down to the fewest frames and presses'))
    .option('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .addOption(
      new Option(
        '--page <folder or URL>',
        `shrink a page's recording in a headless browser, for ${DEFAULT_PAGE_SECONDS} seconds by default`,
      ).conflicts(['game', 'until', 'spread', 'maxBytes']),
    )
    .option('--jest <file>', 'also write a jest test that holds the result')
    .option('--vitest <file>', 'also write a Vitest test that holds the result')
    .action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const { out, game, page } = flags;
  const tests = RUNNERS.flatMap((runner) =>
    flags[runner] === undefined ? [] : { runner, file: flags[runner], game, page },
  );
  const files = [out, ...tests.map((test) => test.file)];
  const [recording, options] = argumentsOf(file, flags, files);
  const show = status();
  const result = await shrink(recording, {
    ...options,
    onProgress: ({ framesBefore, frames }) =>
      show(() => `Shrinking: from ${counted(framesBefore, 'frame')} to ${frames.toLocaleString('en')}`),
  });
  writeOutput(out, result.recording);
  for (const test of tests) writeOutput(test.file, testOf(result, test));
  if (flags.json) return printJson({ ...result, recording: undefined, file: out });
  return print([...linesOf(result), `Wrote ${files.join(' and ')}.`].map(printable));
}

function argumentsOf(
  file: string,
  flags: Flags,
  outputs: readonly string[],
): [Uint8Array, ShrinkOptions | PageShrinkOptions] {
  const { game, page, seconds, timeout } = flags;
  if (game !== undefined) return prepare(file, { ...flags, game }, outputs);
  if (page === undefined)
    throw new TickbackError(
      'BAD_ARGUMENT',
      "Name the game: pass --game <module>, or for a page's recording, --page <folder or URL>.",
    );
  const recording = readRecordingFile(file);
  checkOutputs(outputs, [file, page]);
  return [recording, { page, seconds, timeout, signal: interruption(), onWarning: complain }];
}

function linesOf(result: ShrinkResult): string[] {
  const { framesBefore, frames, steps, message, isComplete } = result;
  return [
    `Shrunk from ${counted(framesBefore, 'frame')} to ${frames.toLocaleString('en')}. From the first state:`,
    ...steps.map((step, index) => `${String(index + 1).padStart(4)}. ${step}`),
    message,
    ...callsOf(result),
    ...(isComplete ? [] : ['It was stopped early. Shrink the result again, or raise --seconds.']),
  ];
}
