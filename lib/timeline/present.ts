import { NEW_TURN, type Task } from '../base/task.js';
import type { FrameView } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { advance } from './recorder.js';
import type { Timeline } from './timeline.js';

/** Reads the live objects of a paused game as a frame, edits included. Objects keep the ids that the history has for them. */
export function* presentTask({ shownBranch, frame, roots }: Timeline): Task<FrameView> {
  yield* moveTo(shownBranch.playhead, frame);
  const fork = yield* shownBranch.forkTask(frame);
  try {
    yield NEW_TURN;
    advance(fork, roots, 'outside');
    return fork.tip;
  } finally {
    fork.dispose();
  }
}
