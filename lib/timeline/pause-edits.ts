import { messageOf, warn } from '../base/errors.js';
import type { Branch } from './branch.js';
import { advance, type Recorder } from './recorder.js';
import type { Roots } from './roots.js';
import type { SideBranch } from './side-branches.js';

interface Pause {
  readonly shownBranch: Branch;
  readonly frame: number;
  readonly showsReplay: boolean;
  readonly roots: Roots;
  readonly recorder: Recorder;
}

/** Stores the edited objects of a pause as a side branch, one frame longer than the frame shown. Call it before they are overwritten. */
export function setEditsAside(pause: Pause, edits: readonly string[]): SideBranch | undefined {
  const { shownBranch, frame, roots, recorder } = pause;
  if (frame < 0) return undefined;
  let fork: Branch | undefined;
  try {
    fork = shownBranch.fork(frame);
    advance(fork, roots, 'outside');
    advance(fork, roots, 'commit');
  } catch (error) {
    fork?.dispose();
    warn(`The edits of frame ${frame} are dropped, because they could not be stored: ${messageOf(error)}`);
    return undefined;
  }
  // The earlier frames are the history's, and keeping them here would stop their eviction.
  if (!pause.showsReplay) fork.evictBefore(frame);
  const { sides } = recorder;
  for (const earlier of sides.all) if (earlier.kind === 'edits') sides.keep(earlier, false);
  return sides.add(fork, { kind: 'edits', edits, isKept: true });
}
