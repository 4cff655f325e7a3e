import type { Task } from '../base/task.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { Source } from '../recording/frame-view.js';
import { moveBefore } from '../recording/move-to.js';
import { InputFeeder } from '../replay/input-feeder.js';
import { withRollback } from '../replay/rollback.js';

/** Runs one recorded tick again, as often as asked, and leaves the game as it was. */
export class TickRuns {
  constructor(
    private readonly runner: FrameRunner,
    private readonly source: Source,
    private readonly frame: number,
  ) {}

  /** Between two slices the game may evict the frame, or go on from an earlier one. */
  get isThere(): boolean {
    const { branch } = this.runner.timeline.recorder;
    return branch === this.source && branch.ring.chunkAt(this.frame - 1) !== undefined;
  }

  /** A feeder at the frame before the tick. It serves one run. */
  *prepare(): Task<InputFeeder> {
    const feeder = new InputFeeder(this.runner.timeline.recorder.branch);
    const line = this.isThere ? yield* moveBefore(feeder.view, this.frame) : undefined;
    if (this.isThere) feeder.startAt(this.frame - 1, line);
    return feeder;
  }

  /** Restores each feeder's frame and calls `run`, all in one slice. Returns what the first call did. */
  run<T>(feeders: readonly InputFeeder[], run: (feeder: InputFeeder, index: number) => T): Task<T | undefined> {
    return withRollback(this.runner, (show) => {
      const results = (this.isThere ? feeders : []).map((feeder, index) => {
        show(feeder.opening);
        return run(feeder, index);
      });
      return results[0];
    });
  }
}

/** Runs the recorded update. False if it visibly took another course: it asked for other inputs or draws, or threw. */
export function runUpdate(runner: FrameRunner, feeder: InputFeeder, around: (update: () => void) => void): boolean {
  const { clock } = runner;
  const source = feeder.recordedInputs(clock, runner.globals);
  let threw = false;
  around(() => (threw = runner.runFrame(source, undefined).thrown !== undefined));
  const { view } = feeder;
  return !source.answers.missing && (!threw || view.note('error') !== undefined) && clock.draws === view.note('draws');
}
