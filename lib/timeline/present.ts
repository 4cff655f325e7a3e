import { NEW_TURN, type Task } from '../base/task.js';
import type { FrameView } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import type { Parts } from '../rewind/internals.js';
import type { Branch } from './branch.js';
import { advance } from './recorder.js';

/** The live objects of a paused game, edits included, read as a frame. Objects keep the ids that the history has for them. */
export function* presentOf(parts: Parts): Task<FrameView> {
  const fork = yield* forkOfPresent(parts);
  fork.dispose();
  return fork.tip;
}

/** A fork of the frame shown, which has scanned the live objects. Dispose of it. */
export function* forkOfPresent({ timeline, roots }: Parts): Task<Branch> {
  const { shownBranch, frame } = timeline;
  yield* moveTo(shownBranch.playhead, frame);
  const fork = yield* shownBranch.forkTask(frame);
  let isWhole = false;
  try {
    yield NEW_TURN;
    for (advance(fork, roots, 'first part'); !fork.capture.isSettled; advance(fork, roots, 'next part')) yield;
    isWhole = true;
    return fork;
  } finally {
    if (!isWhole) fork.dispose();
  }
}
