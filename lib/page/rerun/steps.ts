// A run from the start is a generator. Each `yield` ends a task, so that the game's microtasks run as they did.
import { host } from '../../base/host.js';
import type { Recorder } from '../record/recorder.js';

/** Yield this to go on a little later, and not at once. */
const LATER = Symbol('later');
const POLL_MS = 5;
/** Most waits are over within a few tasks. */
const QUICK_POLLS = 20;

export type Steps<T = void> = Generator<void | typeof LATER, T>;

/** Returns whether the condition came true. It counts polls and not time, so a stop in DevTools is no time-out. */
export function* until(condition: () => boolean, seconds: number): Steps<boolean> {
  for (let polls = -QUICK_POLLS; !condition(); polls++) {
    if (polls * POLL_MS > seconds * 1000) return false;
    yield polls < 0 ? undefined : LATER;
  }
  return true;
}

/** Nothing that the steps do is logged, except through `runGame`. */
export function drive(recorder: Recorder, steps: Steps, onStep: () => void): void {
  const next = (): void => {
    onStep();
    const { done, value } = recorder.muted(() => steps.next());
    if (value === LATER) host.setTimeout(next, POLL_MS);
    else if (!done) recorder.requests.inTask(next);
  };
  recorder.requests.inTask(next);
}

/** Runs the game's code. What that throws is reported, as by a browser. */
export function runGame(recorder: Recorder, action: () => void): void {
  recorder.muted(() => {
    try {
      action();
    } catch (error) {
      reportError(error);
    }
  }, false);
}
