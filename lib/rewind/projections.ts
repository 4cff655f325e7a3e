import { A_FUNCTION, checkArgument, checkOptions, isObject, type Rule } from '../base/check.js';
import type { Vector } from '../base/shapes.js';

interface CanvasSize {
  readonly width: number;
  readonly height: number;
}

/**
 * Gives the pixel of the canvas that shows a point of the world, or undefined for a point behind the camera.
 * If the point is the position of one of the game's objects, that is `object`.
 */
export type Projection = (point: Required<Vector>, canvas: CanvasSize, object?: object) => Vector | undefined;

export interface ProjectionOptions {
  /** The game's canvas, or a function that finds it. Default: the largest in the page. */
  canvas?: CanvasSize | (() => CanvasSize | null | undefined);
  /**
   * The corners of what an object covers on the canvas, in pixels, or undefined if it is not drawn. A click selects the
   * smallest that it hits. Default: whatever has a position can be clicked.
   */
  cornersOf?: (object: object, canvas: CanvasSize) => readonly (Vector | undefined)[] | undefined;
}

export type ScreenMapping = ProjectionOptions & { readonly toScreen: Projection };

const RULES: Record<keyof ProjectionOptions, Rule> = {
  canvas: [
    (value) => typeof value === 'function' || (isObject(value) && 'getContext' in value),
    'a canvas, or a function that returns one',
  ],
  cornersOf: A_FUNCTION,
};

/** The projections that the game and its adapters have given. The newest is in use, and with none, that of an engine that was found. */
export class Projections {
  found: { readonly mapping: ScreenMapping | undefined } | undefined;
  private all: ScreenMapping[] = [];

  get current(): ScreenMapping | undefined {
    return this.all.at(-1) ?? this.found?.mapping;
  }

  add(toScreen: Projection, options?: ProjectionOptions): () => void {
    checkArgument('The projection', toScreen, A_FUNCTION);
    checkOptions('setProjection', options, RULES);
    const mapping = { ...options, toScreen };
    this.all.push(mapping);
    return () => void (this.all = this.all.filter((other) => other !== mapping));
  }
}
