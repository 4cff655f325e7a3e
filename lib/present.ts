import { NEW_TURN, type Steps } from './base/drain.js';
import type { Parts } from './parts.js';
import type { FrameView } from './recording/frame-view.js';
import { moveTo } from './recording/move-to.js';
import { advance, scanInParts } from './timeline/recorder.js';

/**
 * The live objects of a paused game, edits included, read as a frame. Objects keep the ids that the history has for them.
 */
export function* presentOf({ timeline, roots }: Parts): Steps<FrameView> {
  const { shownBranch, frame } = timeline;
  yield* moveTo(shownBranch.playhead, frame);
  const scratch = yield* shownBranch.forkSteps(frame);
  try {
    yield NEW_TURN;
    yield* scanInParts((phase) => (advance(scratch, roots, phase), scratch));
  } finally {
    scratch.dispose();
  }
  return scratch.tip;
}
