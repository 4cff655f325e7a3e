import { writeSync } from 'node:fs';
import { realNow } from '../../base/host.js';
import { printable } from '../../recording/text/printable.js';

/** The exit codes, which are those of `grep` and `diff`. */
export const Exit = { No: 1, Error: 2 } as const;

const BATCH_CHARACTERS = 2 ** 16;
const BATCH_MS = 100;
const STDERR = 2;
const CLEAR_LINE = '\r\u001b[K';

let showsProgress = false;

/** As in `tickback dump | head`: the reader has all that it wants. */
export function endQuietlyOnClosedPipe(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // Windows says EOF.
    if (error.code === 'EPIPE' || error.code === 'EOF') process.exit();
    complain(`The output cannot be written (${error.message}). Send it somewhere else.`);
    process.exit(Exit.Error);
  });
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

export function complain(message: string): void {
  clearProgress();
  process.stderr.write(`tickback: ${printableLines(message)}\n`);
}

/** Writes lines that are already printable, and makes them no faster than the reader takes them. */
export async function print(lines: Iterable<string>): Promise<void> {
  let batch = '';
  let due = realNow() + BATCH_MS;
  try {
    for (const line of lines) {
      batch += `${line}\n`;
      if (batch.length < BATCH_CHARACTERS && realNow() < due) continue;
      await write(batch);
      [batch, due] = ['', realNow() + BATCH_MS];
    }
  } finally {
    await write(batch);
    clearProgress();
  }
}

export function printJson(value: unknown): Promise<void> {
  return print([printable(JSON.stringify(value))]);
}

/** Returns a function to call with the part that is done. */
export function progress(activity: string): (part: number) => void {
  const show = status();
  return (part): void => show(() => `${activity}: ${Math.floor(part * 100)}%`);
}

/** Returns a function that shows how the work stands. Short work shows nothing; a log gets a line now and then. */
export function status(): (describe: () => string) => void {
  const { isTTY } = process.stderr;
  const everyMs = isTTY ? 250 : 5000;
  let due = realNow() + Math.max(everyMs, 1000);
  return (describe): void => {
    if (realNow() < due) return;
    due = realNow() + everyMs;
    const text = printable(describe());
    showsProgress = isTTY;
    writeAtOnce(isTTY ? CLEAR_LINE + text : `${text}\n`);
  };
}

function clearProgress(): void {
  if (showsProgress) writeAtOnce(CLEAR_LINE);
  showsProgress = false;
}

/** Bypasses the stream, which may need the event loop while the work is blocking it. */
function writeAtOnce(text: string): void {
  try {
    writeSync(STDERR, text);
  } catch {
    // Nobody is reading it.
  }
}

/** After a failure it never settles: the stream's error listener ends the process. */
function write(text: string): Promise<void> {
  if (process.stdout.isTTY) clearProgress();
  return new Promise((resolve) => process.stdout.write(text, (error) => error || resolve()));
}
