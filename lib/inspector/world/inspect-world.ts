import { runSliced, SLICE_MS } from '../../base/scheduler.js';
import type { Point } from '../../base/shapes.js';
import { eachSlice, type Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import type { History } from '../../recording/recording.js';
import type { WorldInspector } from '../inspector.js';
import type { Pace } from '../local.js';
import { nearestFrame } from '../playhead.js';
import { Views } from '../queries/views.js';
import { keysIn } from './keys.js';
import { debugLayers, describedWorld } from './layers.js';
import { findBodies, locateBody } from './positions.js';
import { layerOf, originOf } from './shapes.js';
import { storedLooks } from './stored.js';
import { Trails } from './trails.js';
import type { Bodies, GameWorld, WorldOptions } from './types.js';

export interface WorldSubject {
  source(): Source;
  /** The live objects, if they stand at this frame and differ from what it recorded. */
  present?(frame: number): Task<FrameView | undefined>;
}

/** The world of a file: as its server drew it, or else whatever has a position. */
export function inspectWorldOf(file: History): WorldInspector {
  return inspectWorld({ source: () => file.source }, storedLooks(file.source)?.world);
}

/** Reads the world view's shapes from a history, so that the past is drawn like the present. */
export function inspectWorld(
  subject: WorldSubject,
  given: WorldOptions | GameWorld = {},
  { sliceMs = SLICE_MS, nextTurn, around }: Pace = {},
): WorldInspector {
  const world = 'layerIn' in given ? given : describedWorld(given);
  const views = new Views();
  const trails = new Trails(views);

  function* layersIn(view: FrameView): Task<Bodies[]> {
    const all: Bodies[] = [];
    const keyOf = keysIn(view);
    for (const name of world.moving) {
      const layer = world.layerIn(view, name);
      for (const body of layer.bodies) if (body.path !== undefined) yield void (body.key = keyOf(body.path));
      yield void all.push(layer);
    }
    for (const { name, bodies, problem } of world.moving.length > 0 ? [] : yield* findBodies(view)) {
      const layer = layerOf(name, () => bodies);
      yield void all.push({ ...layer, problem: problem ?? layer.problem });
    }
    return all;
  }

  function* bodies(asked: number): Task<{ frame: number; layers: Bodies[] }> {
    const source = subject.source();
    views.keepOnly(source);
    if (source.ring.last < 0) return { frame: -1, layers: [] };
    const frame = nearestFrame(source, asked);
    const present = subject.present && (yield* subject.present(frame));
    const layers = yield* views.using(source, frame, function* (view): Task<Bodies[]> {
      return [...(yield* layersIn(present ?? view)), ...debugLayers(view)];
    });
    return { frame, layers };
  }

  function pointIn(view: FrameView, layer: string, key: string): Point | undefined {
    if (!world.moving.includes(layer)) return locateBody(view, key)?.at;
    const keyOf = keysIn(view);
    const body = world.layerIn(view, layer).bodies.find(({ path }) => path === key || (path && keyOf(path) === key));
    return body && originOf(body);
  }

  const run = <T>(task: Task<T>, signal?: AbortSignal): Promise<T> =>
    runSliced(around ? eachSlice(task, around) : task, sliceMs, () => signal?.aborted === true, nextTurn);
  return {
    scenery: async () => ({ axes: world.axes, layers: world.scenery() }),
    bodies: ({ frame }, signal) => run(bodies(frame), signal),
    trail: ({ layer, key, frame }, signal) =>
      run(trails.around(subject.source(), frame, { key, layer, pointIn: (view) => pointIn(view, layer, key) }), signal),
  };
}
