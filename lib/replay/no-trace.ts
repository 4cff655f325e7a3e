import type { Steps } from '../base/drain.js';
import type { Scene } from '../capture/contents.js';
import { moveTo } from '../recording/move-to.js';
import type { Branch } from '../timeline/branch.js';
import { advance, explain } from '../timeline/recorder.js';
import type { Timeline } from '../timeline/timeline.js';
import type { Driver } from './driver.js';

/**
 * Runs `action` in one step, and in that step puts back the live objects, edits and pending writes included, and the
 * clock and generator. The action is given a function that restores a frame.
 */
export function* leavingNoTrace<T>(driver: Driver, action: (show: (scene: Scene) => void) => T): Steps<T> {
  const { timeline, clock } = driver.parts;
  const { recorder, stage } = timeline;
  // Capturing a large state from nothing is a long task. A fork of the frame shown needs only a scan to catch up.
  timeline.checkIdle('why');
  yield* moveTo(timeline.shownBranch.playhead, timeline.frame);
  yield;
  timeline.checkIdle('why');
  const fork = recorder.isStopped ? undefined : yield* timeline.shownBranch.forkSteps(timeline.frame);
  try {
    // The first scan is the dear one, and the second sees what the game has done since.
    for (let scans = 0; fork && scans < 2; scans++) {
      yield;
      catchUp(fork, timeline);
    }
  } finally {
    fork?.dispose();
  }
  const present = fork?.capture ?? recorder.capturePresent();
  const restore = (scene: Scene): unknown => timeline.during('a restore', () => stage.show(scene, present));
  const clockState = { ...clock };
  try {
    clock.stop();
    return action((scene) => {
      const failure = restore(scene);
      if (failure) throw failure;
    });
  } finally {
    restore(present.scene);
    if (!timeline.paused) stage.reset();
    Object.assign(clock, clockState);
  }
}

function catchUp(fork: Branch, timeline: Timeline): void {
  timeline.checkIdle('why');
  try {
    advance(fork, timeline.roots, 'outside');
  } catch (fault) {
    throw explain(fault, fork, fork.settings);
  }
}
