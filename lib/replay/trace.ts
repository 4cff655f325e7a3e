import type { Steps } from '../base/drain.js';
import { parsePath, type Path } from '../base/path.js';
import { canProxy, classOf } from '../capture/class-info.js';
import type { Scene } from '../capture/contents.js';
import { proxyOf } from '../capture/proxy.js';
import { differenceSteps } from '../recording/diff.js';
import { MovingView, type Source } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { Kind, Node, Op, type Value } from '../recording/nodes.js';
import { childrenOf, pathOf, topOf } from '../recording/place.js';
import type { Driver } from './driver.js';
import { leavingNoTrace } from './no-trace.js';
import { Playback } from './playback.js';
import type { Landmark } from './trap.js';
import { type Hunt, runTrapped, type Sighting } from './trapped-run.js';

/** It has one of the two. */
export interface Trace {
  /** Starts at the game's own line. */
  stack?: string;
  /** Why no line can be named, as a sentence. */
  reason?: string;
}

const OUTSIDE = 'It was written outside the update.';
const BY_HOOK = 'An afterUpdate hook wrote it.';
const NO_UPDATE = 'That frame has no update to run again.';
const GONE = 'That frame has left the history.';
const OTHER_COURSE = 'The tick took another course when it ran again; replay says where.';
const NOT_STATE = 'It is a note on the frame, and no part of the state.';
const BOUND = 'No trap can be set on a bound variable.';
const UNSEEN = 'That kind of write is seen only where the update gets the object from tracked state.';

const MAX_LANDMARKS = 64;

/** Finds the line that made a change. Each step that touches the game puts it back. */
export function* traceSteps(driver: Driver, source: Source, change: { path: string; frame: number }): Steps<Trace> {
  const { recorder, roots } = driver.parts.timeline;
  const { branch } = recorder;
  const path = parsePath(change.path);
  const start = change.frame - 1;
  const isThere = (): boolean => recorder.branch === source && branch.ring.chunkAt(start) !== undefined;
  function* prepare(): Steps<Playback> {
    const playback = new Playback(branch);
    if (isThere()) yield* moveTo(playback.view, start);
    if (isThere()) playback.startAt(start);
    return playback;
  }
  /** Runs the tick once for each playback, and returns what the first run saw. */
  function hunt(...runs: [Playback, Partial<Hunt>?][]): Steps<Sighting | undefined> {
    return leavingNoTrace(driver, (show) => {
      const sightings = (isThere() ? runs : []).map(([playback, means]) => {
        show(playback.scene);
        return runTrapped(driver, playback, { path, isInside, ...means });
      });
      return sightings[0];
    });
  }

  const probe = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const { reason, isInside = false } = follow(probe.view, path);
  if (reason) return { reason };
  const playback = yield* prepare();
  const first = yield* hunt([playback]);
  if (!first) return { reason: isThere() ? NOT_STATE : GONE };
  if (!first.isFaithful) return { reason: OTHER_COURSE };
  if (first.stack) return { stack: first.stack };

  const again = yield* prepare();
  if (!isThere()) return { reason: GONE };
  const isBound = roots.getters.has(first.owner as object);
  const suspect = again.roleOf(first.owner);
  let second: Sighting | undefined;
  if (isBound) {
    const landmarks = yield* landmarksOf(again, probe.view);
    if (landmarks.length > 0) second = yield* hunt([again, { landmarks }]);
  } else if (first.owner && suspect >= 0 && canSpyOn(again.scene, suspect)) {
    // The plain run before this one has filled the game's caches, and the one after it overwrites what holds the proxy.
    second = yield* hunt([again, { suspect }], [yield* prepare()]);
  }
  const { stack, after, before } = second?.isFaithful ? second : first;
  if (stack) return { stack };
  const bounds = [after && `after a write to ${after}`, before && `before a write to ${before}`].filter(Boolean);
  if (!isBound) return { reason: UNSEEN };
  return { reason: bounds.length > 0 ? `${BOUND} It changed ${bounds.join(' and ')}.` : BOUND };
}

/** Follows the value through the parts of the next frame. It gives a reason if the last writer was not the update. */
function follow(view: MovingView, path: Path): { reason?: string; isInside?: boolean } {
  const { reader, cursor } = view;
  function read(): [identity: string, contents: string] {
    const [place] = view.resolve(path);
    const { value } = place ?? {};
    if (!(value instanceof Node) || reader.kind(value) > Kind.Date) return [place ? tokenOf(value) : '', ''];
    const entries = childrenOf(reader, place).map(({ entry }) => [tokenOf(entry!.key), tokenOf(entry!.value)]);
    return [tokenOf(value), JSON.stringify([entries, reader.kind(value) === Kind.Date && reader.time(value)])];
  }
  const readings = [read()];
  if (cursor.advance() !== Op.UpdateStart) return { reason: NO_UPDATE };
  readings.push(read());
  const hasHooks = cursor.advance() === Op.UpdateEnd;
  readings.push(read());
  if (hasHooks) cursor.advance();
  readings.push(read());
  const isInside = readings[0][0] === readings[3][0];
  const [first, atStart, atEnd, last] = readings.map((reading) => (isInside ? reading.join() : reading[0]));
  if (last !== atEnd) return { reason: BY_HOOK };
  return atStart === atEnd && first !== atStart ? { reason: OUTSIDE } : { isInside };
}

function tokenOf(value: Value): string {
  return value instanceof Node ? `#${value.id}` : `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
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
