// What exploring and shrinking both start with: a paused game, its recorded inputs, and a driver.
import { TickbackError, warn } from '../base/errors.js';
import { parseExpression, pathsIn } from '../base/expression.js';
import { realNow } from '../base/host.js';
import { parsePath } from '../base/path.js';
import { NEW_TURN, type Task } from '../base/task.js';
import { ANY_NAN } from '../recording/query/condition.js';
import type { Rewind } from '../rewind/api.js';
import { refuse } from '../rewind/disabled.js';
import { type Internals, internalsOf, type Simulator, type Snapshot } from '../rewind/internals.js';
import { type Branch, Driver, type Host, type Start } from './driver.js';
import type { InputGenerator } from './inputs/bot.js';
import { addGains } from './inputs/follow.js';
import type { Input } from './inputs/input.js';
import { InputShape } from './inputs/learn.js';
import { addWrites, firstHookWrite, lastOutsideWrite, readInputs, type RecordedInputs } from './inputs/recorded.js';
import { type PageDriver, pageDrivers } from './page-driver.js';
import { checkExact } from './state/check-exact.js';
import { checkPaths } from './state/check-paths.js';

export const DEFAULT_SECONDS = 30;
/** A slice is at least this many times as long as it takes to hand the game back and borrow it again. */
const SLICE_PER_HANDOVER = 2;

export interface SessionOptions {
  readonly host: Host;
  readonly until?: string;
  readonly spread?: readonly string[];
  readonly generator?: InputGenerator;
  /** Starts from the state shown, with its edits, and not from the history's first frame. */
  readonly fromHere?: boolean;
  /** The run to read, if not the one shown, and the frame to start from, if not its first. */
  readonly branch?: Branch;
  readonly from?: number;
  /** Asked often. Once it holds, the work ends with what it has. */
  readonly isOver: () => boolean;
}

/** A frame of the history, and the recorded inputs after it. */
export interface Script {
  readonly start: Start;
  readonly inputs: readonly Input[];
}

export interface Session {
  readonly driver: Driver;
  readonly script: Script;
  /** The part of the history from the last write from outside the update. Undefined if it has no such write. */
  sinceLastWrite(): Task<Script | undefined>;
}

/**
 * Runs `work` on the game. Between slices and at the end, the game is paused and as it was at the start.
 * If anything moves or edits it between slices, this throws `CANCELLED`.
 */
export function* inSession<T>(rewind: Rewind, options: SessionOptions, work: (session: Session) => Task<T>): Task<T> {
  const internals = internalsOf(rewind, 'explore') ?? refuse();
  if (!internals.shownView()) throw noInputs('has no frames yet');
  rewind.pause();
  const simulator = internals.createSimulator(options.branch);
  let page: PageDriver | undefined;
  function* task(): Task<T> {
    const session = yield* open(rewind, internals, simulator, page, options);
    yield* checkExact(session.driver, session.script, options.generator);
    return yield* work(session);
  }
  try {
    page = pageDrivers.get(internals)?.(options.fromHere === true);
    return yield* borrowing(internals, simulator, options.host.sliceMs, task(), page);
  } finally {
    page?.dispose();
    simulator.dispose();
  }
}

export function noInputs(reason: string): TickbackError {
  const remedy = `Pass the keys to the function from rewind.loop(), or read them through rewind.input(), and record a few seconds of play.`;
  return new TickbackError('NO_INPUTS', `The recording ${reason}, so there are no inputs to learn from. ${remedy}`);
}

function* open(
  rewind: Rewind,
  internals: Internals,
  simulator: Simulator,
  page: PageDriver | undefined,
  options: SessionOptions,
): Task<Session> {
  const { host, spread = [], fromHere } = options;
  const until = options.until === undefined || ANY_NAN.test(options.until) ? undefined : options.until;
  const source = simulator.branch;
  yield* checkPaths(source, [
    ...(until === undefined ? [] : pathsIn(parseExpression(until))),
    ...spread.map(parsePath),
  ]);

  const recorded: RecordedInputs = yield* readInputs(source);
  if (recorded.size === 0) throw noInputs('has no frame that ran an update');
  let shape = page?.learn(recorded) ?? new InputShape([...recorded.values()], source.tickRate);
  if (shape.controls.length === 0 && !options.generator && !page) {
    yield* addWrites(source, recorded);
    shape = new InputShape([...recorded.values()], source.tickRate);
  }
  addGains(shape, recorded);
  const hookFrame = page ? undefined : yield* firstHookWrite(source);
  if (hookFrame !== undefined)
    warn(
      `An afterUpdate hook or a pin writes to the state, first in frame ${hookFrame}. The search runs only the update, so the game may take another course there. If the write is a part of the game, move it into the update.`,
    );

  const here = (frame: number): Start => ({ frame, snapshot: simulator.snapshot(), previous: recorded.get(frame) });
  const startAt = (frame: number): Start => (simulator.restoreFrame(frame), here(frame));
  const { ring } = source;
  const from = Math.min(Math.max(ring.first, options.from ?? page?.firstFrame ?? 0), ring.last);
  const start = fromHere
    ? here(internals.status().frame)
    : startAt(ring.hasState(from) ? from : ((page && ring.storedState(from, 1)) ?? ring.storedState(from, -1)!));
  const driver = new Driver(rewind, internals, simulator, shape, host, until, page);
  if (driver.conditionHolds) {
    const message = `${until} holds already in frame ${start.frame}, where the run starts. Give a condition that does not hold yet.`;
    throw new TickbackError('BAD_CONDITION', message, { frame: start.frame });
  }
  const inputsAfter = (first: number): Input[] =>
    [...recorded].flatMap(([frame, input]) => (frame > first ? input : []));
  function* sinceLastWrite(): Task<Script | undefined> {
    const frame = yield* lastOutsideWrite(source);
    if (frame === undefined || frame <= start.frame) return undefined;
    simulator.restoreBeforeUpdate(frame);
    return { start: { ...here(frame - 1), dropsPast: true }, inputs: inputsAfter(frame - 1) };
  }
  const script = { start, inputs: fromHere ? [] : inputsAfter(start.frame) };
  return { driver, script, sinceLastWrite };
}

/** Gives the task the game for a slice at a time, and puts the present back after each. */
function* borrowing<T>(
  internals: Internals,
  simulator: Simulator,
  sliceMs: number,
  task: Task<T>,
  page: PageDriver | undefined,
): Task<T> {
  const guard = internals.guard();
  try {
    for (let borrowed: Snapshot | undefined; !guard.isSpoiled; yield NEW_TURN) {
      page?.check();
      const start = realNow();
      const present = simulator.snapshot();
      try {
        if (borrowed) simulator.restore(borrowed);
        const end = realNow() + Math.max(sliceMs, (realNow() - start) * 2 * SLICE_PER_HANDOVER);
        do {
          const slice = task.next();
          if (slice.done) return slice.value;
          if (slice.value === NEW_TURN) break;
        } while (realNow() < end);
        borrowed = simulator.snapshot();
      } finally {
        simulator.restore(present);
      }
    }
  } finally {
    task.return(undefined as T);
  }
  throw new TickbackError('CANCELLED', 'The search has stopped, because the game was moved or edited. Run it again.');
}
