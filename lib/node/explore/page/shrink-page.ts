// Shrinks a page's recording. Each attempt loads the page again in one tab, and what the page logs of that run is the next recording.
import { deflateSync, strToU8 } from 'fflate';
import { TickbackError, warn } from '../../../base/errors.js';
import { realNow } from '../../../base/host.js';
import type { Task } from '../../../base/task.js';
import { type Failure, keyOf } from '../../../explore/failure.js';
import { cutStretches, type Shrinking } from '../../../explore/shrink/cut.js';
import { logFile } from '../../../page/log/file.js';
import { parseLog } from '../../../page/log/parse.js';
import { printLog } from '../../../page/log/print.js';
import { readPageLog } from '../../../page/log/read.js';
import type { PageLog, Turn } from '../../../page/log/types.js';
import type { PageReplayResult } from '../../pages/types.js';
import { type PageHost, PageRunner } from '../../pages/runner.js';
import { DEFAULT_PAGE_SECONDS, type PageShrinkOptions, type ShrinkResult } from '../types.js';
import { without } from './edit-log.js';
import { groupsOf, waitsIn } from './first-cuts.js';
import { describeGesture, type Gesture, gesturesIn } from './gestures.js';

/** An attempt takes seconds, so a round cuts no finer than this share of the list. The next round has a shorter list. */
const PIECES = 12;
/** An attempt that takes this many times as long as the best run is waiting for something that a cut has removed. */
const PATIENCE = 4;
const MIN_PATIENCE_MS = 5000;
/** A wait is halved until less than this share of the run is at stake. */
const SMALLEST_WAIT = 1 / 50;
/** The refusals that an edit of the log can cause. */
const OWN_FAULTS = ['STALLED', 'MISSING_ASSET'];

export async function shrinkPage(recording: Uint8Array, options: PageShrinkOptions): Promise<ShrinkResult> {
  const log = readPageLog(recording);
  if (!log)
    throw new TickbackError('BAD_LOG', "The file holds a game's state, but no log of a page. Shrink it with --game.");
  const runner = new PageRunner();
  let host: PageHost | undefined;
  try {
    host = await runner.host(log.header, options.page);
    return await new PageShrinker(runner, host, log, options).run();
  } finally {
    await host?.close();
    await runner.close();
  }
}

class PageShrinker {
  private failure!: Failure;
  private framesBefore = 0;
  private text = '';
  private gestures: Gesture[] = [];
  private frames: number[] = [];
  /** The attempts that have failed on the best run, by what they left out. */
  private readonly tried = new Set<string>();
  /** How long the best run took. So much time is left for checking it at the end. */
  private runMs = 0;
  private readonly deadline: number;
  /** The attempt that the passes are waiting for. */
  private attempting: Promise<unknown> | undefined;

  constructor(
    private readonly runner: PageRunner,
    private readonly host: PageHost,
    private log: PageLog,
    private readonly options: PageShrinkOptions,
  ) {
    this.deadline = realNow() + (options.seconds ?? DEFAULT_PAGE_SECONDS) * 1000;
  }

  async run(): Promise<ShrinkResult> {
    await this.findFailure();
    const passes = this.passes();
    while (!passes.next().done) await this.attempting;
    const isComplete = !this.isOver;

    const recording = fileOf(this.text);
    const { page, timeout } = this.options;
    const { errors, divergence } = await this.runner.run(recording, { page, timeout });
    const error = errors.find((each) => keyOf(failureOf(each)) === keyOf(this.failure));
    if (!error || divergence) {
      const message = `The page does not run the same way twice on one log. ${divergence ? `In frame ${divergence.frame}: ${divergence.message}` : 'The error did not come again.'} Check the given file with tickback replay.`;
      throw new TickbackError('NOT_EXACT', message);
    }
    const { framesBefore, log } = this;
    const steps = this.gestures.map(describeGesture);
    if (log.frames > (this.gestures.at(-1)?.at(-1)!.frame ?? -1)) steps.push(`wait until frame ${log.frames}`);
    return { ...failureOf(error), frame: error.frame, recording, framesBefore, frames: log.frames, steps, isComplete };
  }

  private get timeLeft(): number {
    return this.deadline - this.runMs - realNow();
  }

  private get isOver(): boolean {
    return this.timeLeft <= 0 || this.options.signal?.aborted === true;
  }

  private async findFailure(): Promise<void> {
    const { timeout, signal, onWarning = warn } = this.options;
    const { crash, turns, frames } = this.log;
    const start = realNow();
    const { errors, warnings } = await this.host.run(fileOf(printLog(this.log, turns)), {
      timeout,
      signal,
      compare: false,
    });
    const text = await this.host.log();
    for (const warning of warnings) onWarning(warning);
    const error = errors.find(({ message }) => message === crash?.message) ?? errors.at(-1);
    if (!error || text === undefined) {
      const reason = error
        ? 'A page that hangs or crashes its tab leaves no log to shrink.'
        : `The recording's ${frames} frames do not fail on this page.`;
      throw new TickbackError(
        'NO_FAILURE',
        `${reason} Use a recording that ends in an error, and the build that made it.`,
      );
    }
    this.failure = failureOf(error);
    this.accept(text, start);
  }

