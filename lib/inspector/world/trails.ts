import type { Point } from '../../base/shapes.js';
import type { Task } from '../../base/task.js';
import type { FrameView, Source } from '../../recording/frame-view.js';
import { entityIn } from '../entity-id.js';
import { nearestFrame } from '../playhead.js';
import type { Views } from '../queries/views.js';
import { rounded } from './shapes.js';
import type { Trail } from './types.js';

const SECONDS = { before: 8, after: 2 };

export interface Traced {
  /** An anchor, or a plain path where there is no entity to follow. */
  key: string;
  /** Tells two ways of finding one key apart. */
  layer?: string;
  pointIn(view: FrameView): Point | undefined;
}

/** Reads where one thing was in the seconds around a frame. */
export class Trails {
  /** The points of the last trail, by frame: the next one has nearly all the same. */
  private known: { name: string; source: Source; points: Map<number, Point | undefined> } | undefined;

  constructor(private readonly views: Views) {}

  *around(source: Source, asked: number, { key, layer, pointIn }: Traced): Task<Trail> {
    const { ring, tickRate } = source;
    const name = JSON.stringify([layer, key]);
    const old = this.known?.name === name && this.known.source === source ? this.known.points : undefined;
    const points = new Map<number, Point | undefined>();
    const middle = nearestFrame(source, asked);
    const [first, last] = [middle - Math.ceil(SECONDS.before * tickRate), middle + SECONDS.after * tickRate];
    for (let frame = Math.max(ring.first, first); frame <= Math.min(ring.last, last); frame++) {
      if (old?.has(frame)) points.set(frame, old.get(frame));
      else if (ring.hasState(frame)) {
        yield* this.views.using(source, frame, function* (view): Task<void> {
          yield void points.set(frame, pointIn(view));
        });
      }
    }
    this.known = { name, source, points };

    // With no id to go by, whatever has the path after a gap is another thing.
    const gaps = entityIn(key) ? [] : [...points].flatMap(([frame, point]) => (point ? [] : [frame]));
    const from = Math.max(first, ...gaps.filter((frame) => frame <= middle));
    const to = Math.min(last, ...gaps.filter((frame) => frame >= middle));
    const trail: Trail = { frames: [], points: [] };
    for (const [frame, point] of points) {
      const drawable = point && frame >= from && frame <= to && rounded(point);
      if (!drawable) continue;
      trail.frames.push(frame);
      trail.points.push(drawable[0], drawable[1], drawable[2] ?? 0);
    }
    return trail;
  }
}
