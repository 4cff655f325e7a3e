import { parsePath } from '../../base/path.js';
import { runSliced, SLICE_MS } from '../../base/scheduler.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { missingPath } from '../../recording/query/value-ref.js';
import { valueAt } from '../../recording/recording.js';
import type { WorldInspector } from '../inspector.js';
import type { Pace } from '../local.js';
import { nearestFrame } from '../playhead.js';
import { Views } from '../queries/views.js';
import { findBodies, foundPoint } from './positions.js';
import { layerOf, rounded } from './shapes.js';
import type { Bodies, Layer, Point, Trail, WorldOptions } from './types.js';

const TRAIL_SECONDS = { before: 8, after: 2 };
const TRAIL_POINTS_A_SECOND = 15;

export interface WorldSubject {
  source(): Source;
  /** The live objects, if they stand at this frame and differ from what it recorded. */
  present?(frame: number): Task<FrameView | undefined>;
}

type Moving = Extract<Layer, (get: never) => unknown>;

/** Reads the world view's shapes from a history, so that the past is drawn like the present. */
export function inspectWorld(
  subject: WorldSubject,
  options: WorldOptions = {},
  { sliceMs = SLICE_MS, nextTurn }: Pace = {},
): WorldInspector {
  const layers = Object.entries(options.layers ?? {});
  const moving = new Map(layers.filter((entry): entry is [string, Moving] => typeof entry[1] === 'function'));
  const views = new Views();
  /** The points of the last trail, by frame: the next one has nearly all the same. */
  let known: { name: string; source: Source; points: Map<number, Point | undefined> } | undefined;

  function described(name: string, view: FrameView): Bodies {
    const get = <Value>(text: string): Value => {
      const path = parsePath(text);
      const value = valueAt(view, path);
      if (value === undefined && view.resolve(path).length === 0) throw missingPath(view.reader, path, view.frame);
      return value as Value;
    };
    return layerOf(name, () => moving.get(name)!(get));
  }

  function* layersIn(view: FrameView): Task<Bodies[]> {
    const all: Bodies[] = [];
    for (const name of moving.keys()) yield void all.push(described(name, view));
    for (const { name, bodies, problem } of moving.size > 0 ? [] : yield* findBodies(view)) {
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
    return { frame, layers: yield* present ? layersIn(present) : views.using(source, frame, layersIn) };
  }

  function pointOf(view: FrameView, layer: string, key: string): Point | undefined {
    if (!moving.has(layer)) return foundPoint(view, key);
    const body = described(layer, view).bodies.find(({ path }) => path === key);
    return body?.type === 'line' ? body.points[0] : body?.at;
  }

  function* trail(layer: string, key: string, around: number): Task<Trail> {
    const source = subject.source();
    const { ring, tickRate } = source;
    const name = JSON.stringify([layer, key]);
    const old = known?.name === name && known.source === source ? known.points : undefined;
    const points = new Map<number, Point | undefined>();
    const stride = Math.ceil(tickRate / TRAIL_POINTS_A_SECOND);
    const middle = nearestFrame(source, around);
    const first = Math.ceil(Math.max(ring.first, middle - TRAIL_SECONDS.before * tickRate) / stride) * stride;
    const last = Math.min(ring.last, middle + TRAIL_SECONDS.after * tickRate);
    for (let frame = first; frame <= last; frame += stride) {
      if (old?.has(frame)) points.set(frame, old.get(frame));
      else if (ring.chunkAt(frame)) {
        yield* views.using(source, frame, function* (view): Task<void> {
          yield void points.set(frame, pointOf(view, layer, key));
        });
      }
    }
    known = { name, source, points };
    const result: Trail = { frames: [], points: [] };
    for (const [frame, point] of points) {
      const [x, y, z = 0] = (point && rounded(point)) ?? [];
      if (x === undefined) continue;
      result.frames.push(frame);
      result.points.push(x, y!, z);
    }
    return result;
  }

  const run = <T>(task: Task<T>, signal?: AbortSignal): Promise<T> =>
    runSliced(task, sliceMs, () => signal?.aborted === true, nextTurn);
  return {
    scenery: async () => ({
      axes: options.axes,
      layers: layers.flatMap(([name, layer]) => (typeof layer === 'function' ? [] : [layerOf(name, () => layer)])),
    }),
    bodies: ({ frame }, signal) => run(bodies(frame), signal),
    trail: ({ layer, key, frame }, signal) => run(trail(layer, key, frame), signal),
  };
}
