// A rewind brings disposed objects back, so what they hold on the GPU must outlive `dispose`. WebGL frees a buffer or a
// texture when it is garbage collected, which is once the last frame that holds it has left the history.
import { doNothing, during, override } from './override.js';
import type { Engine, InternalTexture, Observable, Observer, Scene } from './types.js';

const patched = new WeakSet<object>();

/** Returns a function that undoes it. */
export function keepBuffers(engine: Engine): () => void {
  return override(engine, { _deleteBuffer: doNothing });
}

/** Call it whenever the scene may have gained a texture. */
export function keepTextures(scene: Scene): void {
  for (const { _texture: texture, isRenderTarget } of scene.textures)
    if (texture && !isRenderTarget && !isKept(texture)) keepTexture(texture, scene.getEngine());
}

export function isKept(texture: InternalTexture): boolean {
  return Object.hasOwn(texture, 'dispose');
}

function keepTexture(texture: InternalTexture, engine: Engine): void {
  texture.dispose = (): void => {
    const loaded = engine.getLoadedTexturesCache();
    if (--texture._references <= 0 && loaded.includes(texture)) loaded.splice(loaded.indexOf(texture), 1);
  };
}

/** A removed observer leaves its list on a timer. By then a seek may have shown a frame in which it is still wanted. */
export function keepRevivedObservers(scene: Scene): void {
  const prototype = Object.getPrototypeOf(scene.onBeforeRenderObservable) as Observable;
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const { _deferUnregister: deferUnregister } = prototype;
  prototype._deferUnregister = function (observer: Observer): void {
    const timers = globalThis as { setTimeout(action: () => void): unknown };
    const { setTimeout } = timers;
    const unlessRevived = (remove: () => void): unknown => setTimeout(() => observer._willBeUnregistered && remove());
    during([override(timers, { setTimeout: unlessRevived })], () => deferUnregister.call(this, observer));
  };
}
