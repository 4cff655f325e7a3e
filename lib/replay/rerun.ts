import { warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { BlindSpot } from '../blind-spots/report.js';
import type { FrameRunner, FrameTarget, InputSource } from '../loop/frame-runner.js';
import { spySources } from '../loop/globals.js';
import { editsIn } from '../recording/query/read-notes.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain, type Phase } from '../timeline/recorder.js';
import { Comparison } from './compare.js';
import { hintFor } from './hint.js';
import { upgradeClasses } from './hot-reload.js';
import type { InputFeeder } from './input-feeder.js';
import type { Divergence, Failure } from './result.js';
import { framesNotRun } from './unchecked.js';

/** Runs recorded frames again, and records them into a branch of its own, which `resume` can keep. */
export class Rerun implements FrameTarget {
  readonly notes: Branch['notes'];
  private readonly comparison: Comparison;
  /** The unrecorded globals that the update has used. */
  private readonly usedGlobals = new Set<string>();
  /** The frames that had no update to run. */
  private readonly skippedFrames: number[] = [];
  /** What a load could not check, once that may be why the run has left the recording. */
  private doubts: readonly string[] = [];

  /** `branch` is a fork at the feeder's frame. */
  constructor(
    private readonly runner: FrameRunner,
    private readonly feeder: InputFeeder,
    readonly branch: Branch,
    private readonly compares: boolean,
  ) {
    this.notes = branch.notes;
    this.comparison = new Comparison(feeder, branch, compares);
  }

  /** A first comparison runs cold code, and takes ten times as long. This gets that code compiled in short slices. */
  *warmUp(): Task<void> {
    this.comparison.startFrame();
    for (let nodes = 1; nodes < this.branch.capture.dictionary.rowCount; nodes *= 2) {
      this.comparison.run(nodes);
      yield;
    }
  }

  /** Runs the next frame. `hasYielded` is true if other code may have run since the last one. */
  next(hasYielded: boolean): Failure | undefined {
    const { runner, branch } = this;
    const { annotations, clock, timeline } = runner;
    const { frame } = this.feeder.view;
    try {
      if (hasYielded) this.undoStrayWrites();
      return runner.asRerun(this, () => {
        annotations.nextFrame(this.notes);
        this.comparison.startFrame();
        const failure = this.feeder.enterFrame() ? this.runRecordedUpdate() : this.restoreFrame();
        if (failure) clock.rewindTo(branch.tip);
        return failure;
      });
    } catch (fault) {
      timeline.seek(frame);
      throw explain(fault, branch, timeline.recorder.settings);
    }
  }

  /** What this run has not been able to check so far. */
  get unchecked(): BlindSpot[] {
    const doubts = this.doubts.map((message) => ({ cause: 'load', message, count: 1, paths: [] }));
    return [...doubts, ...framesNotRun(this.skippedFrames)];
  }

  advance(phase: Phase): void {
    if (phase === 'start update' && !this.compares && upgradeClasses(this.branch.capture)) this.advance('outside');
    advance(this.branch, this.runner.timeline.roots, phase);
    if (phase === 'commit') this.branch.evict();
  }

  /** A paused game still draws and hears keys, and what that writes would look like a divergence. */
  private undoStrayWrites(): void {
    const { branch } = this;
    const { timeline } = this.runner;
    const failure = timeline.during('a restore', () => {
      this.advance('outside');
      const isUntouched = branch.capture.writer.out.length === 0;
      return isUntouched ? undefined : timeline.restorer.show(branch.resolveFrame(branch.ring.last), branch.capture);
    });
    if (failure) throw failure;
  }

  private runRecordedUpdate(): Failure | undefined {
    const { runner, feeder, comparison } = this;
    feeder.decodeUpdate();
    this.notes.edits = editsIn(feeder.view);
    const recorded = feeder.recordedInputs(runner.clock, runner.globals ?? spySources(this.usedGlobals));
    let divergence: Divergence | undefined;
    const source: InputSource = {
      ...recorded,
      // The hooks' writes refer to what the update spawned, and only a comparison finds those objects in the re-run.
      runHooks: () => (recorded.answers.missing || (divergence = comparison.run()) ? undefined : recorded.runHooks()),
    };
    const { thrown, fault } = runner.runFrame(source, this);
    if (fault) throw fault.error;

    const { missing } = recorded.answers;
    if (missing) {
      divergence = { frame: feeder.view.frame, path: missing.path!, recorded: undefined, actual: undefined };
      return { divergence, hint: missing.message, error: missing };
    }
    divergence ??= comparison.run();
    if (!this.compares && !thrown) this.warnOfDoubts();
    if (!divergence) return thrown;
    const hint = hintFor(feeder, divergence, thrown !== undefined, this.usedGlobals, runner.options.outsideWrites);
    return { divergence, hint, ...thrown };
  }

  /** Without a comparison, a run that has left the recording looks like a fix, though the load may be the cause. */
  private warnOfDoubts(): void {
    const { view } = this.feeder;
    if (this.doubts.length > 0 || (!this.comparison.hasDiffered && view.note('error') === undefined)) return;
    const doubts = (this.doubts = this.feeder.doubts());
    if (doubts.length === 0) return;
    const opening = `The replay leaves the recording in frame ${view.frame}. Changed code does that, but so can what the load could not check:`;
    warn([opening, ...doubts].join('\n  '));
  }

  /** A frame that has no inputs to run on is taken as it was. */
  private restoreFrame(): undefined {
    const { runner, feeder } = this;
    const { frame } = feeder.view;
    const failure = runner.timeline.restorer.show(feeder.branch.resolveFrame(frame), undefined);
    if (failure) throw failure;
    this.skippedFrames.push(frame);
    feeder.startAt(frame);
    runner.clock.rewindTo(feeder.view);
    runner.storeWithoutUpdate(this, feeder.times);
  }
}
