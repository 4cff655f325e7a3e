import { realNow } from '../base/host.js';
import type { FrameRunner } from './frame-runner.js';
import type { EarlyAnswers } from './inputs.js';

/** What code that ran before its update was given. It is plain data, to be passed to that update as an argument. */
export interface EarlyLog {
  /** The clock, in microseconds, and the generator's count of draws. */
  now?: number;
  draws?: number;
  answers: EarlyAnswers;
}

/**
 * Runs game code that cannot wait for the next update, such as a listener. Live, the clock stands still and `log` is
 * filled. In a replay the update calls this with the same log, and the code gets the same time, draws and answers.
 */
export function runEarly<T>({ timeline, clock, inputs }: FrameRunner, log: EarlyLog, action: () => T): T {
  const { isReplaying } = timeline;
  const { draws } = clock;
  if (isReplaying) clock.draws = log.draws ?? draws;
  else {
    log.now ??= clock.timeAt(realNow());
    log.draws ??= draws;
  }
  const run = (): T => inputs.withEarlyAnswers(log.answers, action);
  try {
    return log.now === undefined ? run() : clock.holding(log.now, run);
  } finally {
    if (isReplaying) clock.draws = draws;
  }
}
