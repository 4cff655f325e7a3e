// The three pieces of work that each need a fresh game. A job and its reports are plain data, so it can run in a worker.
import { setImmediate } from 'node:timers/promises';
import { realNow } from '../../base/host.js';
import type { Task } from '../../base/task.js';
import { type Coverage, exploreTask, type Found } from '../../explore/explore.js';
import { type Failure, HANG, HANG_FAILURE, throwFailure } from '../../explore/failure.js';
import { shrinkTask } from '../../explore/shrink.js';
import { describeDifference } from '../../explore/state/check-exact.js';
import { readRecording } from '../../recording/file/read.js';
import { saveRecording } from '../../recording/file/save.js';
import { History } from '../../recording/recording.js';
import type { Rewind } from '../../rewind/api.js';
import { refuse } from '../../rewind/disabled.js';
import { internalsOf } from '../../rewind/internals.js';
import { type Game, startGame } from '../game-module.js';
import type { Finding } from './types.js';
import { Watchdog } from './watchdog.js';

const REPORT_MS = 200;

interface Common {
  readonly recording: Uint8Array;
  readonly maxBytes?: number;
  readonly timeout?: number;
  readonly until?: string;
  readonly spread?: readonly string[];
}

/** For each kind of job: what it is given, what it reports as it goes, and what it ends with. */
export interface Jobs {
  replay: { job: Common; report: never; result: Replayed };
  explore: { job: Common & { readonly seed: number }; report: Covered | { finding: Finding }; result: Covered };
  shrink: { job: Common; report: { framesBefore: number; frames: number }; result: ShrunkFile };
}

export type JobKind = keyof Jobs;

export interface Replayed {
  /** Where it has left the recording, in words, and the likely cause. */
  readonly difference?: string;
  /** A throw or a hang, and its frame. */
  readonly failure?: Failure;
  readonly frame?: number;
  /** Whether `until` holds in the last frame. */
  readonly holds: boolean;
}

export interface Covered extends Omit<Coverage, 'states'> {
  /** The hashes of the states that are new since the last report. */
  readonly states: number[];
}

export interface ShrunkFile {
  readonly finding: Finding;
  readonly framesBefore: number;
  readonly frames: number;
  readonly steps: string[];
  readonly isComplete: boolean;
  readonly startsAt?: number;
}

export interface Link<Kind extends JobKind> {
  report(report: Jobs[Kind]['report']): void;
  isStopped(): boolean;
  /** Is called once the game has set itself up. */
  onStart?(): void;
}

type Work<Kind extends JobKind> = (
  rewind: Rewind,
  job: Jobs[Kind]['job'],
  link: Link<Kind>,
  game: Game,
) => Promise<Jobs[Kind]['result']>;

const WORK: { [Kind in JobKind]: Work<Kind> } = { replay, explore, shrink };

export async function runJob<Kind extends JobKind>(
  kind: Kind,
  job: Jobs[Kind]['job'],
  game: Game,
  link: Link<Kind>,
): Promise<Jobs[Kind]['result']> {
  const rewind = await startGame(game);
  link.onStart?.();
  try {
    const { recording, maxBytes } = job;
    rewind.load(maxBytes ? readRecording(recording, { maxBytes }) : recording);
    return await WORK[kind](rewind, job, link, game);
  } finally {
    rewind.dispose();
  }
}

async function replay(rewind: Rewind, { timeout, until }: Common): Promise<Replayed> {
  const internals = internalsOf(rewind, 'explore') ?? refuse();
  const { crash, last } = rewind.history;
  const result = new Watchdog(timeout).run(internals.replay({}, () => undefined));
  if (!result) return { failure: HANG_FAILURE, frame: rewind.frame + 1, holds: false };
  const { divergence, hint, frames } = result;
  // The frame of a hang has no real state to compare with.
  const differs = divergence && !(crash?.name === HANG && divergence.frame === last);
  return {
    difference: differs ? `in frame ${divergence.frame}, ${describeDifference(divergence)}. ${hint}` : undefined,
    failure: 'error' in result ? throwFailure(result.error) : undefined,
    frame: rewind.history.first + frames,
    holds: until !== undefined && rewind.history.find(until, { from: last }) === last,
  };
}

async function explore(
  rewind: Rewind,
  job: Jobs['explore']['job'],
  link: Link<'explore'>,
  game: Game,
): Promise<Covered> {
  let read: (() => Coverage) | undefined;
  const reported = new WeakSet<object>();
  const newsIn = (coverage: Coverage): Covered => {
    const fresh = [...coverage.states].filter(([, state]) => !reported.has(state) && reported.add(state));
    return { ...coverage, states: fresh.map(([hash]) => hash) };
  };
  const task = exploreTask(rewind, {
    ...job,
    host: new Watchdog(job.timeout),
    generator: game.generateInputs,
    isOver: link.isStopped,
    onStart: (coverage) => link.report(newsIn((read = coverage)())),
    onFound: (found) => link.report({ finding: findingOf(rewind, found) }),
  });
  return newsIn(await runReporting(task, () => read && link.report(newsIn(read()))));
}

async function shrink(rewind: Rewind, job: Common, link: Link<'shrink'>, game: Game): Promise<ShrunkFile> {
  let report: (() => void) | undefined;
  const task = shrinkTask(rewind, {
    ...job,
    host: new Watchdog(job.timeout),
    generator: game.generateInputs,
    isOver: link.isStopped,
    onStart: (_, frames) => {
      const framesBefore = frames();
      (report = (): void => link.report({ framesBefore, frames: frames() }))();
    },
  });
  const { framesBefore, frames, steps, isComplete, startsAt, ...found } = await runReporting(task, () => report?.());
  return { framesBefore, frames, steps, isComplete, startsAt, finding: findingOf(rewind, found) };
}

/** Lets the event loop run between slices, so that a request to stop gets through. */
async function runReporting<T>(task: Task<T>, report: () => void): Promise<T> {
  for (let due = realNow() + REPORT_MS; ; await setImmediate()) {
    const slice = task.next();
    if (slice.done) return slice.value;
    if (realNow() < due) continue;
    report();
    due = realNow() + REPORT_MS;
  }
}

function findingOf(rewind: Rewind, { failure, branch }: Found): Finding {
  const history = Object.assign(new History(() => branch), { details: { label: rewind.history.label } });
  return { ...failure, frame: history.last, recording: saveRecording(history) };
}
