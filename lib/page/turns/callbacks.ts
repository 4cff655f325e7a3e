// A page's pending timers and animation callbacks as plain data, under the rules of the HTML standard's timers.
// Recordings store the names of these fields.
import { shared } from '../../base/shared.js';

/** A callback that is this deep in a chain of callbacks is part of a loop, and not a follow-up to an input. */
export const LOOP_DEPTH = 2;
/** A timer that is nested deeper than this in other timers waits at least `MIN_NESTED_DELAY` milliseconds. */
const MAX_NESTING = 5;
export const MIN_NESTED_DELAY = 4;

export type Callback = (...args: unknown[]) => unknown;

export interface Pending {
  callback: Callback;
  /** The length of the chain of callbacks that led to this one, each requesting the next. It stops at `LOOP_DEPTH`. */
  depth: number;
}

export interface Timer extends Pending {
  args: unknown[];
  /** The same arguments, if all are primitives. A file keeps these, and not `args`. */
  plainArgs?: unknown[];
  /** On the page's `performance.now`. */
  due: number;
  /** The period of an interval. */
  every: number | undefined;
  /** The standard's timer nesting level. The first release did not store it. */
  nesting?: number;
}

export interface Callbacks {
  nextId: number;
  timers: Map<number, Timer>;
  /** In the order of their requests. */
  animationFrames: Map<number, Pending>;
}

/** The game's timers are numbered from here, clear of the browser's own ids. */
const FIRST_ID = 1_000_000;

/** The callback that is running. What it requests is one level deeper. */
const running = shared<{ callback?: Pending & Partial<Timer> }>('running callback', {});

export function createCallbacks(): Callbacks {
  return { nextId: FIRST_ID, timers: new Map(), animationFrames: new Map() };
}

export function call(pending: Pending, args: unknown[]): void {
  const outer = running.callback;
  running.callback = pending;
  try {
    pending.callback.apply(globalThis, args);
  } finally {
    running.callback = outer;
  }
}

export function callTimer(timer: Timer): void {
  call(timer, timer.plainArgs ?? timer.args);
}

export function createPending(callback: Callback): Pending {
  return { callback, depth: Math.min(LOOP_DEPTH, (running.callback?.depth ?? -1) + 1) };
}

/** `given` are the arguments of `setTimeout` or `setInterval`. */
export function createTimer(given: unknown[], repeats: boolean, now: number): Timer {
  const [handler, timeout, ...args] = given;
  const callback = typeof handler === 'function' ? (handler as Callback) : scriptOf(`${handler}`);
  const delay = Math.max(0, (timeout as number) | 0);
  const level = running.callback?.nesting ?? 0;
  return {
    callback,
    depth: repeats ? LOOP_DEPTH : createPending(callback).depth,
    args,
    plainArgs: args.length > 0 && args.every((arg) => Object(arg) !== arg) ? args.slice() : undefined,
    due: now + clamp(delay, level),
    every: repeats ? delay : undefined,
    nesting: deeper(level),
  };
}

export function hasLoop(callbacks: Map<number, Pending>): boolean {
  for (const pending of callbacks.values()) if (isLoop(pending)) return true;
  return false;
}

export function isLoop({ depth }: Pending): boolean {
  return depth === LOOP_DEPTH;
}

/** The timer that is due first, if any is due at `now`. Of two that are due together, the one set first. */
export function firstDue({ timers }: Callbacks, now: number): [id: number, timer: Timer] | undefined {
  let first: [number, Timer] | undefined;
  for (const entry of timers) {
    if (first ? entry[1].due < first[1].due : entry[1].due <= now) first = entry;
  }
  return first;
}

/** Removes a timer that is about to run. An interval moves to its next period instead, and skips those that it missed. */
export function takeTimer({ timers }: Callbacks, id: number, now: number): void {
  const timer = timers.get(id)!;
  if (timer.every === undefined) return void timers.delete(id);
  const period = Math.max(1, clamp(timer.every, timer.nesting ?? 0));
  timer.due += period * (1 + Math.max(0, Math.floor((now - timer.due) / period)));
  timer.nesting = deeper(timer.nesting ?? 0);
}

function scriptOf(source: string): Callback {
  return () => (0, eval)(source);
}

function clamp(delay: number, level: number): number {
  return level > MAX_NESTING ? Math.max(MIN_NESTED_DELAY, delay) : delay;
}

/** It stops counting where more makes no difference, so that a running interval is no change of state. */
function deeper(level: number): number {
  return Math.min(level, MAX_NESTING) + 1;
}
