import { A_BOOLEAN, checkOptions } from '../base/check.js';
import { TickbackError } from '../base/errors.js';
import { realNow } from '../base/real-time.js';
import { checkRange, RANGE_RULES } from '../recording/recording.js';
import { frameOutside } from '../recording/nodes.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain, type Phase } from '../timeline/recorder.js';
import { Comparison, type Divergence } from './compare.js';
import { type Driver, errorNote } from './driver.js';
import { spySources } from './globals.js';
import { hintFor } from './hint.js';
import { Playback } from './playback.js';

export interface ReplayOptions {
  from?: number;
  to?: number;
  /** False runs the same inputs without comparing, to try changed code. Default true. */
  compare?: boolean;
}

export interface ReplayResult {
  ok: boolean;
  /** How many frames were run again, the one that failed included. */
  frames: number;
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

export function replay(driver: Driver, options: ReplayOptions = {}): ReplayResult {
  checkOptions('replay', options, { ...RANGE_RULES, compare: A_BOOLEAN });
  checkCanRerun(driver, 'replay');
  const { timeline } = driver.parts;
  const { branch } = timeline.recorder;
  const { from, to } = checkRange(branch.ring, options);
  for (let frame = from; frame <= to; frame = branch.ring.chunkAt(frame)!.last + 1) {
    if (!branch.ring.chunkAt(frame)) throw frameOutside(branch.ring, frame);
  }
  const compares = options.compare ?? true;
  const failure = timeline.rewindTo(from);
  if (failure) throw failure;

  const rerun = new Rerun(driver, branch, from, compares);
  timeline.showRerun(rerun.branch);
  let result: ReplayResult;
  try {
    result = asRerun(driver, rerun.branch, () => rerun.runTo(to));
  } catch (fault) {
    timeline.seek(from);
    throw explain(fault, rerun.branch, timeline.recorder.settings);
  }
  if (result.ok && compares) timeline.seek(to);
  else timeline.announceRerun();
  return result;
}

/** Runs recorded frames again, and records them into a branch of its own, which `resume` can keep. */
class Rerun {
  readonly branch: Branch;
  private readonly playback: Playback;
  private readonly comparison: Comparison;
  /** The unrecorded globals that the update has used. */
  private readonly usedGlobals = new Set<string>();

  constructor(
    private readonly driver: Driver,
    private readonly original: Branch,
    private readonly from: number,
    compares: boolean,
  ) {
    this.branch = original.fork(from);
    this.playback = new Playback(original, from);
    this.comparison = new Comparison(this.playback, this.branch, compares);
  }

  runTo(to: number): ReplayResult {
    const { annotations, clock } = this.driver.parts;
    const { branch, playback } = this;
    for (let frames = 1; this.from + frames <= to; frames++) {
      annotations.nextFrame(branch.notes);
      this.comparison.startFrame();
      const failure = playback.enterFrame() ? this.runFrame() : this.restoreFrame();
      this.advance('commit');
      branch.evict();
      if (!failure) continue;
      clock.rewindTo(branch.tip);
      return { ok: false, frames, ...failure };
    }
    annotations.nextFrame(branch.notes);
    return { ok: true, frames: to - this.from };
  }

  private runFrame(): Partial<ReplayResult> | undefined {
    const { driver, playback, comparison } = this;
    const { inputs, clock, annotations } = driver.parts;
    const { notes } = this.branch;
    this.advance('outside');
    this.advance('start update');
    playback.decodeUpdate();
    this.copyTimes();
    const start = realNow();
    const sources = driver.sources ?? spySources(this.usedGlobals);
    const { threw, error } = playback.runUpdate(driver, sources, (args) => inputs.logArguments(notes, args));
    notes.updateTime = Math.round((realNow() - start) * 1000);
    notes.error = threw ? errorNote(error) : undefined;
    inputs.endFrame(notes);
    annotations.closeFrame(notes);
    clock.stamp(notes);
    this.advance('update');

    const { missing } = inputs;
    if (missing)
      return {
        divergence: { frame: playback.view.frame, path: missing.path!, recorded: undefined, actual: undefined },
        hint: missing.message,
        error: missing,
      };
    let divergence = comparison.run();
    if (!divergence && !threw && playback.finishFrame()) {
      this.advance('start hooks');
      this.advance('hooks');
      divergence = comparison.run();
    }
    if (!divergence) return threw ? { error } : undefined;
    return {
      divergence,
      hint: hintFor(playback.view, this.usedGlobals, driver.parts.outsideWrites),
      ...(threw ? { error } : {}),
    };
  }

  /** A frame from `record()` has no inputs to run on, so it is taken as it was. */
  private restoreFrame(): undefined {
    const { timeline, clock } = this.driver.parts;
    const { frame } = this.playback.view;
    const failure = timeline.stage.show(this.original.sceneAt(frame), undefined);
    if (failure) throw failure;
    this.playback.startAt(frame);
    this.copyTimes();
    clock.rewindTo(this.playback.view);
    clock.stamp(this.branch.notes);
    this.branch.notes.args = undefined;
    this.advance('update');
  }

  private copyTimes(): void {
    for (const name of ['time', 'frameTime', 'drawsBefore'] as const)
      this.branch.notes[name] = Number(this.playback.view.note(name));
  }

  private advance(phase: Phase): void {
    advance(this.branch, this.driver.parts.timeline.roots, phase);
  }
}
