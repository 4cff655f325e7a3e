// Replays the first release's recordings. It ran all of an animation frame's timers and callbacks in one batch.
import { call, type Callbacks, callTimer, firstDue, isLoop, MIN_NESTED_DELAY } from '../turns/callbacks.js';
import type { Turns } from './turns.js';
import type { BatchBeat } from './steps.js';

/** How far an interval caught up, in milliseconds. */
const MAX_LAG = 50;

/** Runs the timers that are due, each at its own time but not before `earliest`, and then the animation callbacks. */
export function runBatch(callbacks: Callbacks, turns: Turns, beat: BatchBeat, earliest: number, now: number): void {
  const { timers, animationFrames } = callbacks;
  for (let next; (next = firstDue(callbacks, now));) {
    const [id, timer] = next;
    const time = Math.max(timer.due, now - MAX_LAG);
    if (timer.every === undefined) timers.delete(id);
    else timer.due = time + Math.max(MIN_NESTED_DELAY, timer.every);
    runBatchTurn(callbacks, turns, Math.max(time, Math.min(earliest, now)), () => callTimer(timer));
  }
  if (beat.timestamp === undefined) return;
  for (const [id, pending] of [...animationFrames]) {
    if (animationFrames.delete(id)) runBatchTurn(callbacks, turns, now, () => call(pending, [beat.timestamp]));
  }
}

/** That release gave the least delay to every timer of a loop, and not only to deeply nested ones. */
export function runBatchTurn(callbacks: Callbacks, turns: Turns, time: number, action: () => void): void {
  const firstNew = callbacks.nextId;
  turns.run(time, action);
  for (let id = firstNew; id < callbacks.nextId; id++) {
    const timer = callbacks.timers.get(id);
    if (timer && isLoop(timer)) timer.due = Math.max(timer.due, time + MIN_NESTED_DELAY);
  }
}
