import type { Command } from 'commander';
import { printable } from '../../recording/text/printable.js';
import { shrink } from '../explore/shrink.js';
import { testOf } from '../explore/test-file.js';
import type { ShrinkResult } from '../explore/types.js';
import { readingCommand } from './arguments.js';
import { callsOf, counted, prepare, type SearchFlags, withSearchFlags, writeOutput } from './search-flags.js';
import { print, printJson, status } from './terminal.js';

interface Flags extends SearchFlags {
  jest?: string;
  vitest?: string;
}

const RUNNERS = ['jest', 'vitest'] as const;

export function addShrink(program: Command): void {
  withSearchFlags(readingCommand(program, 'shrink', 'cut a failing recording down to the fewest frames and presses'))
    .requiredOption('--game <module>', 'a module whose default export sets up a new game and returns its rewind')
    .option('--jest <file>', 'also write a jest test that holds the result')
    .option('--vitest <file>', 'also write a Vitest test that holds the result')
    .action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const { out, game } = flags;
  const tests = RUNNERS.flatMap((runner) => (flags[runner] === undefined ? [] : { runner, file: flags[runner], game }));
  const files = [out, ...tests.map((test) => test.file)];
  const [recording, options] = prepare(file, flags, files);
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
