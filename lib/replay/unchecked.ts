// What a replay that found no difference still cannot vouch for.
import { adviseRewriting } from '../base/rewritten.js';
import type { Task } from '../base/task.js';
import type { BlindSpot } from '../blind-spots/report.js';
import { type FrameView, MovingView } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { fingerprint, sameFingerprint } from '../recording/query/fingerprint.js';
import { childrenOf, topOf } from '../recording/query/value-ref.js';
import type { Stretch } from '../store/ring.js';
import type { Branch } from '../timeline/branch.js';
import type { Roots } from '../timeline/roots.js';

/** A history this long in which nothing changes is of a game whose state is elsewhere, and not of a game at rest. */
const LONG_REST = 4;

export function framesNotRun(frames: readonly number[]): BlindSpot[] {
  if (frames.length === 0) return [];
  const which =
    frames.length === 1 ? `Frame ${frames[0]} was` : `${frames.length} frames, from frame ${frames[0]}, were`;
  const message = `${which} restored and not run again. A frame has no inputs if record() made it, or if its changes took more than a quarter of maxBytes. Make every frame with loop(), or raise maxBytes.`;
  return [{ cause: 'not run', message, count: frames.length, paths: [] }];
}

/** For frames without state at the end of a history, as a process that was killed leaves them. */
export function noStateAfter({ from, to }: Stretch): BlindSpot[] {
  const message = `Frames ${from} to ${to} have no stored state after them, so only a few of their values could be compared.`;
  return [{ cause: 'no state', message, count: to - from + 1, paths: [] }];
}

/** What a stretch that has ended in its stored state still leaves open. */
export function onlyEndChecked({ from, to }: Stretch): string {
  return `Frames ${from} to ${to} were run again, and ended in the stored state of frame ${to + 1}. Between two stored states, only the values nearest to the roots are compared, so state that is not tracked can make another value wrong for a few frames unseen. To store every value, set stateEvery to 1.`;
}

/** Says so if a replay had nothing to compare, because no state that is compared changes anywhere in the history. */
export function* nothingCompared(branch: Branch, roots: Roots): Task<BlindSpot[]> {
  const { ring } = branch;
  const names = new Set<unknown>();
  function printOf(view: FrameView): unknown[] {
    const compared = childrenOf(view.reader, topOf(view.reader)).filter(
      ({ entry }) => roots.table.get(entry!.key as string)?.policy.isCompared !== false,
    );
    for (const { entry } of compared) names.add(entry!.key);
    return fingerprint(
      view,
      compared.map(({ value }) => value),
    );
  }
  const view = new MovingView(branch);
  const first = printOf(yield* moveTo(view, ring.storedState(ring.first, 1) ?? ring.first));
  for (let frame = ring.first + 1; frame <= ring.last; frame++) {
    yield;
    if (ring.storesState(frame) && !sameFingerprint(first, printOf(view.at(frame)))) return [];
  }
  if (names.size > 0 && ring.last - ring.first < LONG_REST) return [];
  const paths = [...names].map(String);
  const reason =
    paths.length > 0 ? `no recorded value changes (in ${paths.join(', ')})` : 'none of the game is recorded';
  const message = `Nothing that moves was compared, because ${reason}. The game's state is probably in closures or module variables: track() or bind() it. ${adviseRewriting()}`;
  return [{ cause: 'unchanged', message, count: paths.length, paths }];
}
