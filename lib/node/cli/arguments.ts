import { type Command, InvalidArgumentError } from 'commander';
import { messageOf, TickbackError } from '../../base/errors.js';
import { inflateLog } from '../../page/log/read.js';
import type { PageLog } from '../../page/log/types.js';
import { readRecording } from '../../recording/file/read.js';
import { type History, historyOf } from '../../recording/recording.js';
import type { FrameRange, ReadOptions } from '../../recording/types.js';
import { readRecordingFile } from '../read-file.js';
import { complain } from './terminal.js';

const STRETCHES_NAMED = 3;
const WERE_RUN_AGAIN =
  'not stored, but run again. State that was not tracked may have made a value wrong for a few frames.';

export interface RangeFlags extends FrameRange, ReadOptions {}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Pass a whole number, 0 or more.');
  return Number(text);
}

/** For a flag that can be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** A command that opens recordings. */
export function readingCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--max-bytes <bytes>', 'the most that a file may inflate to (default: 512 MiB)', wholeNumber);
}

export function withRange(command: Command): Command {
  return command
    .option('--from <frame>', 'the first frame (default: the oldest)', wholeNumber)
    .option('--to <frame>', 'the last frame (default: the newest)', wholeNumber);
}

/** For a command that needs frames of state. Its errors name the file. It warns of whatever a damaged file has lost. */
export function openRecording(file: string, options: ReadOptions = {}): { history: History; bytes: Uint8Array } {
  const opened = openAnyRecording(file, options);
  if (opened.history.last >= 0 || !opened.history.details.pageLog?.()) return opened;
  const message = `${file} is a page's recording, with inputs and no state. Run it with \`tickback view\`, \`replay\` or \`shrink\`, and --page DIR_OR_URL.`;
  throw new TickbackError('BAD_ARGUMENT', message);
}

export function openAnyRecording(
  file: string,
  { maxBytes, from = 0, to = Infinity }: RangeFlags = {},
): { history: History; bytes: Uint8Array } {
  const bytes = readRecordingFile(file);
  const history = naming(file, () => historyOf(readRecording(bytes, { maxBytes })));
  for (const { message } of history.lost) complain(`${file}: ${message}`);
  const { ring } = history.source;
  const filled = ring.fills
    .map(({ first }) => ring.stretchAt(first + 1))
    .filter((stretch) => stretch.to >= from && stretch.from <= to)
    .sort((a, b) => a.from - b.from);
  if (filled.length > 0) complain(`${file}: ${describeMissing(filled)}: ${WERE_RUN_AGAIN}`);
  return { history, bytes };
}

export function pageLogOf(file: string, history: History): PageLog | undefined {
  const deflated = history.details.pageLog?.();
  return deflated && naming(file, () => inflateLog(deflated));
}

function naming<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    const { code = 'CANNOT_READ' } = cause as NodeJS.ErrnoException;
    const reason = messageOf(cause).replace('maxBytes', '--max-bytes');
    throw new TickbackError(code, `${file}: ${reason}`, { cause });
  }
}

/** For a command that reads state: says which frames of its range have none. */
export function noteMissingState({ source: { ring } }: History, { from, to }: FrameRange, consequence: string): void {
  const missing = ring.withoutState(from, to);
  if (missing.length > 0)
    complain(
      `${describeMissing(missing)} ${missing[0].from === missing.at(-1)!.to ? 'has' : 'have'} no state, ${consequence}. Run tickback fill to add it.`,
    );
}

export function describeMissing(stretches: readonly Required<FrameRange>[]): string {
  const named = stretches
    .slice(0, STRETCHES_NAMED)
    .map(({ from, to }) => (from === to ? `${from}` : `${from} to ${to}`));
  const more = stretches.length - named.length;
  const isOne = stretches.length === 1 && stretches[0].from === stretches[0].to;
  return `${isOne ? 'Frame' : 'Frames'} ${named.join(', ')}${more > 0 ? ` and ${more} more stretches` : ''}`;
}
