// Most of a run's time would go into pictures that nobody sees.
import { eachMember, hookMethod } from '../turns/patch.js';

const CONTEXTS = 'WebGLRenderingContext WebGL2RenderingContext';
const DRAWS = 'clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements';

/**
 * Leaves out WebGL's drawing to the screen while `isSkipping`. What is drawn into a texture or a preserved canvas may be
 * needed later, and stays. Call it before the recorder's hooks are in place, so that the calls are still compared.
 */
export function skipDrawing(isSkipping: () => boolean): void {
  const drawsToTexture = new WeakSet<object>();
  const isPreserved = new WeakMap<object, boolean>();
  const isForScreen = (gl: WebGLRenderingContext): boolean => {
    if (!isPreserved.has(gl)) isPreserved.set(gl, gl.getContextAttributes()?.preserveDrawingBuffer ?? true);
    return !drawsToTexture.has(gl) && !isPreserved.get(gl) && (gl.canvas as HTMLCanvasElement).isConnected;
  };
  eachMember({ [CONTEXTS]: 'bindFramebuffer' }, (owner, member) =>
    hookMethod(
      owner,
      member,
      (bind) =>
        function (target, buffer) {
          if (target !== (this as WebGL2RenderingContext).READ_FRAMEBUFFER)
            drawsToTexture[buffer ? 'add' : 'delete'](this as object);
          return bind.call(this, target, buffer);
        },
    ),
  );
  eachMember({ [CONTEXTS]: DRAWS }, (owner, member) =>
    hookMethod(
      owner,
      member,
      (draw) =>
        function (...args) {
          return isSkipping() && isForScreen(this as WebGLRenderingContext) ? undefined : draw.apply(this, args);
        },
    ),
  );
}
