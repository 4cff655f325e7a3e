import { AN_INTEGER, checkArgument } from '../base/check.js';
import { parsePath, type Path } from '../base/path.js';
import type { Scene } from '../capture/contents.js';
import { differences, diffPlaces, type Pair } from '../recording/diff.js';
import { type FrameView, MovingView } from '../recording/frame-view.js';
import { missingPath, type Place } from '../recording/place.js';
import { checkRange, pairsAt } from '../recording/recording.js';
import type { Change } from '../recording/types.js';
import { placeOf } from '../recording/walk.js';
import { Handle, Node, type Value } from '../recording/nodes.js';
import type { Branch } from '../timeline/branch.js';
import type { Driver } from './driver.js';
import { Playback } from './playback.js';
import { asRerun, checkCanRerun } from './replay.js';
import { type Link, Trap } from './trap.js';

export interface Write extends Change {
  /** Starts at the game's own line. Absent where none can be had: a write outside the update, or into a typed array. */
  stack?: string;
}

export function why(driver: Driver, text: string, frame?: number): Write | undefined {
  const path = parsePath(text);
  checkCanRerun(driver, 'why');
  const { timeline } = driver.parts;
  const { branch } = timeline.recorder;
  if (frame !== undefined) checkArgument('The frame', frame, AN_INTEGER);
  const { to } = checkRange(branch.ring, { to: frame ?? Math.min(timeline.frame, branch.ring.last) });
  const change = lastChange(branch, path, to);
  if (!change) return undefined;
  const stack = leavingNoTrace(driver, () => stackOf(driver, branch, change));
  return stack === undefined ? change : { ...change, stack };
}

/** Goes back a chunk at a time, since frames decode only forwards. */
function lastChange(branch: Branch, path: Path, to: number): Change | undefined {
  const { ring } = branch;
  const [before, after] = [new MovingView(branch), new MovingView(branch)];
  const pairsIn = (frame: number): Pair[] => pairsAt(before.at(frame - 1), after.at(frame), path);
  for (const chunk of ring.chunks.filter(({ first }) => first <= to).reverse()) {
    let found: number | undefined;
    for (
      let frame = ring.chunkAt(chunk.first - 1) ? chunk.first : Math.max(chunk.first, ring.first) + 1;
      frame <= Math.min(chunk.last, to);
      frame++
    ) {
      if (differences(before, after, pairsIn(frame)).length > 0) found = frame;
    }
    if (found !== undefined) return diffPlaces(before, after, pairsIn(found))[0];
  }
  if (after.at(to).resolve(path).length === 0) throw missingPath(after.reader, path, to);
  return undefined;
}

/** Puts back the live objects, edits and pending writes included, and the clock and generator, once `action` is over. */
function leavingNoTrace<T>({ parts: { timeline, clock } }: Driver, action: () => T): T {
  const present = timeline.recorder.capturePresent();
  const clockState = { ...clock };
  try {
    clock.stop();
    return action();
  } finally {
    timeline.during('a restore', () => timeline.stage.show(present.scene, undefined));
    Object.assign(clock, clockState);
  }
}

function stackOf(driver: Driver, branch: Branch, change: Change): string | undefined {
  const { timeline } = driver.parts;
  const path = parsePath(change.path);
  const failure = timeline.during('a restore', () => timeline.stage.show(branch.sceneAt(change.frame - 1), undefined));
  if (failure) throw failure;
  const playback = new Playback(branch, change.frame - 1);
  const { view } = playback;
  return asRerun(driver, undefined, () => {
    if (!playback.enterFrame()) return undefined;
    const before = routeOf(playback, view.resolve(path)[0]);
    playback.decodeUpdate();
    const [place] = view.resolve(path);
    const route = routeOf(playback, place) ?? before;
    // What a hook wrote afterwards was not the update's doing.
    const final = new MovingView(branch).at(change.frame);
    if (!route || tokenOf(final.resolve(path)[0]?.value) !== tokenOf(place?.value)) return undefined;

    const trap = new Trap(route.start, route.links);
    let caught: ReturnType<Trap['finish']>;
    try {
      playback.runUpdate(driver, driver.sources);
    } finally {
      caught = trap.finish();
    }
    // A re-run that took another course would name the wrong line.
    return place?.value instanceof Node || Object.is(caught.value, place?.value) ? caught.stack : undefined;
  });
}

function tokenOf(value: Value): string {
  return value instanceof Node ? `#${value.id}` : `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
}

/** The way to a place through live objects: from the node where its path starts, or else from the roots. */
function routeOf(playback: Playback, place: Place | undefined): { start: unknown; links: Link[] } | undefined {
  if (!place) return undefined;
  const { view, scene }: { view: FrameView; scene: Scene } = playback;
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
