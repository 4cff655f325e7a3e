import { callPending } from './hooks/timers.js';
import { LOOP_DEPTH, type PageState, type Pending, type Timer } from './state.js';
import type { Turns } from './turns.js';

/** How far an interval catches up, in milliseconds. Without a limit, a slow one would make each frame slower. */
const MAX_LAG = 50;

/** One visit of the browser. A hidden page gets no animation frames, so its beats have no timestamp. */
export interface HostTick {
  timestamp?: number;
}

/** What a beat at `now` would run: nothing, a one-off callback, or a part of a loop. */
export function workAt(state: PageState, hostTick: HostTick, now: number): 'none' | 'once' | 'loop' {
  const due: Pending[] = hostTick.timestamp === undefined ? [] : [...state.animationFrames.values()];
  for (const timer of state.timers.values()) if (timer.due <= now) due.push(timer);
  if (due.length === 0) return 'none';
  return hasLoop(due) ? 'loop' : 'once';
}

export function hasLoop(callbacks: Iterable<Pending>): boolean {
  for (const { depth } of callbacks) if (depth === LOOP_DEPTH) return true;
  return false;
}

/** Runs the timers that are due, each at its own time but not before `earliest`, and then the animation frame. */
export function runHostTick(
  state: PageState,
  turns: Turns,
  { timestamp }: HostTick,
  earliest: number,
  now: number,
): void {
  const { timers, animationFrames } = state;
  for (let next; (next = firstDue(timers, now));) {
    const [id, timer] = next;
    const time = Math.max(timer.due, now - MAX_LAG);
    if (timer.every === undefined) timers.delete(id);
    else timer.due = time + timer.every;
    turns.runAt(Math.max(time, Math.min(earliest, now)), () => callPending(timer, timer.args));
  }
  if (timestamp === undefined) return;
  for (const [id, pending] of [...animationFrames]) {
    if (animationFrames.delete(id)) turns.runAt(now, () => callPending(pending, [timestamp]));
  }
}

function firstDue(timers: Map<number, Timer>, now: number): [number, Timer] | undefined {
  let first: [number, Timer] | undefined;
  for (const entry of timers) {
    if (first ? entry[1].due < first[1].due : entry[1].due <= now) first = entry;
  }
  return first;
}
