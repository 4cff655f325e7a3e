import { hookMethod } from '../turns/patch.js';
import { cut, isBlank, join, type Tile, type Tiled } from './tiles.js';

/** A larger canvas is stored scaled down, since the cost of reading one grows with its pixels. */
const MAX_PIXELS = 1280 * 800;

/** What one canvas showed. */
export interface Screenshot {
  readonly canvas: HTMLCanvasElement;
  readonly width: number;
  readonly height: number;
  readonly tiles: readonly Tile[];
  /** In place of tiles, for a canvas that an image from another origin has made unreadable. */
  readonly copy?: HTMLCanvasElement;
}

/** Asking a canvas for its context would fix its kind, so the kinds are noted as the game asks. */
const kinds = new WeakMap<HTMLCanvasElement, string>();

export function hookCanvases(): void {
  hookMethod(
    HTMLCanvasElement.prototype,
    'getContext',
    (getContext) =>
      function (...args) {
        const context = getContext.apply(this, args);
        if (context) kinds.set(this as HTMLCanvasElement, String(args[0]));
        return context;
      },
  );
}

export function is2d(canvas: HTMLCanvasElement): boolean {
  return kinds.get(canvas) === '2d';
}

export function createContext(width: number, height: number, willReadFrequently = false): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.dataset.tickback = '';
  return canvas.getContext('2d', { willReadFrequently })!;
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
  screenshot?: Screenshot;
  isTainted?: boolean;
}

/** Takes screenshots of the page's canvases. */
export class CanvasReader {
  private readonly canvasStates = new WeakMap<HTMLCanvasElement, CanvasState>();

  /** Call it in the task that drew, while a WebGL canvas still has its picture. */
  readAll(): Screenshot[] {
    return Array.from(document.getElementsByTagName('canvas'))
      .filter((canvas) => kinds.has(canvas) && canvas.width * canvas.height > 0 && !canvas.closest('[data-tickback]'))
      .map((canvas) => this.readCanvas(canvas));
  }

  private readCanvas(canvas: HTMLCanvasElement): Screenshot {
    const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (canvas.width * canvas.height)));
    const [width, height] = [Math.ceil(canvas.width * scale), Math.ceil(canvas.height * scale)];
    let state = this.canvasStates.get(canvas);
    if (state?.screenshot?.width !== width || state.screenshot.height !== height) {
      this.canvasStates.set(canvas, (state = { context: createContext(width, height, true) }));
    }
    const image = state.isTainted ? undefined : read(canvas, state.context);
    if (!image) {
      state.isTainted = true;
      const context = createContext(width, height);
      context.drawImage(canvas, 0, 0, width, height);
      return (state.screenshot = { canvas, width, height, tiles: [], copy: context.canvas });
    }
    // In a frame that drew nothing, WebGL's canvas reads as blank but still shows the last picture.
    if (state.screenshot && !is2d(canvas) && isBlank(image)) return state.screenshot;
    state.previous = { image, tiles: cut(image, state.previous) };
    return (state.screenshot = { canvas, width, height, tiles: state.previous.tiles });
  }
}

function read(canvas: HTMLCanvasElement, context: CanvasRenderingContext2D): ImageData | undefined {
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
