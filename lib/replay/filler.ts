import { checkOptions } from '../base/check.js';
import { describeBytes, inform, TickbackError, warn } from '../base/errors.js';
import { realNow } from '../base/host.js';
import { SLICE_MS } from '../base/scheduler.js';
import { runSync, type Task } from '../base/task.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { Spacing } from '../loop/spacing.js';
import { checkRange, RANGE_RULES } from '../recording/recording.js';
import type { FrameRange } from '../recording/types.js';
import { frameOutside, noState } from '../store/cursor.js';
import type { Stretch } from '../store/ring.js';
import type { Branch } from '../timeline/branch.js';
import type { Filler } from '../timeline/timeline.js';
import { withRollback } from './rollback.js';
import { StretchRun } from './stretch-run.js';
import { noStateAfter, onlyEndChecked } from './unchecked.js';

/** A slice of a running game first puts the game aside and then back. Frames run for this many times as long as that takes. */
const RUN_PER_ROLLBACK = 2;

/** It holds for every stretch, so a program is told once. */
let hasToldOfChecks = false;

/** A stretch that took another course when it ran again. */
export interface LostStretch extends Stretch {
  readonly error: TickbackError;
}

/** Fills in the stretches that were stored without state, and keeps the fills within the budget. */
export class StretchFiller implements Filler {
  /** Each is given a frame that was to be shown, and lies in a lost stretch. */
  readonly refusalListeners: ((frame: number) => void)[] = [];
  /** False while the code that asks has no right to run the game. */
  private isAllowed = true;
  /** Remembered, so that scrubbing across one does not run it again and again. New code may do better. */
  private lost = new WeakMap<Branch, LostStretch[]>();
  private lostBy: unknown;

  constructor(
    private readonly runner: FrameRunner,
    private readonly spacing: Spacing,
  ) {}

  lostIn(branch: Branch): readonly LostStretch[] {
    const lost = this.lostBy === this.runner.update ? this.lost.get(branch) : undefined;
    return lost?.filter(({ from }) => from > branch.ring.first) ?? [];
  }

  task(branch: Branch, frame: number): Task<void> | undefined {
    const { timeline, update } = this.runner;
    const isIdle = timeline.mode !== 'disposed' && !timeline.isBusy && !timeline.recorder.isScanning;
    return update && isIdle && this.isAllowed ? this.fillAside(branch, frame) : undefined;
  }

  /** Frames that `action` reads are not filled in. */
  withoutRunning<T>(action: () => T): T {
    const { isAllowed } = this;
    this.isAllowed = false;
    try {
      return action();
    } finally {
      this.isAllowed = isAllowed;
    }
  }

  beforeShowing(frame: number): void {
    try {
      this.fillToShow(frame);
    } catch (error) {
      if (isDivergence(error)) for (const listener of this.refusalListeners) listener(frame);
      throw error;
    }
  }

  private fillToShow(frame: number): void {
    const { timeline } = this.runner;
    const { branch } = timeline.recorder;
    const shown = timeline.frame;
    this.runner.checkCanRerun('seek');
    const isRestorable = !timeline.showsReplay && !timeline.hasUnrecordedEdits && branch.ring.hasState(shown);
    if (!isRestorable) return runSync(this.fillAside(branch, frame));

    // The live objects are about to be overwritten anyway, which saves putting them aside.
    const stretch = this.stretchAt(branch, frame);
    function* runInPlace(run: StretchRun): Task<void> {
      try {
        const refusal = timeline.restore(stretch.from - 1, 'replay');
        if (refusal) throw refusal;
        while (!run.isDone) yield run.runFrame();
      } catch (error) {
        timeline.seek(shown);
        throw error;
      }
    }
    this.keep(branch, stretch, runSync(this.runChecked(branch, stretch, runInPlace)), [stretch]);
  }

  /** Fills in a range of the history, all of which must fit in `maxBytes` at once. */
  *fill(range: FrameRange | undefined, maxBytes?: number): Task<void> {
    checkOptions('fill', range, RANGE_RULES);
    const { timeline } = this.runner;
    timeline.checkIdle('fill');
    timeline.storeState();
    const { branch, settings } = timeline.recorder;
    const wanted = checkRange(branch.ring, range);
    const room = maxBytes ?? settings.maxBytes;
    this.lost.delete(branch);
    for (const [index, { from }] of branch.ring.withoutState(wanted.from, wanted.to).entries()) {
      this.runner.checkCanRerun('fill');
      yield* this.fillAside(branch, from, wanted, room);
      if (index === 0 || branch.bytes <= room) continue;
      branch.dropFills(room, [{ from: wanted.from, to: from - 1 }, this.shownIn(branch)]);
      const message = `Frames ${wanted.from} to ${from - 1} are filled in, and no more fit in ${describeBytes(room)}. Fill in a shorter range, or raise maxBytes.`;
      throw new TickbackError('STATE_TOO_LARGE', message, { frame: from });
    }
  }

