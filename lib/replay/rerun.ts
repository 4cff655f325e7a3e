import { TickbackError } from '../base/errors.js';
import { realNow } from '../base/host.js';
import type { Task } from '../base/task.js';
import { type Driver, errorNote } from '../loop/driver.js';
import { spySources } from '../loop/globals.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain, type Phase } from '../timeline/recorder.js';
import { Comparison, type Divergence } from './compare.js';
import { hintFor } from './hint.js';
import type { InputFeeder } from './input-feeder.js';

/** What ends a replay early. */
export interface Failure {
  divergence?: Divergence;
  /** The likely cause of a divergence, in words. */
  hint?: string;
  /** What the update threw. */
  error?: unknown;
}

export function checkCanRerun({ update, parts }: Driver, method: string): void {
  parts.timeline.checkIdle(method);
  if (update) return;
  throw new TickbackError(
    'NO_LOOP',
    `${method}() runs the update again, and has none. Wrap the update in rewind.loop(), in place of calling record().`,
  );
}

/** Runs `action` as a re-run: the game is told that it is replaying, and cannot move time. */
export function asRerun<T>(driver: Driver, branch: Branch | undefined, action: () => T): T {
  const { timeline, inputs } = driver.parts;
  driver.replaying = true;
  driver.replayNotes = branch?.notes;
  inputs.missing = undefined;
  try {
    return timeline.during('a replay', action);
  } finally {
    driver.replaying = false;
    driver.replayNotes = inputs.logged = undefined;
    inputs.endFrame(undefined);
  }
}

/** Runs recorded frames again, and records them into a branch of its own, which `resume` can keep. */
export class Rerun {
  private readonly comparison: Comparison;
  /** The unrecorded globals that the update has used. */
  private readonly usedGlobals = new Set<string>();

  /** `branch` is a fork at the playback's frame. */
  constructor(
    private readonly driver: Driver,
    private readonly feeder: InputFeeder,
    readonly branch: Branch,
    compares: boolean,
  ) {
    this.comparison = new Comparison(feeder, this.branch, compares);
  }

  /** A first comparison runs cold code, and takes ten times as long. This gets it compiled in short steps. */
  *warmUp(): Task<void> {
    this.comparison.startFrame();
    for (let nodes = 1; nodes < this.branch.capture.dictionary.rowCount; nodes *= 2) {
      this.comparison.run(nodes);
      yield;
    }
  }

  /** `wasAside` is true if other code may have run since the last frame. */
  next(wasAside: boolean): Failure | undefined {
    const { driver, branch } = this;
    const { annotations, clock, timeline } = driver.parts;
    const { frame } = this.feeder.view;
    try {
      if (wasAside) this.undoStrayWrites();
      return asRerun(driver, branch, () => {
        annotations.nextFrame(branch.notes);
        this.comparison.startFrame();
        const failure = this.feeder.enterFrame() ? this.runFrame() : this.restoreFrame();
        this.advance('commit');
        branch.evict();
        annotations.nextFrame(branch.notes);
        if (failure) clock.rewindTo(branch.tip);
        return failure;
      });
    } catch (fault) {
      timeline.seek(frame);
      throw explain(fault, branch, timeline.recorder.settings);
    }
  }

  /** A paused game still draws and hears keys, and what that writes would look like a divergence. */
  private undoStrayWrites(): void {
    const { branch } = this;
    const { timeline } = this.driver.parts;
    const failure = timeline.during('a restore', () => {
      this.advance('outside');
      const isUntouched = branch.capture.writer.out.length === 0;
      return isUntouched ? undefined : timeline.restorer.show(branch.resolveFrame(branch.ring.last), branch.capture);
    });
    if (failure) throw failure;
  }

  private runFrame(): Failure | undefined {
    const { driver, feeder, comparison } = this;
    const { inputs, clock, annotations } = driver.parts;
    const { notes } = this.branch;
    this.advance('outside');
    this.advance('start update');
    feeder.decodeUpdate();
    this.copyTimes();
    const start = realNow();
    const sources = driver.sources ?? spySources(this.usedGlobals);
    const { threw, error } = feeder.runUpdate(driver, sources, (args) => inputs.logArguments(notes, args));
    notes.updateTime = Math.round((realNow() - start) * 1000);
    notes.error = threw ? errorNote(error) : undefined;
    inputs.endFrame(notes);
    annotations.closeFrame(notes);
    clock.stamp(notes);
    this.advance('update');

    const { missing } = inputs;
    if (missing)
      return {
        divergence: { frame: feeder.view.frame, path: missing.path!, recorded: undefined, actual: undefined },
        hint: missing.message,
        error: missing,
      };
    let divergence = comparison.run();
    const drawsAtEnd = Number(feeder.view.note('draws'));
    if (!divergence && !threw && feeder.finishFrame()) {
      // The hooks are not run, but their draws count.
      clock.draws += Number(feeder.view.note('draws')) - drawsAtEnd;
      clock.stamp(notes);
      this.advance('start hooks');
      this.advance('hooks');
      divergence = comparison.run();
    }
    if (!divergence) return threw ? { error } : undefined;
    return {
      divergence,
      hint: hintFor(feeder, threw, this.usedGlobals, driver.parts.outsideWrites),
      ...(threw ? { error } : {}),
    };
  }

  /** A frame from `record()` has no inputs to run on, so it is taken as it was. */
  private restoreFrame(): undefined {
    const { timeline, clock, inputs } = this.driver.parts;
    const { frame } = this.feeder.view;
    const failure = timeline.restorer.show(this.feeder.branch.resolveFrame(frame), undefined);
    if (failure) throw failure;
    this.feeder.startAt(frame);
    this.copyTimes();
    clock.rewindTo(this.feeder.view);
    clock.stamp(this.branch.notes);
    this.branch.notes.args = this.branch.notes.error = undefined;
    inputs.endFrame(this.branch.notes);
    this.advance('update');
  }

  private copyTimes(): void {
    for (const name of ['time', 'frameTime', 'drawsBefore'] as const)
      this.branch.notes[name] = Number(this.feeder.view.note(name));
  }

  private advance(phase: Phase): void {
    advance(this.branch, this.driver.parts.timeline.roots, phase);
  }
}
