import { TickbackError } from '../base/errors.js';
import type { Task } from '../base/task.js';
import { Capture } from '../capture/capture.js';
import { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { isSmall } from '../capture/restore/restore.js';
import type { FrameRunner, FrameTarget, InputSource, Thrown } from '../loop/frame-runner.js';
import { withGlobals } from '../loop/globals.js';
import type { AnswerLog } from '../loop/inputs.js';
import { Dictionary, type Keyframe } from '../store/dictionary.js';
import type { Branch } from '../timeline/branch.js';
import { advance } from '../timeline/recorder.js';
import { InputFeeder } from './input-feeder.js';
import { Rerun } from './rerun.js';
import type { Failure } from './result.js';

/** The game's whole state at one moment, apart from any history. */
export interface Snapshot {
  readonly keyframe: Keyframe;
  readonly values: readonly unknown[];
  readonly clock: object;
  readonly time: number;
}

/** What one update is given. `elapsed` is the time since the update before, in microseconds. */
export interface Given {
  readonly args: unknown[];
  readonly answers: AnswerLog['byInput'];
  readonly elapsed: number;
}

/**
 * Runs a paused game on inputs that were never recorded, and scans only when asked. The timeline knows nothing of it,
 * so restore a snapshot of the present before other code sees the game.
 */
export class Simulator implements InputSource {
  args: unknown[] = [];
  readonly answers: { -readonly [Key in keyof AnswerLog]: AnswerLog[Key] } = {
    byInput: new Map(),
    spawned: undefined,
    repeatsLast: true,
  };
  readonly hasOutsideWrites = true;
  /** `run` replaces the globals once for all its ticks. */
  readonly globals = undefined;
  private readonly times = { time: 0, frameTime: 0 };
  private capture: Capture;
  private readonly restored = new Dictionary();
  private target: FrameTarget | undefined;

  /** `branch` is the history whose frames it starts from. */
  constructor(
    private readonly runner: FrameRunner,
    readonly branch: Branch = runner.timeline.shownBranch,
  ) {
    runner.checkCanRerun('explore');
    this.capture = this.createCapture();
    this.times.time = Number(runner.timeline.view!.note('time'));
  }

  /** The live state. It is right until the next scan. */
  scan(): Dictionary {
    const { capture } = this;
    this.runner.timeline.roots.sample();
    capture.scanOutside(false);
    capture.removalLog.take(0);
    capture.writer.nextFrame();
    return capture.dictionary;
  }

  snapshot(): Snapshot {
    const { capture } = this;
    if (isSmall(capture.dictionary)) capture.markAllDirty(true);
    this.scan();
    const values = capture.nodes.values.slice();
    return { keyframe: capture.writer.keyframe(), values, clock: { ...this.runner.clock }, time: this.times.time };
  }

  restore({ keyframe, values, clock, time }: Snapshot): void {
    this.restored.load(keyframe);
    this.show(ResolvedFrame.of(this.restored, values));
    Object.assign(this.runner.clock, clock);
    this.times.time = time;
  }

  /** Writes a frame of the branch into the live objects. */
  restoreFrame(frame: number): void {
    const { branch } = this;
    const { clock } = this.runner;
    this.show(branch.resolveFrame(frame));
    clock.rewindTo(branch.playhead);
    this.times.time = Number(branch.playhead.note('time'));
  }

  /** Restores the frame before this one, which has its state stored, and makes this one's outside writes. */
  restoreBeforeUpdate(frame: number): void {
    this.restoreFrame(frame - 1);
    const feeder = new InputFeeder(this.branch);
    feeder.startAt(frame - 1, this.branch.ring);
    this.runner.timeline.during('a restore', () => feeder.enterFrame());
  }

  /** A branch that shares the frames up to `frame` with the simulator's. Dispose of it. */
  fork(frame: number): Branch {
    return this.branch.fork(frame);
  }

  /** Ticks must run inside this. With a branch, each becomes a frame of it. */
  run<T>(action: () => T, branch?: Branch): T {
    const { runner } = this;
    const { globals, timeline } = runner;
    this.target = branch && { branch, notes: branch.notes, advance: (phase) => advance(branch, timeline.roots, phase) };
    return runner.asRerun(this.target, () => (globals ? withGlobals(globals, action) : action()));
  }

  tick({ args, answers, elapsed }: Given): Thrown | undefined {
    this.args = args;
    this.answers.byInput = answers;
    this.answers.missing = undefined;
    this.times.time += this.times.frameTime = elapsed;
    this.runner.inputs.endFrame(undefined);
    const { thrown, fault } = this.runner.runFrame(this, this.target);
    if (fault) throw fault.error;
    const remedy = thrown && this.runner.missingThis(thrown);
    if (remedy) throw new TickbackError('BAD_GAME', remedy, { cause: thrown.error });
    return thrown;
  }

  /** Runs the frames of a branch after `from` again, and gives the first difference or throw. */
  *replay(branch: Branch, from: number): Task<Failure | undefined> {
    const feeder = new InputFeeder(branch);
    feeder.startAt(from);
    this.show(feeder.opening);
    const rerun = new Rerun(this.runner, feeder, branch.fork(from), true);
    try {
      let failure: Failure | undefined;
      while (!failure && feeder.view.frame < branch.ring.last) yield void (failure = rerun.next(false));
      return failure;
    } finally {
      rerun.branch.dispose();
    }
  }

  /** Call it after code inside `run` was broken off, which skips every `finally` block and may leave a scan half done. */
  recover(): void {
    this.runner.abandonUpdate();
    this.capture.dispose();
    this.capture = this.createCapture();
  }

  start(): { time: number; frameTime: number } {
    return this.times;
  }

  hasHooks(): boolean {
    return false;
  }

  runHooks(): void {}

  dispose(): void {
    this.capture.dispose();
  }

  private createCapture(): Capture {
    return new Capture({ ...this.runner.timeline.recorder.settings, maxBytes: Infinity, notes: {} });
  }

  private show(resolved: ResolvedFrame): void {
    const { timeline } = this.runner;
    const failure = timeline.during('a restore', () => timeline.restorer.show(resolved, this.capture, true));
    if (failure) throw failure;
  }
}
