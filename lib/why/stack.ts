import type { Entry } from '../capture/observe/watch.js';
import { UPDATE_CALLER } from '../loop/frame-runner.js';

const STACK_LINES = 50;
const ROOT_METHOD = /\b(?:track|proxy|bind|untrack)(?: \(|@)/;
const ROOT_CALLS = 4;

/** The game's calls, from the one to `entry` up to the update. A root is added or removed by the rewind's own code. */
export function stackAbove(entry: Entry, isOfRoot: boolean): string | undefined {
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
  const own = isOfRoot
    ? lines
        ?.slice(0, ROOT_CALLS)
        .map((line) => ROOT_METHOD.test(line))
        .lastIndexOf(true)
    : -1;
  lines?.splice(0, own! + 1);
  const end = lines?.findIndex((line) => line.includes(UPDATE_CALLER)) ?? -1;
  return (end > 0 ? lines!.slice(0, end) : lines)?.join('\n');
}
