// Why no line can be named for a write.
import type { FrameRunner } from '../loop/frame-runner.js';
import type { Trace } from '../recording/query/writes/tick.js';

export const GONE = 'That frame has left the history.';
export const NOT_STATE = 'It is a note on the frame, and no part of the state.';
export const BOUND = 'No trap can be set on a bound variable.';
export const DERIVED = "A binding's getter fills it in, from state that is out of sight.";
export const UNSEEN = 'That kind of write is seen only where the update gets the object from tracked state.';
const NO_CALLS =
  "This browser's stack does not show the line. Safari leaves out a function that ends in the call that writes, and Safari before 17.2 and Firefox before 138 give no usable stack.";

export function otherCourse({ options }: FrameRunner): string {
  return options.outsideWrites
    ? 'The tick took another course when it ran again; replay says where.'
    : 'It was written between two updates, or else the tick took another course when it ran again.';
}

export function traceOf(stack: string): Trace {
  return stack ? { stack } : { reason: NO_CALLS };
}
