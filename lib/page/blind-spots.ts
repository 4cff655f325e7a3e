// What a seek or a replay misses in a page, beyond what the rewind can find in the state.
import type { Cause, Finding } from '../rewind/internals.js';
import type { Step } from './frames/steps.js';
import type { Callbacks } from './turns/callbacks.js';

const ELEMENTS: Cause = {
  code: 'element',
  what: 'Elements that the game has changed since this frame',
  remedy:
    'Those of Vue, Preact and Lit, and changes from before the budget or in another page, are not rewound. Give attach() a draw function that sets them from the state.',
};
const MICROTASKS: Cause = {
  code: 'microtask',
  what: 'Work that the game does after an await, a then() or queueMicrotask()',
  remedy:
    'A replay repeats its writes without running it, and a resume from the past loses what was waiting. Do that work in a timer or an animation callback.',
};
const SKIPPED: Cause = {
  code: 'skipped',
  what: 'Callbacks and listeners that the replay did not run',
  remedy:
    'Their writes were repeated as recorded, since they set the game up, or a promise or a download changed it in the middle of their frame.',
  isOfReplay: true,
};
const ARGUMENTS: Cause = {
  code: 'arguments',
  what: 'Timers from a file, which does not hold the objects that were passed to them',
  remedy: 'Pass a timer an id or an index in place of an object.',
};

/** Collects them as the game plays and replays. */
export class PageBlindSpots {
  /** What ran just before the microtasks that changed the game. */
  private readonly beforeMicrotasks = new Set<string>();
  /** The frames of the running replay whose steps were skipped. */
  private readonly skippedFrames: number[] = [];

  /** `laterElements` names the elements that do not show the present frame. */
  constructor(
    private readonly callbacks: Callbacks,
    private readonly laterElements: () => string[],
  ) {}

  noteMicrotasks(after: string): void {
    this.beforeMicrotasks.add(after);
  }

  noteReplayed(frame: number, steps: readonly Step[]): void {
    if (steps.some(({ isSkipped }) => isSkipped)) this.skippedFrames.push(frame);
  }

  find(): Finding[] {
    const elements = new Map<string, number>();
    for (const name of this.laterElements()) elements.set(name, (elements.get(name) ?? 0) + 1);
    const skipped = this.skippedFrames.splice(0);
    const timers = [...this.callbacks.timers.values()];
    const withoutArguments = timers.filter(
      ({ callback, args, plainArgs }) => !args && !plainArgs && callback.length > 0,
    );
    return [
      ...withoutArguments.map(({ callback }) => finding(ARGUMENTS, callback.name || 'a callback', 1)),
      ...Array.from(elements, ([name, count]) => finding(ELEMENTS, name, count)),
      ...Array.from(this.beforeMicrotasks, (after) => finding(MICROTASKS, `after ${after}`, 1)),
      ...(skipped.length > 0 ? [finding(SKIPPED, `first in frame ${skipped[0]}`, skipped.length)] : []),
    ];
  }
}

function finding(cause: Cause, subject: string, count: number): Finding {
  return { cause, subject, count, paths: [] };
}
