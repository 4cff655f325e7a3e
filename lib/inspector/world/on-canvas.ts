// What the panel draws over the game's own canvas, and what a click there hits. It needs the game in the same page.
import { isObject } from '../../base/check.js';
import { runSliced, SLICE_MS } from '../../base/scheduler.js';
import type { Point } from '../../base/shapes.js';
import type { Task } from '../../base/task.js';
import type { FrameView } from '../../recording/frame-view.js';
import { moveToNotes } from '../../recording/move-to.js';
import { walk } from '../../recording/query/walk.js';
import type { Rewind } from '../../rewind/api.js';
import { type Internals, internalsOf } from '../../rewind/internals.js';
import type { ScreenMapping } from '../../rewind/projections.js';
import { Kind } from '../../store/format.js';
import { Node, type Value } from '../../store/node-reader.js';
import { Game } from '../live/game.js';
import { nearestFrame } from '../playhead.js';
import { Views } from '../queries/views.js';
import { debugLayers } from './layers.js';
import { findBodies, locateBody } from './positions.js';
import { layerOf } from './shapes.js';
import { Trails } from './trails.js';
import type { Bodies, Body, Trail } from './types.js';

export interface Traced extends Trail {
  frame: number;
  /** Where it is in that frame, if it is alive. */
  at: Point | undefined;
  /** The game's object that has the position. */
  object: object | undefined;
}

/** Something that a click can select. One with no `body` is measured by the projection's `cornersOf`. */
export interface Clickable {
  path: string;
  body?: Body;
  object?: object;
}

export class CanvasInspector {
  private readonly views = new Views();
  private readonly trails = new Trails(this.views);
  private readonly game: Game;
  private readonly internals: Internals;

  /** The rewind must be enabled. */
  constructor(rewind: Rewind) {
    this.internals = internalsOf(rewind, 'mountPanel')!;
    this.game = Game.of(rewind, this.internals);
  }

  get mapping(): ScreenMapping | undefined {
    return this.internals.projections.current;
  }

  shapes(signal: AbortSignal): Promise<Bodies[]> {
    const { internals, views } = this;
    const source = internals.shownSource();
    views.keepOnly(source);
    const read = function* (view: FrameView): Task<Bodies[]> {
      yield;
      return debugLayers(view);
    };
    return run(views.using(source, nearestFrame(source, internals.status().frame), read, moveToNotes), signal);
  }

  trail(anchor: string, signal: AbortSignal): Promise<Traced> {
    const { internals, trails } = this;
    const pointIn = (view: FrameView): Point | undefined => locateBody(view, anchor)?.at;
    const read = function* (view: FrameView): Task<Traced> {
      const { frame } = view;
      const { at, ref } = locateBody(view, anchor) ?? {};
      const object = liveObject(view, ref?.value);
      return { frame, at, object, ...(yield* trails.around(internals.shownSource(), frame, { key: anchor, pointIn })) };
    };
    return run(this.inShown(read), signal);
  }

  clickables(): Promise<Clickable[]> {
    return run(this.inShown(this.mapping?.cornersOf ? objectsIn : bodiesIn));
  }

  /** Drops every decoded frame. */
  release(): void {
    this.views.keepOnly();
  }

  private *inShown<T>(work: (view: FrameView) => Task<T>): Task<T> {
    const source = this.internals.shownSource();
    const frame = nearestFrame(source, this.game.frameWithState);
    this.views.keepOnly(source);
    const present = yield* this.game.present(frame);
    return yield* present ? work(present) : this.views.using(source, frame, work);
  }
}

function run<T>(task: Task<T>, signal?: AbortSignal): Promise<T> {
  return runSliced(task, SLICE_MS, () => signal?.aborted === true);
}

function liveObject({ source, reader, frame }: FrameView, value: Value): object | undefined {
  const live = value instanceof Node ? source.liveValue?.(reader.dictionary, value.handle, frame) : undefined;
  return isObject(live) ? live : undefined;
}

function* bodiesIn(view: FrameView): Task<Clickable[]> {
  const found: Clickable[] = [];
  yield* findBodies(view, (body, value) => {
    const [drawable] = layerOf('', () => [body]).bodies;
    if (drawable) found.push({ path: body.path!, body: drawable, object: liveObject(view, value) });
  });
  return found;
}

function* objectsIn(view: FrameView): Task<Clickable[]> {
  const { reader } = view;
  const found: Clickable[] = [];
  for (const { value } of walk(reader)) {
    const object = reader.kind(value) === Kind.Object ? liveObject(view, value) : undefined;
    yield void (object && found.push({ path: `#${value.id}`, object }));
  }
  return found;
}
