import { isObject } from '../base/check.js';
import type { FrameRunner } from '../loop/frame-runner.js';
import type { ValueRef } from '../recording/query/value-ref.js';
import type { InputFeeder } from '../replay/input-feeder.js';
import { hasShape, Kind } from '../store/format.js';
import { Node } from '../store/node-reader.js';
import { MISSING, type Route, routeOf } from './route.js';
import { plant, type Report, spyOn } from './spy.js';
import { runUpdate } from './tick-runs.js';
import type { WatchTarget } from './watch-target.js';
import { type Hit, type NearbyWrite, type Spied, Watchpoint } from './watchpoint.js';

/** For a change that the write hooks alone have missed. */
export interface FallbackProbes {
  /** The handle of an object on the way, to put a proxy in place of. */
  readonly suspect?: number;
  readonly nearbyWrites?: readonly NearbyWrite[];
}

export interface TraceResult extends Hit {
  /** False if the re-run took another course, and so would name the wrong line. */
  readonly isFaithful: boolean;
}

/** Runs the frame after the one shown, with a watchpoint on a path. Undefined for a path that is no part of the game's state. */
export function runWatched(
  runner: FrameRunner,
  feeder: InputFeeder,
  target: WatchTarget,
  probes: FallbackProbes = {},
): TraceResult | undefined {
  const { view, resolved } = feeder;
  const { timeline } = runner;
  return runner.asRerun(undefined, () => {
    feeder.enterFrame();
    const routeNow = (): Route | undefined => routeOf(feeder, view.resolve(target.path)[0]);
    const routeBefore = routeNow();
    // A binding's setter may write through the spy before there is a watchpoint.
    let report: Report = (_, __, write) => write();
    let spied: Spied | undefined;
    if (probes.suspect !== undefined) {
      const object = resolved.valueOf(probes.suspect) as object;
      spied = { object, spy: spyOn(object, (key, entry, write) => report(key, entry, write)) };
      plant(resolved, probes.suspect, spied.spy);
    }
    feeder.decodeUpdate();
    const route = routeNow() ?? routeBefore;
    if (!route) return undefined;
    // The arguments and answers must agree with the state.
    if (spied && feeder.hasLiveObject(probes.suspect!)) feeder.assign(probes.suspect!, spied.spy);
    const watchpoint = new Watchpoint(route, target, timeline.roots, probes.nearbyWrites, spied);
    report = watchpoint.hearSpy.bind(watchpoint);
    let value: unknown;
    const keptCourse = runUpdate(runner, feeder, (update) => (value = watchpoint.during(update)));
    const [ref] = view.resolve(target.path);
    const isFaithful =
      keptCourse &&
      isAsRecorded(feeder, ref, value) &&
      (!target.member || watchpoint.members.length === view.reader.length(ref.value as Node));
    return { ...watchpoint.hit, isFaithful };
  });
}

function isAsRecorded({ view: { reader } }: InputFeeder, ref: ValueRef | undefined, live: unknown): boolean {
  if (!ref) return live === MISSING;
  if (!(ref.value instanceof Node)) return Object.is(live, ref.value);
  const kind = reader.kind(ref.value);
  if (!hasShape(kind)) return live !== MISSING && (isObject(live) || typeof live === 'symbol');
  return isObject(live) && (kind !== Kind.Date || Object.is(Number(live), reader.time(ref.value)));
}
