import type { Steps } from '../base/drain.js';
import { canProxy, classOf } from '../capture/class-info.js';
import type { Scene } from '../capture/contents.js';
import { proxyOf } from '../capture/proxy.js';
import { differenceSteps } from '../recording/diff.js';
import type { MovingView, Source } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { Kind, type Node } from '../recording/nodes.js';
import { pathOf, topOf } from '../recording/place.js';
import type { Driver } from './driver.js';
import { leavingNoTrace } from './no-trace.js';
import { Playback } from './playback.js';
import { type Lead, type Quarry, quarryOf } from './quarry.js';
import type { Landmark } from './trap.js';
import { type Means, runTrapped, type Sighting } from './trapped-run.js';

/** It has one of the two. */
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

const MAX_LANDMARKS = 64;

/** Finds the line that made a change. Each step that touches the game puts it back. */
export function* traceSteps(driver: Driver, source: Source, lead: Lead): Steps<Trace> {
  const { recorder, roots } = driver.parts.timeline;
  const { branch } = recorder;
  const start = lead.frame - 1;
  const isThere = (): boolean => recorder.branch === source && branch.ring.chunkAt(start) !== undefined;
  function* prepare(): Steps<Playback> {
    const playback = new Playback(branch);
    if (isThere()) yield* moveTo(playback.view, start);
    if (isThere()) playback.startAt(start);
    return playback;
  }
  /** Runs the tick once for each playback, and returns what the first run saw. */
  function hunt(quarry: Quarry, ...runs: [Playback, Means?][]): Steps<Sighting | undefined> {
    return leavingNoTrace(driver, (show) => {
      const sightings = (isThere() ? runs : []).map(([playback, means]) => {
        show(playback.opening);
        return runTrapped(driver, playback, quarry, means);
      });
      return sightings[0];
    });
  }

  const probe = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const quarry = quarryOf(probe.view, lead);
  if (typeof quarry === 'string') return { reason: quarry };
  const playback = yield* prepare();
  const first = yield* hunt(quarry, [playback]);
  if (!first) return { reason: isThere() ? NOT_STATE : GONE };
  if (!first.isFaithful) return { reason: driver.parts.outsideWrites ? OTHER_COURSE : MAYBE_OUTSIDE };
  if (first.stack) return { stack: first.stack };
  if (first.isDerived) return { reason: DERIVED };

  const again = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const isBound = roots.getters.has(first.owner as object);
  const suspect = again.roleOf(first.owner);
  let second: Sighting | undefined;
  if (isBound) {
    const landmarks = yield* landmarksOf(again, probe.view);
    if (landmarks.length > 0) second = yield* hunt(quarry, [again, { landmarks }]);
  } else if (first.owner && suspect >= 0 && canSpyOn(again.scene, suspect)) {
    // The plain run before this one has filled the game's caches, and the one after it overwrites what holds the proxy.
    second = yield* hunt(quarry, [again, { suspect }], [yield* prepare()]);
  }
  const { stack, after, before } = second?.isFaithful ? second : first;
  if (stack) return { stack };
  const bounds = [after && `after a write to ${after}`, before && `before a write to ${before}`].filter(Boolean);
  if (!isBound) return { reason: UNSEEN };
  return { reason: bounds.length > 0 ? `${BOUND} It changed ${bounds.join(' and ')}.` : BOUND };
}

function canSpyOn(scene: Scene, handle: number): boolean {
  const object = scene.valueOf(handle) as object;
  const kind = scene.dictionary.kind(handle);
  const isOrdinary = kind >= Kind.Object && kind <= Kind.Sparse;
  return kind === Kind.View || (isOrdinary && canProxy(Kind.Object, classOf(object)) && !proxyOf(object));
}

/** Some plain fields that differ between a playback's frame and the next. */
function* landmarksOf({ view, scene }: Playback, next: MovingView): Steps<Landmark[]> {
  const pairs = yield* differenceSteps(view, next, [[topOf(view.reader), topOf(next.reader)]]);
  const landmarks: Landmark[] = [];
  for (const [old, now] of pairs) {
    if (!now || old?.entry?.place !== 'field' || typeof old.entry.key !== 'string') continue;
    const { handle } = old.parent!.value as Node;
    if (scene.layoutOf(handle).policy.mode === 'copy') continue;
    const landmark = { owner: scene.valueOf(handle) as object, key: old.entry.key, path: pathOf(view.reader, old) };
    if (landmarks.push(landmark) === MAX_LANDMARKS) break;
  }
  return landmarks;
}
