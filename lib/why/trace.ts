import type { Task } from '../base/task.js';
import type { BlindSpots } from '../blind-spots/blind-spots.js';
import { canProxy, classOf } from '../capture/classify/class-info.js';
import { proxyOf } from '../capture/observe/proxy.js';
import type { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { MovingView, Source } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { differenceTask } from '../recording/query/diff.js';
import { pathOf, topOf } from '../recording/query/value-ref.js';
import { InputFeeder } from '../replay/input-feeder.js';
import { isArrayKind, isObjectKind, Kind } from '../store/format.js';
import type { Node } from '../store/node-reader.js';
import { withRollback } from './rollback.js';
import { type FoundChange, type WatchTarget, watchTargetOf } from './watch-target.js';
import { type FallbackProbes, runWatched, type TraceResult } from './watched-run.js';
import type { NearbyWrite } from './watchpoint.js';

/** It has either a stack or a reason. */
export interface Trace {
  /** Starts at the game's own line. */
  stack?: string;
  /** Why no line can be named, as a sentence. */
  reason?: string;
}

const GONE = 'That frame has left the history.';
const OTHER_COURSE = 'The tick took another course when it ran again; replay says where.';
const MAYBE_OUTSIDE = 'It was written between two updates, or else the tick took another course when it ran again.';
const NOT_STATE = 'It is a note on the frame, and no part of the state.';
const BOUND = 'No trap can be set on a bound variable.';
const DERIVED = "A binding's getter fills it in, from state that is out of sight.";
const UNSEEN = 'That kind of write is seen only where the update gets the object from tracked state.';
const NO_CALLS =
  "This browser's stack does not show the line. Safari leaves out a function that ends in the call that writes, and Safari before 17.2 and Firefox before 138 give no usable stack.";

const MAX_NEARBY_FIELDS = 64;

/** Finds the line that made a change. Each slice that touches the game puts it back as it was. */
export function* traceTask(
  runner: FrameRunner,
  blindSpots: BlindSpots,
  source: Source,
  change: FoundChange,
): Task<Trace> {
  const { recorder, roots } = runner.timeline;
  const { branch } = recorder;
  const start = change.frame - 1;
  const isThere = (): boolean => recorder.branch === source && branch.ring.chunkAt(start) !== undefined;
  function* prepare(): Task<InputFeeder> {
    const feeder = new InputFeeder(branch);
    if (isThere()) yield* moveTo(feeder.view, start);
    if (isThere()) feeder.startAt(start);
    return feeder;
  }
  /** Runs the tick once for each feeder, and returns what the first run saw. */
  function rerunWatched(target: WatchTarget, ...runs: [InputFeeder, FallbackProbes?][]): Task<TraceResult | undefined> {
    return withRollback(runner, (show) => {
      const results = (isThere() ? runs : []).map(([feeder, probes]) => {
        show(feeder.opening);
        return runWatched(runner, feeder, target, probes);
      });
      return results[0];
    });
  }

  const probe = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const target = watchTargetOf(probe.view, change);
  if (typeof target === 'string') return { reason: target };
  const feeder = yield* prepare();
  if (isThere()) blindSpots.tracing(feeder.view, feeder.opening);
  const first = yield* rerunWatched(target, [feeder]);
  if (!first) return { reason: isThere() ? NOT_STATE : GONE };
  if (!first.isFaithful) return { reason: runner.options.outsideWrites ? OTHER_COURSE : MAYBE_OUTSIDE };
  if (first.stack !== undefined) return traceOf(first.stack);
  if (first.isDerived) return { reason: DERIVED };

  const again = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const isBound = roots.getters.has(first.owner as object);
  const suspect = again.handleOf(first.owner);
  let second: TraceResult | undefined;
  if (isBound) {
    const nearbyWrites = yield* nearbyWritesOf(again, probe.view);
    if (nearbyWrites.length > 0) second = yield* rerunWatched(target, [again, { nearbyWrites }]);
  } else if (first.owner && suspect >= 0 && canSpyOn(again.resolved, suspect)) {
    // The plain run before this one has filled the game's caches, and the one after it overwrites what holds the proxy.
    second = yield* rerunWatched(target, [again, { suspect }], [yield* prepare()]);
  }
  const { stack, after, before } = second?.isFaithful ? second : first;
  if (stack !== undefined) return traceOf(stack);
  const bounds = [after && `after a write to ${after}`, before && `before a write to ${before}`].filter(Boolean);
  if (!isBound) return { reason: UNSEEN };
  return { reason: bounds.length > 0 ? `${BOUND} It changed ${bounds.join(' and ')}.` : BOUND };
}

function traceOf(stack: string): Trace {
  return stack ? { stack } : { reason: NO_CALLS };
}

function canSpyOn(resolved: ResolvedFrame, handle: number): boolean {
  const object = resolved.valueOf(handle) as object;
  const kind = resolved.dictionary.kind(handle);
  const isOrdinary = isObjectKind(kind) || isArrayKind(kind);
  return kind === Kind.View || (isOrdinary && canProxy(Kind.Object, classOf(object)) && !proxyOf(object));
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
