import { FIRST_UNIQUE_ID } from '../../adapters/babylon/frames.js';
import { isHarmless } from '../../adapters/babylon/harmless.js';
import { keepBuffers, keepRevivedObservers, keepTextures } from '../../adapters/babylon/keep-alive.js';
import { describeOverlays } from '../../adapters/babylon/overlays.js';
import { projectBabylon } from '../../adapters/babylon/projection.js';
import { refresh } from '../../adapters/babylon/refresh.js';
import { isBabylons, isCache, isResource } from '../../adapters/babylon/rules.js';
import { forgetDerived } from '../../adapters/babylon/settle.js';
import type { Scene } from '../../adapters/babylon/types.js';
import { describeUnrestored, watchUploads } from '../../adapters/babylon/unrecorded.js';
import { findVersion } from '../../adapters/babylon/version.js';
import { type Fields, hasKeys } from '../../adapters/shared/caches.js';
import { BABYLON_VERSIONS } from '../../adapters/shared/ranges.js';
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

/** Babylon.js takes ids from a variable of its own, which is not rewound. A field of the scene is. */
function countIdsIn(scene: Scene): void {
  const counter = { next: FIRST_UNIQUE_ID };
  Object.defineProperties(scene, {
    uniqueIds: { value: counter, writable: true, configurable: true },
    getUniqueId: { value: () => counter.next++, writable: true, configurable: true },
  });
}

export function babylon({ rewind, worlds, versions, isPage }: Host): Engine {
  const scenes = new Set<Scene>();
  const seen = new WeakSet<object>();
  /** They are the renderer's, but an observer that the game holds leads to them. */
  const enginesObservables = new WeakSet<object>();

  function adopt(scene: Scene): void {
    seen.add(scene);
    if (!versions.check(BABYLON_VERSIONS, () => findVersion(scene))) return;
    const engine = scene.getEngine();
    scenes.add(scene);
    countIdsIn(scene);
    worlds.add(scene, () => ({
      project: (target) => projectBabylon(target, scene),
      drawn: (): unknown => Reflect.get(scene, '_renderId'),
    }));
    keepRevivedObservers(scene);
    if (seen.has(engine)) return;
    seen.add(engine);
    for (const part of Object.values(engine))
      if (hasKeys(Object(part), 'notifyObservers')) enginesObservables.add(part);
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
      if (isScene(value) && !seen.has(value)) adopt(value);
      return isEngine(value) ? !isPage() : enginesObservables.has(value) || isResource(value, value);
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
