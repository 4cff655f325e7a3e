import type { Steps } from '../base/drain.js';
import { parsePath, type Path } from '../base/path.js';
import { MovingView, type Source } from '../recording/frame-view.js';
import { moveTo } from '../recording/move-to.js';
import { Handle, Node, Op, type Value } from '../recording/nodes.js';
import type { Place } from '../recording/place.js';
import { placeOf } from '../recording/walk.js';
import type { Driver } from './driver.js';
import { leavingNoTrace } from './no-trace.js';
import { Playback } from './playback.js';
import { asRerun } from './rerun.js';
import { type Link, Trap } from './trap.js';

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
const UNSEEN = 'No trap can see that write.';

/** Finds the line that made a change. One step alone touches the game, and it puts all back. */
export function* traceSteps(driver: Driver, source: Source, change: { path: string; frame: number }): Steps<Trace> {
  const path = parsePath(change.path);
  const start = change.frame - 1;
  const { recorder } = driver.parts.timeline;
  const { branch } = recorder;
  const isThere = (): boolean => recorder.branch === source && branch.ring.chunkAt(start) !== undefined;
  const playback = new Playback(branch);
  const probe = new MovingView(branch);
  if (isThere()) yield* moveTo(probe, start);
  const reason = isThere() ? whoElseWrote(probe, path) : GONE;
  if (reason) return { reason };
  yield* moveTo(playback.view, start);
  if (isThere()) playback.startAt(start);
  return yield* leavingNoTrace(driver, (show) => {
    if (!isThere()) return { reason: GONE };
    show(playback.scene);
    return asRerun(driver, undefined, () => runTrapped(driver, playback, path));
  });
}

/** Follows the value through the parts of the next frame. Undefined if its last writer may be the update. */
function whoElseWrote(view: MovingView, path: Path): string | undefined {
  const read = (): string => tokenOf(view.resolve(path)[0]?.value);
  const first = read();
  if (view.cursor.advance() !== Op.UpdateStart) return NO_UPDATE;
  const atStart = read();
  const hasHooks = view.cursor.advance() === Op.UpdateEnd;
  const atEnd = read();
  if (hasHooks) view.cursor.advance();
  if (read() !== atEnd) return BY_HOOK;
  return atStart === atEnd && first !== atStart ? OUTSIDE : undefined;
}

function runTrapped(driver: Driver, playback: Playback, path: Path): Trace {
  const { view } = playback;
  playback.enterFrame();
  const before = routeOf(playback, view.resolve(path)[0]);
  playback.decodeUpdate();
  const [place] = view.resolve(path);
  const route = routeOf(playback, place) ?? before;
  if (!route) return { reason: UNSEEN };
  const trap = new Trap(route.start, route.links);
  let caught: ReturnType<Trap['finish']>;
  try {
    playback.runUpdate(driver, driver.sources);
  } finally {
    caught = trap.finish();
  }
  // A re-run that took another course would name the wrong line.
  if (!(place?.value instanceof Node || Object.is(caught.value, place?.value))) return { reason: OTHER_COURSE };
  return caught.stack === undefined ? { reason: UNSEEN } : { stack: caught.stack };
}

function tokenOf(value: Value): string {
  return value instanceof Node ? `#${value.id}` : `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
}

/** The way to a place through live objects: from the node where its path starts, or else from the roots. */
function routeOf(playback: Playback, place: Place | undefined): { start: unknown; links: Link[] } | undefined {
  if (!place) return undefined;
  const { view, scene } = playback;
  const links: Link[] = [];
  let start = place;
  for (;;) {
    for (; start.parent; start = start.parent) {
      const { place: kind, key } = start.entry!;
      links.unshift({ place: kind, key: key instanceof Node ? scene.valueOf(key.handle) : key });
    }
    if (!(start.value instanceof Node) || start.value.handle === Handle.Notes) return undefined;
    if (playback.hasActor(start.value.handle)) return { start: scene.valueOf(start.value.handle), links };
    start = placeOf(view.reader, start.value);
    if (!start.parent) return undefined;
  }
}
