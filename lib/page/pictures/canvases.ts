// Which canvases the page has, and when the game draws on each.
import { hookAccessor, hookMethod } from '../turns/patch.js';

/** For each canvas that a frame left alone, the last frame that drew on it. */
export type IdleCanvases = ReadonlyMap<HTMLCanvasElement, number>;

export const NONE_IDLE: IdleCanvases = new Map();

const DRAWING_2D = 'clearRect fillRect strokeRect fill stroke fillText strokeText drawImage putImageData reset';
const DRAWING_WEBGL =
  'clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements blitFramebuffer';

interface Canvas {
  /** Asking a canvas for its context would fix its kind, so the kind is noted as the game asks. */
  readonly kind: string;
  readonly context: unknown;
  isDrawn: boolean;
}

/** By the element, and by its context. */
const known = new WeakMap<object, Canvas>();
/** The context that drew last, which most calls need go no further than. */
let lastDrawn: unknown;

export function hookCanvases(): void {
  hookMethod(
    HTMLCanvasElement.prototype,
    'getContext',
    (getContext) =>
      function (...args) {
        const context = getContext.apply(this, args);
        if (!context || known.has(context)) return context;
        const canvas = { kind: String(args[0]), context, isDrawn: true };
        known.set(this as object, canvas).set(context, canvas);
        return context;
      },
  );
  hookDrawing(CanvasRenderingContext2D.prototype, DRAWING_2D);
  for (const type of [window.WebGLRenderingContext, window.WebGL2RenderingContext])
    hookDrawing(type?.prototype, DRAWING_WEBGL);
  // Setting either clears the canvas.
  for (const name of ['width', 'height']) {
    hookAccessor(HTMLCanvasElement.prototype, name, (_, set) => ({
      set(value): void {
        noteDrawn(this);
        set.call(this, value);
      },
    }));
  }
}

function hookDrawing(prototype: object | undefined, names: string): void {
  for (const name of names.split(' ')) {
    hookMethod(
      prototype,
      name,
      (draw) =>
        function (...args) {
          if (this !== lastDrawn) noteDrawn(this);
          return draw.apply(this, args);
        },
    );
  }
}

function noteDrawn(source: unknown): void {
  lastDrawn = source;
  const canvas = known.get(source as object);
  if (canvas) canvas.isDrawn = true;
}

/** Whether a canvas has been drawn on since this was last asked. Other kinds of context are not hooked, so they always have. */
export function takeIsDrawn(element: HTMLCanvasElement): boolean {
  const canvas = known.get(element)!;
  const { isDrawn, kind } = canvas;
  canvas.isDrawn = kind !== '2d' && !kind.includes('webgl');
  lastDrawn = undefined;
  return isDrawn;
}

export function pageCanvases(): HTMLCanvasElement[] {
  return Array.from(document.getElementsByTagName('canvas')).filter(
    (canvas) => known.has(canvas) && canvas.width * canvas.height > 0 && !canvas.closest('[data-tickback]'),
  );
}

/** Undefined for a canvas of another kind. */
export function penOf(element: HTMLCanvasElement): CanvasRenderingContext2D | undefined {
  const canvas = known.get(element);
  return canvas?.kind === '2d' ? (canvas.context as CanvasRenderingContext2D) : undefined;
}

export function createContext(width: number, height: number, willReadFrequently = false): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.dataset.tickback = '';
  return canvas.getContext('2d', { willReadFrequently })!;
}
