import type { Shape } from '../../base/shapes.js';
import type { FrameView } from '../../recording/frame-view.js';

/** Shapes that never change, or a function that gives those of one frame. `get` returns a copy from that frame. */
export type Layer = readonly Shape[] | ((get: <Value = unknown>(path: string) => Value) => Iterable<Shape>);

/** `y-down` is a canvas. With `z-up` the ground is x and y, and with `y-up` it is x and z. */
export type Axes = 'y-down' | 'z-up' | 'y-up';
export const AXES: readonly Axes[] = ['y-down', 'z-up', 'y-up'];

export interface WorldOptions {
  /** Default: `y-up` if things have a z, and otherwise `y-down`. */
  axes?: Axes;
  /** Unless one of them is a function, whatever has a position is drawn as well. */
  layers?: Readonly<Record<string, Layer>>;
}

/** What a game says its world looks like: through a server's options, or through a file that the server saved. */
export interface GameWorld {
  readonly axes: Axes | undefined;
  scenery(): Bodies[];
  /** The names of the layers that change. */
  readonly moving: readonly string[];
  layerIn(view: FrameView, name: string): Bodies;
}

/** `key` is an anchor, which names the same entity in every frame. */
export type Body = Shape & { key?: string };

export interface Bodies {
  name: string;
  bodies: Body[];
  /** They come from `rewind.draw`, and are drawn as outlines over the rest. */
  isDebug?: boolean;
  /** Why some or all are missing. */
  problem?: string;
}

export interface Trail {
  frames: number[];
  /** x, y and z for each of `frames`. */
  points: number[];
}