  /** Leaves the game as it was after each slice. A running game gets turns, unless a whole range is `wanted` at once. */
  private *fillAside(branch: Branch, frame: number, wanted?: Stretch, room?: number): Task<void> {
    const { runner } = this;
    const { timeline } = runner;
    const stretch = this.stretchAt(branch, frame);
    // Meanwhile the game may evict the stretch, or another task may fill it.
    const isNeeded = (): boolean => branch.ring.chunkAt(stretch.from - 1) !== undefined && !branch.ring.hasState(frame);
    function* runInSlices(run: StretchRun): Task<void> {
      while (isNeeded() && !run.isDone) {
        yield* withRollback(runner, (show) => {
          if (!isNeeded()) return;
          const start = realNow();
          show(run.state);
          // A rollback takes about four restores.
          const slice = Math.max(SLICE_MS, (realNow() - start) * 4 * RUN_PER_ROLLBACK);
          const end = timeline.paused || wanted ? Infinity : realNow() + slice;
          do run.runFrame();
          while (!run.isDone && realNow() < end);
        });
      }
    }
    const run = yield* this.runChecked(branch, stretch, runInSlices);
    if (isNeeded()) this.keep(branch, stretch, run, [stretch, wanted ?? stretch, this.shownIn(branch)], room);
  }

  /** Has `execute` take a run to its end, and then a second run if that is needed to check the first. Returns the first. */
  private *runChecked(branch: Branch, stretch: Stretch, execute: (run: StretchRun) => Task<void>): Task<StretchRun> {
    const first = yield* StretchRun.prepare(this.runner, branch, stretch);
    let second: StretchRun | undefined;
    try {
      yield* execute(first);
      if (!first.needsRepeat) return first;
      second = yield* StretchRun.prepare(this.runner, first.branch, stretch, true);
      yield* execute(second);
      return first;
    } catch (error) {
      throw this.noteLoss(branch, stretch, error);
    } finally {
      first.dispose();
      second?.dispose();
    }
  }

  /** Throws if the stretch is known to be out of reach. */
  private stretchAt(branch: Branch, frame: number): Stretch {
    const { ring } = branch;
    if (ring.stretchAt(frame).to === ring.last) branch.storeState();
    // Where the budget is tight, that state may have evicted the frame.
    if (!ring.chunkAt(frame)) throw frameOutside(ring, frame);
    const stretch = ring.stretchAt(frame);
    if (!ring.storesState(stretch.from - 1)) throw noState(ring, frame, 'The state before them is lost.');
    const lost = this.lostIn(branch).find(({ from }) => from === stretch.from);
    if (lost) throw lost.error;
    return stretch;
  }

  private keep(branch: Branch, stretch: Stretch, run: StretchRun, wanted: Stretch[], room?: number): void {
    const { sides, settings } = this.runner.timeline.recorder;
    branch.addFill(run.toFill());
    const isLive = branch === this.runner.timeline.recorder.branch;
    // A side branch keeps only the fill that is being read.
    branch.dropFills(isLive ? (room ?? settings.maxBytes - sides.size) : 0, wanted);
    if (!run.isChecked)
      warn(`${noStateAfter(stretch)[0].message} They are shown as they ran again, not fully checked.`);
    else if (!hasToldOfChecks) inform(onlyEndChecked(stretch));
    hasToldOfChecks ||= run.isChecked;
  }

  private noteLoss(branch: Branch, stretch: Stretch, error: unknown): unknown {
    if (!isDivergence(error)) return error;
    if (this.lostBy !== this.runner.update) this.lost = new WeakMap();
    this.lostBy = this.runner.update;
    this.lost.set(branch, [...this.lostIn(branch), { ...stretch, error }]);
    this.spacing.distrust('divergence');
    return error;
  }

  private shownIn(branch: Branch): Stretch {
    const { frame, recorder } = this.runner.timeline;
    return branch === recorder.branch ? { from: frame, to: frame } : { from: -1, to: -1 };
  }
}

function isDivergence(error: unknown): error is TickbackError {
  return error instanceof TickbackError && error.code === 'DIVERGED';
}
