import { readFileSync, renameSync, statSync } from 'node:fs';
import { format, parse } from 'node:path';
import { readRecording } from '../recording/file/read.js';
import type { Recording } from '../recording/types.js';

/**
 * Makes room for a new run at `game.tickback`. The last one becomes `game.previous.tickback`, and the one that had that
 * name becomes `game.crash.tickback` if it crashed, so a crash outlives any number of clean restarts.
 */
export function keepEarlierRuns(path: string): void {
  if (!hasContents(path)) return;
  // A game that fails at each start must not push out the run that has frames.
  if (ask(path, ({ last, lost }) => last < 0 && lost.length === 0)) return;
  const previous = beside(path, 'previous');
  if (ask(previous, ({ crash }) => crash !== undefined)) renameSync(previous, beside(path, 'crash'));
  renameSync(path, previous);
}

/** Makes room at `game.tickback` in the middle of a run. What another program put there becomes `game.replaced.tickback`. */
export function keepReplacement(path: string): void {
  if (hasContents(path)) renameSync(path, beside(path, 'replaced'));
}

function hasContents(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error('it is not a file');
  return stats !== undefined && stats.size > 0;
}

function beside(path: string, word: string): string {
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}.${word}`, ext });
}

/** False for a file that is missing or does not open. */
function ask(path: string, question: (recording: Recording) => boolean): boolean {
  try {
    return question(readRecording(readFileSync(path)));
  } catch {
    return false;
  }
}
