import { TickbackError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { ANY_NAN } from '../recording/query/condition.js';
import type { Rewind } from '../rewind/api.js';
import type { Run } from './driver.js';
import type { Found } from './explore.js';
import { type Failure, isGoal } from './failure.js';
import { stepsOf } from './inputs/steps.js';
import { chooseSpread } from './search/choose-spread.js';
import { inSession, type Script, type Session, type SessionOptions } from './session.js';
import { Shrinker } from './shrink/shrinker.js';
import { checkPageRun } from './state/check-exact.js';

export interface Shrunk extends Found {
  /** The number of updates up to the failure, before and after. */
  readonly framesBefore: number;
  readonly frames: number;
  readonly steps: string[];
  /** Set if the failure needs a write from outside the update: the frame of that write, where the result starts. */
  readonly startsAt?: number;
  /** False if it was stopped while there was still something to try. */
  readonly isComplete: boolean;
}

export interface ShrinkTaskOptions extends Omit<SessionOptions, 'fromHere'> {
  /** Is given a way to read the length of the best run so far, once the failure is known. */
  readonly onStart?: (failure: Failure, frames: () => number) => void;
}

export function shrinkTask(rewind: Rewind, options: ShrinkTaskOptions): Task<Shrunk> {
  return inSession(rewind, options, function* (session) {
    const { driver } = session;
    const original = yield* findFailure(session, options.until, !options.branch && rewind.history.crash !== undefined);
    const spread = yield* chooseSpread(driver, original.start, original.inputs, options);
    const shrinker = new Shrinker(driver, spread, original, options.isOver, options.generator);
    options.onStart?.(original.failure, () => shrinker.best.length);
    const run = yield* shrinker.run();
    const isComplete = !options.isOver();
    const branch = yield* driver.record(run);
    if (driver.page) yield* checkPageRun(driver, branch, run.start.frame);
    return {
      isComplete,
      failure: run.failure,
      branch,
      from: run.start.frame,
      framesBefore: original.inputs.length,
      frames: run.inputs.length,
      steps: stepsOf(driver.shape, run.inputs),
      startsAt: run.start.dropsPast ? run.start.frame + 1 : undefined,
    };
  });
}

/** The condition if one is given. Otherwise a throw or a hang, and failing that the first new NaN. */
function* findFailure(session: Session, until: string | undefined, hasCrash: boolean): Task<Run> {
  const { driver, script } = session;
  const wantsNaN = until !== undefined && ANY_NAN.test(until);
  const isWanted = ({ failure }: Run): boolean => until === undefined || isGoal(failure, until);

  function* runOf({ start, inputs }: Script): Task<Run | undefined> {
    let { failure, count } = yield* driver.play(start, inputs, { scanEvery: wantsNaN ? 1 : Infinity });
    if (!failure && until === undefined && !hasCrash)
      ({ failure, count } = yield* driver.play(start, inputs, { scanEvery: 1 }));
    return failure && { start, inputs: inputs.slice(0, count), failure };
  }

  const whole = yield* runOf(script);
  if (whole && isWanted(whole)) return whole;
  const late = yield* session.sinceLastWrite();
  const rest = late && (yield* runOf(late));
  if (rest && isWanted(rest)) return rest;

  const inputs = `The recording's ${script.inputs.length} frames of inputs`;
  let message = `${inputs} do not fail in this game: nothing throws, and no number becomes NaN. Say what is wrong with an until condition, such as player.pos.y > 600.`;
  if (driver.unanswered) message = `${inputs} do not fit this game. ${driver.unanswered.message}`;
  else if (whole)
    message = `${inputs} fail in another way before ${until} holds. ${whole.failure.message}. Leave out the condition to shrink that.`;
  else if (until !== undefined) message = `${inputs} never make ${until} hold in this game. Check the condition.`;
  else if (hasCrash && driver.page)
    message = `${inputs} do not make the page throw in place, so the crash needs a promise, a download or a message. Save the recording, and run tickback shrink on it with --page.`;
  else if (hasCrash)
    message = `${inputs} do not make this game's update throw, though the recording ends in a crash. Use the code that made the recording.`;
  throw new TickbackError('NO_FAILURE', message);
}
