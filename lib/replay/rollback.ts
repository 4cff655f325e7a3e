import { NEW_TURN, runSync, type Task } from '../base/task.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import { moveToNotes } from '../recording/move-to.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain } from '../timeline/recorder.js';
import type { Timeline } from '../timeline/timeline.js';

/**
 * Runs `action` in one slice, and in that slice puts back the live objects, edits and pending writes included, and the
 * clock and generator. The action is given a function that restores a frame.
 */
export function* withRollback<T>(runner: FrameRunner, action: (show: (resolved: ResolvedFrame) => void) => T): Task<T> {
  const { timeline, clock } = runner;
  const { recorder, restorer } = timeline;
  // Capturing a large state from nothing is a long task. A fork of the frame shown needs only a scan to catch up.
  timeline.checkIdle('why');
  yield* moveToNotes(timeline.shownBranch.playhead, timeline.frame);
  yield;
  timeline.checkIdle('why');
  const fork = recorder.isStopped ? undefined : yield* timeline.shownBranch.forkTask(timeline.frame);
  try {
    if (fork) yield* catchUp(fork, timeline);
  } finally {
    fork?.dispose();
  }
  const present = fork?.capture ?? runSync(recorder.capturePresent());
  let restores = 0;
  // An update runs after each restore but the last.
  const restore = (resolved: ResolvedFrame): unknown =>
    timeline.during('a restore', () => restorer.show(resolved, present, restores++ > 0));
  const clockState = { ...clock };
  try {
    clock.stop();
    return action((resolved) => {
      const failure = restore(resolved);
      if (failure) throw failure;
    });
  } finally {
    restore(present.resolved);
    if (!timeline.paused) restorer.reset();
    Object.assign(clock, clockState);
  }
}

/** Its last slice leaves the fork equal to the live objects, with the keys that the rolling check has yet to find. */
function* catchUp(fork: Branch, timeline: Timeline): Task<void> {
  function* scan(): Task<void> {
    yield NEW_TURN;
    timeline.checkIdle('why');
    advance(fork, timeline.roots, 'outside');
  }
  try {
    // The first scan is the slow one, and the second sees what the game has done since.
    yield* scan();
    yield* fork.capture.fullScan();
    yield* scan();
  } catch (fault) {
    throw explain(fault, fork, fork.settings);
  }
}
