// What `explore` and `shrink` share: their options, the jobs that they start, and the check of a result.
import { fileURLToPath } from 'node:url';
import { A_COUNT, A_FUNCTION, A_STRING, checkArgument, type Rule } from '../../base/check.js';
import { TickbackError, warn } from '../../base/errors.js';
import { keyOf } from '../../explore/failure.js';
import { DEFAULT_SECONDS } from '../../explore/session.js';
import { readPageLog } from '../../page/log/read.js';
import { readRecordingFile } from '../read-file.js';
import { type JobKind, type Jobs, runJob } from './jobs.js';
import type { Finding, SearchOptions } from './types.js';
import { isInOtherBundle, type RunningJob, startWorker } from './workers.js';

/** A timer cannot wait longer. */
const MAX_SECONDS = 2_000_000;

const A_GAME: Rule = [
  (value) => typeof value === 'string' || typeof value === 'function' || value instanceof URL,
  "a module's path, or a function that sets up a new game and returns its rewind",
];
const A_TIME: Rule = [
  (value) => typeof value === 'number' && value > 0 && value <= MAX_SECONDS,
  `a number of seconds above 0, and ${MAX_SECONDS} at most`,
];

export const SEARCH_RULES: Record<keyof SearchOptions | 'onProgress', Rule> = {
  game: A_GAME,
  generateInputs: A_FUNCTION,
  until: A_STRING,
  spread: [(value) => Array.isArray(value) && value.every((path) => typeof path === 'string'), 'a list of paths'],
  seconds: A_TIME,
  timeout: A_TIME,
  maxBytes: A_COUNT,
  signal: [(value) => typeof (value as Partial<AbortSignal> | null)?.aborted === 'boolean', 'an AbortSignal'],
  onWarning: A_FUNCTION,
  onProgress: A_FUNCTION,
};

export function bytesOf(recording: string | Uint8Array): Uint8Array {
  const isRecording = (value: unknown): boolean => typeof value === 'string' || ArrayBuffer.isView(value);
  checkArgument('The recording', recording, [isRecording, "a file's path, or its bytes"]);
  return typeof recording === 'string' ? readRecordingFile(recording) : recording;
}

/** One call of `explore` or `shrink`. Close it at the end. */
export class Search {
  isStopped: boolean;
  private readonly recording: Uint8Array;
  private readonly running = new Set<RunningJob<JobKind>>();
  private readonly warnings = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  /** Rejects when a listener of the caller's has thrown. */
  private readonly failed: Promise<never>;
  private fail!: (error: unknown) => void;

  constructor(
    recording: string | Uint8Array,
    private readonly options: SearchOptions,
  ) {
    const { game, generateInputs, signal } = options;
    checkArgument('The option game', game, A_GAME, 'BAD_OPTION');
    if (typeof game !== 'function' && isInOtherBundle()) {
      const message =
        'tickback is bundled into this program, so it cannot start a worker. Leave it out of the bundle, or pass the function as game.';
      throw new TickbackError('BAD_OPTION', message);
    }
    if (generateInputs && typeof game !== 'function') {
      const message = "A function cannot be sent to a worker. Export generateInputs from the game's module.";
      throw new TickbackError('BAD_OPTION', message);
    }
    this.recording = bytesOf(recording);
    if (readPageLog(this.recording)) {
      const message =
        "The file is a page's recording, whose inputs are the browser's own events. It cannot be explored, but tickback shrink takes it with --page.";
      throw new TickbackError('NO_INPUTS', message);
    }
    this.failed = new Promise((_, reject) => (this.fail = reject));
    this.isStopped = signal?.aborted ?? false;
    signal?.addEventListener('abort', this.stop);
  }

  /** Tells the caller, once for each text. */
  readonly warn = (message: string): void => {
    if (!this.warnings.has(message) && this.warnings.add(message)) (this.options.onWarning ?? warn)(message);
  };

  readonly stop = (): void => {
    this.isStopped = true;
    for (const job of this.running) job.stop();
  };

  /** The time counts from the first call, so that loading a long recording does not use it up. */
  startClock(): void {
    this.timer ??= setTimeout(this.stop, (this.options.seconds ?? DEFAULT_SECONDS) * 1000);
  }

  /** Runs a job in a fresh game. */
  async run<Kind extends JobKind>(
    kind: Kind,
    changes: Partial<Jobs[Kind]['job']>,
    onReport?: (report: Jobs[Kind]['report']) => void,
  ): Promise<Jobs[Kind]['result']> {
    const { until, spread, maxBytes, timeout } = this.options;
    const job = { recording: this.recording, until, spread, maxBytes, timeout, ...changes } as Jobs[Kind]['job'];
    const running = this.start(kind, job, this.guarded(onReport));
    this.running.add(running);
    if (this.isStopped) running.stop();
    const result = await Promise.race([running.result, this.failed]);
    this.running.delete(running);
    return result;
  }

  /** Replays a finding in a fresh game. If it does not fail there in the same way, this says what happens instead. */
  async objectionTo(finding: Finding): Promise<string | undefined> {
    const { recording, condition } = finding;
    const { difference, failure, frame, holds } = await this.run('replay', { recording, until: condition });
    const isSame = condition
      ? holds && !failure
      : failure && keyOf(failure) === keyOf(finding) && frame === finding.frame;
    if (isSame && !difference) return undefined;
    const otherwise = failure ? `in frame ${frame}: ${failure.message}.` : 'it does not fail.';
    return `"${finding.message}" was met, but does not replay in a fresh game: ${difference ?? otherwise} Some state that the failure needs is not tracked.`;
  }

  close(): void {
    this.stop();
    clearTimeout(this.timer);
    this.options.signal?.removeEventListener('abort', this.stop);
    for (const job of this.running) job.kill();
  }

  /** What a listener throws ends the search, and not the process. */
  guarded<T>(listener: ((value: T) => void) | undefined): (value: T) => void {
    return (value): void => {
      try {
        listener?.(value);
      } catch (error) {
        this.fail(error);
      }
    };
  }

  private start<Kind extends JobKind>(
    kind: Kind,
    job: Jobs[Kind]['job'],
    onReport: (report: Jobs[Kind]['report']) => void,
  ): RunningJob<Kind> {
    const { game, generateInputs } = this.options;
    if (typeof game !== 'function') {
      const module = typeof game === 'string' ? game : fileURLToPath(game);
      return startWorker(module, kind, job, { onReport, onWarning: this.guarded(this.warn) });
    }
    const link = { report: onReport, isStopped: (): boolean => this.isStopped };
    const result = runJob(kind, job, { name: 'The option game', create: game, generateInputs }, link);
    return { result, stop: () => undefined, kill: () => undefined };
  }
}
