import { TickbackError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { Rewind } from '../rewind/api.js';
import type { Branch, Driver } from './driver.js';
import { type Failure, keyOf } from './failure.js';
import type { Limits } from './search/archive.js';
import { chooseSpread } from './search/choose-spread.js';
import { Explorer, FAR } from './search/explorer.js';
import { mix, type Spread } from './search/spread.js';
import { inSession, noInputs, type Script, type SessionOptions } from './session.js';
import { checkPageRun } from './state/check-exact.js';

/** A failure, and a history that has it in its last frame. */
export interface Found {
  readonly failure: Failure;
  readonly branch: Branch;
  /** The frame after which the run's own inputs start. */
  readonly from: number;
}

/** What a search has covered so far. */
export interface Coverage {
  readonly ticks: number;
  /** The hashes of the states that it keeps. */
  readonly states: ReadonlyMap<number, object>;
  /** The paths that tell states apart, and the names of the controls that it varies. */
  readonly spread: readonly string[];
  readonly controls: readonly string[];
  /** The name of an input that the game has asked in vain, which ended that run. */
  readonly unanswered: string | undefined;
}

export interface ExploreTaskOptions extends SessionOptions {
  readonly seed: number;
  readonly maxTicks?: number;
  readonly looksForNaN?: boolean;
  readonly limits?: Limits;
  /** Is given a way to follow the search, once that starts. */
  readonly onStart?: (coverage: () => Coverage) => void;
  /** Is called once for each distinct failure. */
  readonly onFound: (found: Found) => void;
}

export function exploreTask(rewind: Rewind, options: ExploreTaskOptions): Task<Coverage> {
  const { seed, generator, maxTicks = Infinity, looksForNaN = true, limits } = options;
  return inSession(rewind, options, function* ({ driver, script, sinceLastWrite }) {
    const controls = generator ? [] : driver.shape.controls.map(({ name }) => name);
    if (controls.length === 0 && driver.page) {
      const message =
        'The history has no key press and no click to learn from. Play for a few seconds, and use each control once.';
      throw new TickbackError('NO_INPUTS', message);
    }
    if (controls.length === 0 && !generator)
      throw noInputs('gives the update the same values in every frame, but for times and counters');
    const spread = yield* chooseSpread(driver, script.start, script.inputs, options);
    const explorer = new Explorer(driver, spread, { seed, style: FAR, generator, looksForNaN, limits });
    explorer.addScript(script.start, script.inputs);
    // The recorded inputs alone may not lead to where the recording ends, as when a tester has used a cheat.
    const late = options.fromHere ? undefined : yield* sinceLastWrite();
    if (late && (yield* endOf(driver, spread, late)) !== (yield* endOf(driver, spread, script))) {
      driver.load(late.start);
      if (!driver.conditionHolds && driver.newNaNs().length === 0) explorer.addScript(late.start, late.inputs);
    }

    driver.ticks = 0;
    const coverage = (): Coverage => ({
      ticks: driver.ticks,
      states: explorer.archive.states,
      spread: spread.paths,
      controls,
      unanswered: driver.unanswered?.path,
    });
    options.onStart?.(coverage);
    const reported = new Set<string>();
    const isOver = (): boolean => driver.ticks >= maxTicks || options.isOver();
    for (let run; (run = yield* explorer.next(isOver));) {
      if (reported.has(keyOf(run.failure))) continue;
      reported.add(keyOf(run.failure));
      const branch = yield* driver.record(run);
      if (driver.page) yield* checkPageRun(driver, branch, run.start.frame);
      options.onFound({ failure: run.failure, branch, from: run.start.frame });
    }
    return coverage();
  });
}

/** The hash of the state that a script ends in. */
function* endOf(driver: Driver, spread: Spread, { start, inputs }: Script): Task<number> {
  yield* driver.play(start, inputs, { scanEvery: Infinity });
  return mix(spread.place(), spread.progress());
}
