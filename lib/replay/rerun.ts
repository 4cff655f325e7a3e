import { errorNote, warn } from '../base/errors.js';
import type { Task } from '../base/task.js';
import type { BlindSpot } from '../blind-spots/report.js';
import type { FrameRunner, FrameTarget, InputSource, Thrown } from '../loop/frame-runner.js';
import { spySources } from '../loop/globals.js';
import { editsIn } from '../recording/query/read-notes.js';
import { Reference } from '../store/detach.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain, type Phase } from '../timeline/recorder.js';
import { SpotCheck } from '../timeline/spot-check.js';
import { Comparison } from './compare.js';
import { hintFor } from './hint.js';
import { upgradeClasses } from './hot-reload.js';
import type { InputFeeder } from './input-feeder.js';
import type { Divergence, Failure } from './result.js';
import { framesNotRun } from './unchecked.js';

/** What a divergence gives for a value of which only a checksum was recorded. */
const NOT_STORED = new Reference('another value');

/** Runs recorded frames again, and records them into a branch of its own, which `resume` can keep. */
export class Rerun implements FrameTarget {
  readonly notes: Branch['notes'];
  protected readonly comparison: Comparison;
  /** For each unrecorded global, how many of the updates have used it. */
  protected readonly usedGlobals = new Map<string, number>();
  protected updates = 0;
  /** The frames that had no update to run. */
  private readonly skippedFrames: number[] = [];
  /** What a load could not check, once that may be why the run has left the recording. */
  private doubts: readonly string[] = [];
  /** For the frames since the last stored state, and the first of them that it has found wrong. */
  private spotCheck: SpotCheck | undefined;
  private spotted: Divergence | undefined;

  /** `branch` is a fork at the feeder's frame. */
  constructor(
    protected readonly runner: FrameRunner,
    protected readonly feeder: InputFeeder,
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
    const { feeder } = this;
    const { frame } = feeder.view;
    const hadState = feeder.hasState;
    try {
      if (hasYielded) this.undoStrayWrites();
      return runner.asRerun(this, () => {
        annotations.nextFrame(this.notes);
        if (hadState) this.startStretch();
        const failure = feeder.enterFrame() ? this.runRecordedUpdate(hadState) : this.takeFrame(hadState);
        if (failure) clock.rewindTo(branch.tip);
        return failure;
      });
    } catch (fault) {
      if (timeline.shownBranch === branch) timeline.seek(feeder.branch.ring.storedState(frame, -1)!);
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

  /** Call it at a frame with state. What is spawned from here on is matched at the next such frame. */
  private startStretch(): void {
    const { feeder } = this;
    const skipsState = this.compares && !feeder.branch.ring.storesState(feeder.view.frame + 1);
    this.comparison.startFrame();
    this.spotCheck = skipsState ? new SpotCheck(feeder.resolved) : undefined;
    this.spotted = undefined;
  }

  /** A stored state gives the values on both sides, so a failed spot check waits for the next one. */
  private compare(): Divergence | undefined {
    const { view, hasState, branch } = this.feeder;
    if (hasState) return this.comparison.run() ?? this.spotted;
    const found = !this.spotted && this.spotCheck?.compare((name) => view.note(name));
    if (found) this.spotted = { frame: view.frame, recorded: NOT_STORED, actual: NOT_STORED, ...found };
    return branch.ring.chunkAt(view.frame + 1) ? undefined : this.spotted;
  }

  private failureOf(divergence: Divergence, thrown?: Thrown): Failure {
    const { feeder, usedGlobals, runner } = this;
    const hint =
      (thrown && feeder.view.note('error') === undefined ? runner.missingThis(thrown) : undefined) ??
      hintFor(feeder, divergence, thrown !== undefined, [...usedGlobals.keys()], runner.options.outsideWrites);
    return { divergence, hint, ...thrown };
  }

  /** Only a frame that follows a stored state can have outside writes. */
  private runRecordedUpdate(hasOutsideWrites: boolean): Failure | undefined {
    const { runner, feeder, comparison } = this;
    feeder.decodeUpdate();
    this.notes.edits = editsIn(feeder.view);
    const used = new Set<string>();
    const recorded = feeder.recordedInputs(runner.clock, runner.globals ?? spySources(used));
    let divergence: Divergence | undefined;
    const source: InputSource = {
      ...recorded,
      hasOutsideWrites,
      // The hooks' writes refer to what the update spawned, and only a comparison finds those objects in the re-run.
      runHooks: () => (recorded.answers.missing || (divergence = comparison.run()) ? undefined : recorded.runHooks()),
    };
    const { thrown, fault } = runner.runFrame(source, this);
    if (fault) throw fault.error;
    this.updates++;
    for (const name of used) this.usedGlobals.set(name, (this.usedGlobals.get(name) ?? 0) + 1);

    const { missing } = recorded.answers;
    if (missing) {
      divergence = { frame: feeder.view.frame, path: missing.path!, recorded: undefined, actual: undefined };
      return { divergence, hint: missing.message, error: missing };
    }
    divergence ??= this.compare();
    // An update that throws stores its state, so this one did not.
    if (thrown && this.compares && !feeder.hasState)
      divergence = { frame: feeder.view.frame, path: '$error', recorded: undefined, actual: errorNote(thrown.error) };
    if (!this.compares && !thrown) this.warnOfDoubts();
    return divergence ? this.failureOf(divergence, thrown) : thrown;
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

  /** A frame that has no inputs to run on is taken as it was. After a stretch, it is all that the stretch can be checked against. */
  private takeFrame(hadState: boolean): Failure | undefined {
    const divergence = hadState ? undefined : this.compare();
    return divergence ? this.failureOf(divergence) : this.restoreFrame();
  }

  protected restoreFrame(): undefined {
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
