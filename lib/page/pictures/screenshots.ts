import { createContext, penOf } from './canvases.js';
import { type PenState, stateOf } from './pen.js';
import { cut, isBlank, join, type Tile, type Tiled } from './tiles.js';

/** A larger canvas is stored scaled down, since the cost of reading one grows with its pixels. */
export const MAX_STORED_PIXELS = 1280 * 800;

/** What one canvas showed. */
export interface Screenshot {
  readonly canvas: HTMLCanvasElement;
  /** The last frame that had drawn on it. */
  readonly drawnAt: number;
  readonly width: number;
  readonly height: number;
  readonly tiles: readonly Tile[];
  /** In place of tiles, for a canvas that an image from another origin has made unreadable. */
  readonly copy?: HTMLCanvasElement;
  readonly penState: PenState | undefined;
}

/** What the page's canvases showed at the end of a frame. */
export interface Picture {
  readonly frame: number;
  readonly screenshots: readonly Screenshot[];
}

export function screenshotOf(picture: Picture | undefined, canvas: HTMLCanvasElement): Screenshot | undefined {
  return picture?.screenshots.find((screenshot) => screenshot.canvas === canvas);
}

export function decode({ width, height, tiles, copy }: Screenshot): HTMLCanvasElement {
  if (copy) return copy;
  const context = createContext(width, height, true);
  context.putImageData(join(tiles, width, height), 0, 0);
  return context.canvas;
}

interface CanvasState {
  readonly context: CanvasRenderingContext2D;
  previous?: Tiled;
  isTainted?: boolean;
}

/** Takes screenshots. Each shares with the one before it the tiles that have not changed. */
export class CanvasReader {
  private readonly canvasStates = new WeakMap<HTMLCanvasElement, CanvasState>();

  constructor(private readonly maxPixels: number) {}

  /** Call it in the task that drew, while a WebGL canvas still has its picture. */
  read(canvas: HTMLCanvasElement, drawnAt: number): Screenshot {
    const scale = Math.min(1, Math.sqrt(this.maxPixels / (canvas.width * canvas.height)));
    const [width, height] = [Math.ceil(canvas.width * scale), Math.ceil(canvas.height * scale)];
    let state = this.canvasStates.get(canvas);
    if (state?.context.canvas.width !== width || state.context.canvas.height !== height)
      this.canvasStates.set(canvas, (state = { context: createContext(width, height, true) }));
    const pen = penOf(canvas);
    const about = { canvas, drawnAt, width, height, penState: pen && stateOf(pen) };
    const image = state.isTainted ? undefined : readPixels(canvas, state.context);
    if (image) {
      state.previous = { image, tiles: cut(image, state.previous) };
      return { ...about, tiles: state.previous.tiles };
    }
    state.isTainted = true;
    const context = createContext(width, height);
    context.drawImage(canvas, 0, 0, width, height);
    return { ...about, tiles: [], copy: context.canvas };
  }

  /** Whether the last screenshot of a canvas is all transparent or all black, as WebGL reads once it has been shown. */
  wasBlank(canvas: HTMLCanvasElement): boolean {
    const image = this.canvasStates.get(canvas)?.previous?.image;
    return image !== undefined && isBlank(image);
  }
}

function readPixels(canvas: HTMLCanvasElement, context: CanvasRenderingContext2D): ImageData | undefined {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  context.drawImage(canvas, 0, 0, width, height);
  try {
    return context.getImageData(0, 0, width, height);
  } catch (error) {
    if ((error as DOMException).name === 'SecurityError') return undefined;
    throw error;
  }
}
