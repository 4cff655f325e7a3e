// Safari's engine makes tail calls: a strict function that ends in `return f()` leaves the stack before `f` runs.
// So every `Entry` does something after the call that reports its write, and a method's lookup is noted too.
import type { Entry } from '../capture/observe/watch.js';
import { UPDATE_CALLER } from '../loop/frame-runner.js';

const STACK_LINES = 50;
/** A built-in such as Object.assign, as V8 and Safari print it. */
const BUILT_IN = /\(<anonymous>\)$|\[native code\]$/;
const ROOT_METHOD = /\b(?:track|proxy|bind|untrack)(?: \(|@)/;
const ROOT_CALLS = 4;

/** V8 turns the stack into text only when it is read. */
interface Captured {
  stack?: string;
}

/** By method, the stack at which the game last read it from its object. */
const lookups = new WeakMap<Entry, Captured>();

/** In `() => list.push(x)` the arrow may be gone once `push` runs, but it is on the stack while `getter` gives it `push`. */
export function noteLookup(method: Entry, getter: Entry): void {
  lookups.set(method, capture(getter));
}

/**
 * The game's calls, from the one to `entry` up to the update. Empty if the engine shows none.
 * With `isOfRoot`, the write adds or removes a root, so the rewind's own method is cut off too.
 * With `isOfStore`, a store's library comes between the game's write and `entry`, and is cut off where its file shows it.
 */
export function stackAbove(entry: Entry, isOfRoot: boolean, isOfStore = false): string {
  return takeStack(entry, isOfRoot, isOfStore)();
}

/** The same, but the text is made only when the result is called. */
export function takeStack(entry: Entry, isOfRoot = false, isOfStore = false): () => string {
  const [call, lookup = {}] = [capture(entry), lookups.get(entry)];
  return () => joinCalls(gameCalls(call), gameCalls(lookup), isOfRoot, isOfStore);
}

function joinCalls(atCall: string[], atLookup: string[], isOfRoot: boolean, isOfStore: boolean): string {
  const dropped = atLookup.length - atCall.length;
  const wasTailCall = dropped > 0 && atCall.every((line, index) => line === atLookup[dropped + index]);
  const calls = wasTailCall ? atLookup : atCall;
  if (isOfStore)
    calls.splice(
      0,
      calls.findIndex((line) => !line.includes('node_modules') && !BUILT_IN.test(line)),
    );
  const own = isOfRoot ? calls.slice(0, ROOT_CALLS).map((line) => ROOT_METHOD.test(line)) : [];
  return calls.slice(own.lastIndexOf(true) + 1).join('\n');
}

/** Older browsers lack `captureStackTrace`. Their stacks would start in tickback, and so name a wrong line. */
function capture(entry: Entry): Captured {
  const captured = {};
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = STACK_LINES;
  Error.captureStackTrace?.(captured, entry);
  Error.stackTraceLimit = limit;
  return captured;
}

function gameCalls({ stack = '' }: Captured): string[] {
  // V8 starts with the error's name, and Firefox ends with a line break.
  const lines = stack.split('\n').filter((line) => !/^(?:Error:? *)?$/.test(line));
  const start = lines.findIndex((line) => !BUILT_IN.test(line));
  const end = lines.findIndex((line) => line.includes(UPDATE_CALLER));
  return lines.slice(start, end < 0 ? undefined : end);
}
