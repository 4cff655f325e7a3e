import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { MovingView, Source } from '../recording/frame-view.js';
import { differenceTask } from '../recording/query/diff.js';
import { pathOf, topOf } from '../recording/query/value-ref.js';
import { OUTSIDE, type Trace } from '../recording/query/writes/tick.js';
import type { InputFeeder } from '../replay/input-feeder.js';
import type { Node } from '../store/node-reader.js';
import { lateStackOf } from './late-writes.js';
import { BOUND, DERIVED, GONE, NOT_STATE, otherCourse, traceOf, UNSEEN } from './reasons.js';
import { canSpyOn } from './spy.js';
import { TickRuns } from './tick-runs.js';
import { type FoundChange, type WatchTarget, watchTargetOf } from './watch-target.js';
import { type FallbackProbes, runWatched, type TraceResult } from './watched-run.js';
import type { Hit, NearbyWrite } from './watchpoint.js';

export type LastWrite = Trace & Pick<Hit, 'overwritten'>;

const MAX_NEARBY_FIELDS = 64;

/** Finds the line that made a change. Each slice that touches the game puts it back as it was. */
export function* traceTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  source: Source,
  change: FoundChange,
): Task<LastWrite> {
  const { roots } = runner.timeline;
  const runs = new TickRuns(runner, source, change.frame);
  /** Only the first run gets the probes. */
  const rerunWatched = (
    target: WatchTarget,
    feeders: InputFeeder[],
    probes?: FallbackProbes,
  ): Task<TraceResult | undefined> =>
    runs.run(feeders, (feeder, index) => runWatched(runner, feeder, target, index === 0 ? probes : undefined));

  const probe = yield* runs.prepare();
  if (!runs.isThere) return { reason: GONE };
  const target = watchTargetOf(probe.view, change);
  if (typeof target === 'string') {
    const stack = target === OUTSIDE && lateStackOf(runner.timeline, yield* runs.prepare(), change.path, change.frame);
    return stack ? { stack } : { reason: target };
  }
  const feeder = yield* runs.prepare();
  if (runs.isThere) blindSpots.tracing(feeder.view, feeder.opening);
  const first = yield* rerunWatched(target, [feeder]);
  if (!first) return { reason: runs.isThere ? NOT_STATE : GONE };
  if (!first.isFaithful) return { reason: otherCourse(runner) };
  if (first.stack !== undefined) return { ...traceOf(first.stack), overwritten: first.overwritten };
  if (first.isDerived) return { reason: DERIVED };

  const again = yield* runs.prepare();
  if (!runs.isThere) return { reason: GONE };
  const isBound = roots.getters.has(first.owner as object);
  const suspect = again.handleOf(first.owner);
  let second: TraceResult | undefined;
  if (isBound) {
    const nearbyWrites = yield* nearbyWritesOf(again, probe.view);
    if (nearbyWrites.length > 0) second = yield* rerunWatched(target, [again], { nearbyWrites });
  } else if (first.owner && suspect >= 0 && canSpyOn(again.resolved, suspect)) {
    // The plain run before this one has filled the game's caches, and the one after it overwrites what holds the proxy.
    second = yield* rerunWatched(target, [again, yield* runs.prepare()], { suspect });
  }
  const { stack, overwritten, after, before } = second?.isFaithful ? second : first;
  if (stack !== undefined) return { ...traceOf(stack), overwritten };
  const bounds = [after && `after a write to ${after}`, before && `before a write to ${before}`].filter(Boolean);
  if (!isBound) return { reason: UNSEEN };
  return { reason: bounds.length > 0 ? `${BOUND} It changed ${bounds.join(' and ')}.` : BOUND };
}

/** Some plain fields that differ between a feeder's frame and the next. */
function* nearbyWritesOf({ view, resolved }: InputFeeder, next: MovingView): Task<NearbyWrite[]> {
  const pairs = yield* differenceTask(view, next, [[topOf(view.reader), topOf(next.reader)]]);
  const nearbyWrites: NearbyWrite[] = [];
  for (const [old, now] of pairs) {
    if (!now || old?.entry?.via !== 'field' || typeof old.entry.key !== 'string') continue;
    const { handle } = old.parent!.value as Node;
    if (resolved.layoutOf(handle).policy.mode === 'copy') continue;
    const nearbyWrite = {
      owner: resolved.valueOf(handle) as object,
      key: old.entry.key,
      path: pathOf(view.reader, old),
    };
    if (nearbyWrites.push(nearbyWrite) === MAX_NEARBY_FIELDS) break;
  }
  return nearbyWrites;
}
