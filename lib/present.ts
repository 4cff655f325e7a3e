import type { Parts } from './parts.js';
import type { FrameView } from './recording/frame-view.js';
import { advance } from './timeline/recorder.js';

/** The live objects of a paused game, edits included, read as a frame. Objects keep the ids that the history has for them. */
export function presentOf({ timeline, roots }: Parts): FrameView {
  const scratch = timeline.shownBranch.fork(timeline.frame);
  try {
    advance(scratch, roots, 'outside');
  } finally {
    scratch.dispose();
  }
  return scratch.tip;
}
