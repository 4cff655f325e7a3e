export type Point = readonly [x: number, y: number, z?: number];

interface Drawn {
  /** A CSS colour. Default: the layer's. */
  color?: string;
  label?: string;
  /** What a click selects in the tree. A shape that has one has a trail too. */
  path?: string;
}

/** Something in the world view, in the game's own units. `at` is its centre, and `angle` its turn in radians. */
export type Shape = Drawn &
  (
    | { type: 'point'; at: Point }
    | { type: 'sphere'; at: Point; radius: number }
    | { type: 'box'; at: Point; size: Point; angle?: number }
    | { type: 'line'; points: readonly Point[] }
  );

/** Shapes that never change, or a function that gives those of one frame. `get` returns a copy from that frame. */
export type Layer = readonly Shape[] | ((get: <Value = unknown>(path: string) => Value) => Iterable<Shape>);

/** `y-down` is a canvas. With `z-up` the ground is x and y, and with `y-up` it is x and z. */
export type Axes = 'y-down' | 'z-up' | 'y-up';

export interface WorldOptions {
  /** Default: `y-up` if things have a z, and otherwise `y-down`. */
  axes?: Axes;
  /** Unless one of them is a function, whatever has a position is drawn as well. */
  layers?: Readonly<Record<string, Layer>>;
}

/** `key` names the same thing in every frame, wherever its list has moved it. */
export type Body = Shape & { key?: string };

export interface Bodies {
  name: string;
  bodies: Body[];
  /** Why some or all are missing. */
  problem?: string;
}

export interface Trail {
  frames: number[];
  /** x, y and z for each of `frames`. */
  points: number[];
}
