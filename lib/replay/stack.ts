import type { Entry } from '../capture/watch.js';
import { UPDATE_CALLER } from './driver.js';

const STACK_LINES = 50;

/** The game's calls, from the one to `entry` up to the update. */
export function stackAbove(entry: Entry): string | undefined {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = STACK_LINES;
  const holder: { stack?: string } = {};
  if (typeof Error.captureStackTrace === 'function') Error.captureStackTrace(holder, entry);
  else holder.stack = new Error().stack;
  Error.stackTraceLimit = limit;
  // V8 starts with the error's name, and a built-in such as Object.assign is not the game's own line.
  const lines = holder.stack
    ?.replace(/^Error:? *\n/, '')
    .replace(/^(?: +at .*\(<anonymous>\)\n)+/, '')
    .split('\n');
  const end = lines?.findIndex((line) => line.includes(UPDATE_CALLER)) ?? -1;
  return (end > 0 ? lines!.slice(0, end) : lines)?.join('\n');
}
