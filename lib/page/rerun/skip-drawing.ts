// Most of a run's time would go into pictures that nobody sees.
import { eachMember, hookMethod, type Method } from '../turns/patch.js';

const WEBGL = 'WebGLRenderingContext WebGL2RenderingContext';
const PENS = 'CanvasRenderingContext2D OffscreenCanvasRenderingContext2D';
const WEBGL_DRAWS = `clear clearBufferfv drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements
  blitFramebuffer generateMipmap`;
const PEN_DRAWS = 'clearRect fillRect strokeRect fill stroke fillText strokeText drawImage';
/** These work on textures wherever the context draws. */
const NOT_ON_SCREEN = ['blitFramebuffer', 'generateMipmap'];
/** Each tells the game what has been drawn on its canvas. */
const READS = {
  [WEBGL]: 'readPixels getBufferSubData getQueryParameter',
  [PENS]: 'getImageData',
  'HTMLCanvasElement OffscreenCanvas': 'toDataURL toBlob convertToBlob transferToImageBitmap',
};
/** Each takes a canvas, and draws it on another or keeps it for later. */
const COPIES = { [WEBGL]: 'texImage2D texSubImage2D', [PENS]: 'drawImage' };
const TAKES = { [PENS]: 'createPattern', '=window': 'createImageBitmap' };

export interface Skipping {
  /**
   * What to leave out now. `screen` is WebGL's drawing to the screen, which the next frame replaces. `all` is also what
   * a later picture may need: WebGL's drawing into textures, and the page's 2D canvases.
   */
  leavesOut(): 'screen' | 'all' | undefined;
  /** Called when pixels are read that lack some drawing. */
  onStaleRead(): void;
}

type Context = WebGLRenderingContext | CanvasRenderingContext2D;

/** The calls are still compared if this comes before the recorder's hooks. */
export function skipDrawing({ leavesOut, onStaleRead }: Skipping): void {
  const drawsToTexture = new WeakSet<object>();
  const isPreserved = new WeakMap<object, boolean>();
  /** The canvases that lack some drawing: until their next picture, or for good. */
  const stale = new WeakMap<object, 'screen' | 'all'>();
  const hookEach = (table: Record<string, string>, hook: (real: Method, member: string) => Method): void =>
    eachMember(table, (owner, member) => hookMethod(owner, member, (real) => hook(real, member)));
  const canvasOf = (self: unknown): object => (self as Partial<Context>).canvas ?? (self as object);
  const isShown = ({ canvas }: Context): boolean => (canvas as HTMLCanvasElement).isConnected;
  const isForScreen = (gl: WebGLRenderingContext): boolean => {
    if (!isPreserved.has(gl)) isPreserved.set(gl, gl.getContextAttributes()?.preserveDrawingBuffer ?? true);
    return !drawsToTexture.has(gl) && !isPreserved.get(gl) && isShown(gl);
  };

  hookEach(
    { [WEBGL]: 'bindFramebuffer' },
    (bind) =>
      function (target, buffer) {
        if (target !== (this as WebGL2RenderingContext).READ_FRAMEBUFFER)
          drawsToTexture[buffer ? 'add' : 'delete'](this as object);
        return bind.call(this, target, buffer);
      },
  );
  hookEach(
    { [WEBGL]: WEBGL_DRAWS },
    (draw, member) =>
      function (...args) {
        const gl = this as WebGLRenderingContext;
        const what = leavesOut();
        const isScreen = what !== 'all' && !NOT_ON_SCREEN.includes(member) && isForScreen(gl);
        if (what === 'all' || (what && isScreen)) return void stale.set(gl.canvas, what);
        if (isScreen && stale.get(gl.canvas) === 'screen') stale.delete(gl.canvas);
        return draw.apply(this, args);
      },
  );
  hookEach(
    { CanvasRenderingContext2D: PEN_DRAWS },
    (draw, member) =>
      function (...args) {
        const isImage = member === 'drawImage';
        // A call that the browser may refuse is made, so that the game gets its error. For an image, one of no size will do.
        const isSound = isImage ? [3, 5, 9].includes(args.length) : args.length >= draw.length && args.every(isPlain);
        if (leavesOut() !== 'all' || !isSound || !isShown(this as Context)) return draw.apply(this, args);
        if (isImage) draw.call(this, args[0], 0, 0, 0, 0);
        return void stale.set(canvasOf(this), 'all');
      },
  );
  hookEach(
    READS,
    (read, member) =>
      function (...args) {
        const lack = stale.get(canvasOf(this));
        const readsTexture = member === 'readPixels' && drawsToTexture.has(this as object);
        if (lack === 'all' || (lack && !readsTexture)) onStaleRead();
        return read.apply(this, args);
      },
  );
  hookEach(
    COPIES,
    (copy, member) =>
      function (...args) {
        if (stale.has((member === 'drawImage' ? args[0] : args.at(-1)) as object)) stale.set(canvasOf(this), 'all');
        return copy.apply(this, args);
      },
  );
  hookEach(
    TAKES,
    (take) =>
      function (...args) {
        if (stale.has(args[0] as object)) onStaleRead();
        return take.apply(this, args);
      },
  );
}

function isPlain(value: unknown, _: number, args: unknown[]): boolean {
  return typeof value === 'number' || (typeof value === 'string' && args.length > 2);
}
