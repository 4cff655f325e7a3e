import { isHarmless } from '../../adapters/babylon/harmless.js';
import { keepBuffers, keepRevivedObservers, keepTextures } from '../../adapters/babylon/keep-alive.js';
import { describeOverlays } from '../../adapters/babylon/overlays.js';
import { projectBabylon } from '../../adapters/babylon/projection.js';
import { refresh } from '../../adapters/babylon/refresh.js';
import { isBabylons, isCache, isResource } from '../../adapters/babylon/rules.js';
import { forgetDerived } from '../../adapters/babylon/settle.js';
import type { Scene } from '../../adapters/babylon/types.js';
import { describeUnrestored, watchUploads } from '../../adapters/babylon/unrecorded.js';
import type { Fields } from '../../adapters/shared/caches.js';
import { warnOnce } from '../../adapters/shared/versions.js';
import type { Engine, Host } from './engine.js';

/** What the engine keeps of its loop. All else mirrors the GPU. */
const LOOP_STATE: readonly PropertyKey[] = [
  ...['scenes', '_activeRenderLoops', '_renderingQueueLaunched'],
  ...['_deltaTime', '_fps', '_performanceMonitor', '_lastFrameTime', '_renderAccumulator'],
];
const MARKS = ['_isScene', '_nodeDataStorage', '_storeEffectOnSubMeshes', 'getInternalTexture', 'wipeCaches'];

const isScene = (value: object): value is Scene => '_isScene' in value;
const isEngine = (value: object): boolean => 'wipeCaches' in value && 'runRenderLoop' in value;

export function babylon({ rewind, worlds, isPage }: Host): Engine {
  const scenes = new Set<Scene>();
  const engines = new WeakSet<object>();

  function adopt(scene: Scene): void {
    const engine = scene.getEngine();
    scenes.add(scene);
    worlds.add(scene, () => ({
      project: (target) => projectBabylon(target, scene),
      drawn: (): unknown => Reflect.get(scene, '_renderId'),
    }));
    keepRevivedObservers(scene);
    if (engines.has(engine)) return;
    engines.add(engine);
    const overrides = [keepBuffers(engine), watchUploads(engine)];
    rewind.frame$.subscribe({ complete: () => overrides.forEach((undo) => undo()) });
  }

  return {
    names: /^(?:babylon|babylonjs|BABYLON|@babylonjs[/_]core.*)$/,
    needsSourceMap: 'Babylon.js',
    recognizes: (value) => MARKS.some((key) => key in value) || ('_isDirty' in value && 'getClassName' in value),
    claims: isBabylons,
    ignore: (owner, key) => (isEngine(owner) ? !LOOP_STATE.includes(key) : isCache(owner, key)),
    opaque(value): boolean {
      if (typeof value === 'function') return false;
      if (isScene(value) && !scenes.has(value)) adopt(value);
      return isEngine(value) ? !isPage() : isResource(value, value);
    },
    harmless: (value) => [...scenes].some((scene) => isHarmless(value, scene)),
    sample(): boolean {
      scenes.forEach(keepTextures);
      return false;
    },
    afterRestore(objects): void {
      for (const value of objects as Iterable<Fields>) if (isBabylons(value) || 'updateFlag' in value) refresh(value);
      for (const scene of objects as Iterable<Scene>) {
        if (!scenes.has(scene)) continue;
        forgetDerived(scene);
        if (scene.activeCamera) scene.updateTransformMatrix();
        for (const message of [...describeUnrestored(scene), ...describeOverlays(scene)]) warnOnce(rewind, message);
      }
    },
  };
}
