import { isObject } from '../base/check.js';
import type { Path } from '../base/path.js';
import { Handle, hasShape, Kind, Node } from '../recording/nodes.js';
import type { Place } from '../recording/place.js';
import { placeOf } from '../recording/walk.js';
import type { Driver } from './driver.js';
import type { Playback } from './playback.js';
import { asRerun } from './rerun.js';
import { plant, spyOn } from './spy.js';
import { type Catch, type Landmark, type Link, MISSING, type Route, type Spied, Trap } from './trap.js';

export interface Hunt {
  readonly path: Path;
  /** See `Route`. */
  readonly isInside: boolean;
  /** The handle of an object on the way, to put a proxy in place of. */
  readonly suspect?: number;
  readonly landmarks?: readonly Landmark[];
}

export interface Sighting extends Catch {
  /** False if the re-run took another course, and so would name the wrong line. */
  readonly isFaithful: boolean;
}

/** Runs the frame after the one shown, with a trap on a path. Undefined for a path that is no part of the game's state. */
export function runTrapped(driver: Driver, playback: Playback, hunt: Hunt): Sighting | undefined {
  const { view, scene } = playback;
  const { timeline, inputs, clock } = driver.parts;
  return asRerun(driver, undefined, () => {
    playback.enterFrame();
    const routeNow = (): Omit<Route, 'isInside'> | undefined => routeOf(playback, view.resolve(hunt.path)[0]);
    const routeBefore = routeNow();
    let trap: Trap | undefined;
    let spied: Spied | undefined;
    if (hunt.suspect !== undefined) {
      const object = scene.valueOf(hunt.suspect) as object;
      spied = { object, spy: spyOn(object, (key, entry, write) => (trap ? trap.hearSpy(key, entry, write) : write())) };
      plant(scene, hunt.suspect, spied.spy);
    }
    playback.decodeUpdate();
    const route = routeNow() ?? routeBefore;
    if (!route) return undefined;
    // The arguments and answers must agree with the state.
    if (spied && playback.hasActor(hunt.suspect!)) playback.assign(hunt.suspect!, spied.spy);
    trap = new Trap({ ...route, isInside: hunt.isInside }, timeline.roots.getters, hunt.landmarks, spied);
    let threw = false;
    const value = trap.during(() => ({ threw } = playback.runUpdate(driver, driver.sources)));
    const isFaithful =
      !inputs.missing &&
      (!threw || view.note('error') !== undefined) &&
      clock.draws === view.note('draws') &&
      isAsRecorded(playback, view.resolve(hunt.path)[0], value);
    return { ...trap.caught, isFaithful };
  });
}

function isAsRecorded({ view: { reader } }: Playback, place: Place | undefined, live: unknown): boolean {
  if (!place) return live === MISSING;
  if (!(place.value instanceof Node)) return Object.is(live, place.value);
  const kind = reader.kind(place.value);
  if (!hasShape(kind)) return live !== MISSING && (isObject(live) || typeof live === 'symbol' || !live);
  return isObject(live) && (kind !== Kind.Date || Object.is(Number(live), reader.time(place.value)));
}

/** The way to a place through live objects: from the node where its path starts, or else from the roots. */
function routeOf(playback: Playback, place: Place | undefined): Omit<Route, 'isInside'> | undefined {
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
    const { handle } = start.value;
    // The game never sees the rewind's own copy.
    if (playback.hasActor(handle) && scene.layoutOf(handle).policy.mode !== 'copy')
      return { start: scene.valueOf(handle), links };
    start = placeOf(view.reader, start.value);
    if (!start.parent) return undefined;
  }
}
