import { isObject } from '../base/check.js';
import { hasShape, Kind, Node } from '../recording/nodes.js';
import type { Place } from '../recording/place.js';
import type { Driver } from './driver.js';
import type { Playback } from './playback.js';
import type { Quarry } from './quarry.js';
import { asRerun } from './rerun.js';
import { MISSING, type Route, routeOf } from './route.js';
import { plant, type Report, spyOn } from './spy.js';
import { type Catch, type Landmark, type Spied, Trap } from './trap.js';

/** For a change that the snares alone have missed. */
export interface Means {
  /** The handle of an object on the way, to put a proxy in place of. */
  readonly suspect?: number;
  readonly landmarks?: readonly Landmark[];
}

export interface Sighting extends Catch {
  /** False if the re-run took another course, and so would name the wrong line. */
  readonly isFaithful: boolean;
}

/** Runs the frame after the one shown, with a trap on a path. Undefined for a path that is no part of the game's state. */
export function runTrapped(
  driver: Driver,
  playback: Playback,
  quarry: Quarry,
  means: Means = {},
): Sighting | undefined {
  const { view, scene } = playback;
  const { timeline, inputs, clock } = driver.parts;
  return asRerun(driver, undefined, () => {
    playback.enterFrame();
    const routeNow = (): Route | undefined => routeOf(playback, view.resolve(quarry.path)[0]);
    const routeBefore = routeNow();
    // A binding's setter may write through the spy before there is a trap.
    let report: Report = (_, __, write) => write();
    let spied: Spied | undefined;
    if (means.suspect !== undefined) {
      const object = scene.valueOf(means.suspect) as object;
      spied = { object, spy: spyOn(object, (key, entry, write) => report(key, entry, write)) };
      plant(scene, means.suspect, spied.spy);
    }
    playback.decodeUpdate();
    const route = routeNow() ?? routeBefore;
    if (!route) return undefined;
    // The arguments and answers must agree with the state.
    if (spied && playback.hasActor(means.suspect!)) playback.assign(means.suspect!, spied.spy);
    const trap = new Trap(route, quarry, timeline.roots, means.landmarks, spied);
    report = trap.hearSpy.bind(trap);
    let threw = false;
    const value = trap.during(() => ({ threw } = playback.runUpdate(driver, driver.sources)));
    const [place] = view.resolve(quarry.path);
    const isFaithful =
      !inputs.missing &&
      (!threw || view.note('error') !== undefined) &&
      clock.draws === view.note('draws') &&
      isAsRecorded(playback, place, value) &&
      (!quarry.member || trap.members.length === view.reader.length(place.value as Node));
    return { ...trap.caught, isFaithful };
  });
}

function isAsRecorded({ view: { reader } }: Playback, place: Place | undefined, live: unknown): boolean {
  if (!place) return live === MISSING;
  if (!(place.value instanceof Node)) return Object.is(live, place.value);
  const kind = reader.kind(place.value);
  if (!hasShape(kind)) return live !== MISSING && (isObject(live) || typeof live === 'symbol');
  return isObject(live) && (kind !== Kind.Date || Object.is(Number(live), reader.time(place.value)));
}