  private *passes(): Task<void> {
    const gestures = this.listOf(
      () => this.gestures,
      (gone) => this.attempt(gone, new Set()),
    );
    // The gestures in a stretch that is cut stay, and come all at once. One of them may start the game.
    const frames = this.listOf(
      () => this.frames,
      (gone) => this.attempt([], new Set(gone)),
    );
    const cut = <T>(list: Shrinking<T>): Task<void> => cutStretches(list, Math.ceil(list.best.length / PIECES), false);
    yield* this.dropGroups();
    yield* this.shortenWaits();
    for (let before; before !== this.log && !this.isOver;) {
      before = this.log;
      yield* cut(gestures);
      yield* this.shortenWaits();
      if (before === this.log && !(yield* frames.attempt([]))) yield* cut(frames);
    }
  }

  /** Leaves out all gestures, or else all those of one key at a time. */
  private *dropGroups(): Task<void> {
    if (yield* this.attempt(this.gestures, new Set())) return;
    for (let index = 0, groups; index < (groups = groupsOf(this.gestures)).length && !this.isOver;)
      if (!(yield* this.attempt(groups[index], new Set()))) index++;
  }

  /** Leaves out all the waits, or else as much of each as it can. */
  private *shortenWaits(): Task<void> {
    const waits = (): number[][] => waitsIn(this.gestures, this.log.frames);
    const cut = (frames: number[]): Task<boolean> => this.attempt([], new Set(frames));
    if (yield* cut(waits().flat())) return;
    // A cut changes the waits, so each round starts again with the longest.
    for (let share = 1; !this.isOver;) {
      const smallest = Math.max(1, this.log.frames * SMALLEST_WAIT);
      const parts = waits().map((wait) => wait.slice(wait.length - Math.floor(wait.length * share)));
      const large = parts.filter(({ length }) => length >= smallest);
      if (large.length === 0) return;
      let hasCut = yield* cut(parts.flat());
      for (const part of large.slice(0, PIECES / 4)) hasCut ||= yield* cut(part);
      if (!hasCut) share /= 2;
    }
  }

  /** `attempt` is given the members that a candidate lacks. */
  private listOf<T>(read: () => readonly T[], attempt: (gone: T[]) => Task<boolean>): Shrinking<T> {
    const isOver = (): boolean => this.isOver;
    return {
      get best() {
        return read();
      },
      get isOver() {
        return isOver();
      },
      attempt(candidate) {
        const kept = new Set(candidate);
        return attempt(read().filter((member) => !kept.has(member)));
      },
    };
  }

  private *attempt(gestures: readonly Gesture[], frames: ReadonlySet<number>): Task<boolean> {
    const key = `${gestures.map(([{ number }]) => number).join()} ${[...frames].join()}`;
    if (gestures.length + frames.size === 0 || this.tried.has(key) || this.isOver) return false;
    this.tried.add(key);
    const before = this.log;
    this.attempting = this.tryRun(without(before.turns, gestures, frames));
    yield;
    return this.log !== before;
  }

  private async tryRun(turns: readonly Turn[]): Promise<void> {
    const { timeout } = this.options;
    const start = realNow();
    const stop = new AbortController();
    const end = start + Math.max(MIN_PATIENCE_MS, this.runMs * PATIENCE);
    const onProgress = (): void => void ((this.isOver || realNow() > end) && stop.abort());
    try {
      const options = { timeout, compare: false, onProgress, signal: stop.signal };
      const { errors } = await this.host.run(fileOf(printLog(this.log, turns)), options);
      const fails = errors.some((error) => keyOf(failureOf(error)) === keyOf(this.failure));
      const text = fails ? await this.host.log() : undefined;
      if (text !== undefined) this.accept(text, start);
    } catch (error) {
      if (!stop.signal.aborted && !OWN_FAULTS.includes((error as TickbackError).code)) throw error;
    }
  }

  private accept(text: string, start: number): void {
    const log = parseLog(text);
    const gestures = gesturesIn(log.turns);
    // A page may run its timers in place of those that were cut, and so be no shorter.
    const isShorter =
      log.frames === this.log.frames ? gestures.length < this.gestures.length : log.frames < this.log.frames;
    if (this.text && !isShorter) return;
    this.framesBefore ||= log.frames;
    [this.log, this.text, this.gestures, this.runMs] = [log, text, gestures, realNow() - start];
    // The last frame has the failure.
    this.frames = Array.from({ length: log.frames - 1 }, (_, index) => index + 1);
    this.tried.clear();
    this.options.onProgress?.({ framesBefore: this.framesBefore, frames: log.frames });
  }
}

function fileOf(text: string): Uint8Array {
  return logFile(deflateSync(strToU8(text)));
}

function failureOf({ name, message, stack }: PageReplayResult['errors'][number]): Failure {
  return { kind: 'throw', message: `The page throws ${name}: ${message}`, stack };
}
