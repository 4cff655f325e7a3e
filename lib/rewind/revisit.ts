import { runSync } from '../base/task.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { InputFeeder } from '../replay/input-feeder.js';
import { withRollback } from '../replay/rollback.js';

/** Reaches the frame `from`, calls `prepare`, and runs on up to `to`. Returns false if the run clearly took another course. */
export type RunFrames = (from: number, to: number, prepare: () => void) => boolean;

/** Lets a tool run frames of the history again for what they draw. Nothing is recorded, and the game ends up as it was. */
export function revisit<T>(runner: FrameRunner, action: (run: RunFrames) => T): T {
  const { timeline, clock } = runner;
  const { branch } = timeline.recorder;
  const runWith = (show: (resolved: ResolvedFrame) => void): T =>
    action((from, to, prepare) => {
      const { ring } = branch;
      if (!ring.chunkAt(from)) return false;
      const start = ring.hasState(from) ? from : ring.storedState(from, -1);
      if (start === undefined) return false;
      const feeder = new InputFeeder(branch);
      feeder.startAt(start);
      show(feeder.opening);
      while (feeder.view.frame < to) {
        if (feeder.view.frame === from) prepare();
        if (!runner.asRerun(undefined, () => runNext(runner, feeder))) return false;
      }
      return true;
    });
  if (!timeline.showsRestoredFrame) return runSync(withRollback(runner, runWith));

  // A frame can simply be restored again, which saves the three scans of a rollback.
  const restore = (resolved: ResolvedFrame): void =>
    void timeline.during('a restore', () => timeline.restorer.show(resolved, branch.capture, true));
  const clockState = { ...clock };
  try {
    return runWith(restore);
  } finally {
    Object.assign(clock, clockState);
    restore(branch.resolveFrame(timeline.frame));
  }
}

function runNext(runner: FrameRunner, feeder: InputFeeder): boolean {
  const { view } = feeder;
  if (!feeder.enterFrame()) return false;
  feeder.decodeUpdate();
  const source = feeder.recordedInputs(runner.clock, runner.globals);
  const { thrown } = runner.runFrame(source, undefined);
  const isFaithful = !source.answers.missing && runner.clock.draws === view.note('draws');
  if (source.hasHooks()) source.runHooks();
  return isFaithful && (!thrown || view.note('error') !== undefined);
}
