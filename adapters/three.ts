import type { Rewind, TrackOptions } from 'tickback';
import type { Fields } from './shared/caches.js';
import { has, wrongArgument } from './shared/checks.js';
import { forgetIfUnrecorded } from './shared/first-sight.js';
import { mergeOptions, type RootOptions } from './shared/options.js';
import { THREE_VERSIONS } from './shared/ranges.js';
import { checkVersion, isRecording, warnOnce } from './shared/versions.js';
import { isHarmless } from './three/harmless.js';
import { projectThree } from './three/projection.js';
import { refresh } from './three/refresh.js';
import { isCache, isResource, isThrees } from './three/rules.js';
import type { Object3D } from './three/types.js';
import { describeHandSetMatrix, describeUnrestored, noteVersion } from './three/unrecorded.js';
import { findVersion } from './three/version.js';

/**
 * Rewinds a three.js scene. Give it the scene, or an object that also holds what the scene does not reach:
 * `{ scene, camera, mixer }`. Returns a function that untracks it.
 */
export function trackThree(rewind: Rewind, name: string, scene: object, options?: RootOptions): () => void {
  const given = (): Object3D[] => (isObject3D(scene) ? [scene] : Object.values(Object(scene)).filter(isObject3D));
  if (given().length === 0) throw wrongArgument('trackThree', 'a Scene, or an object such as { scene, camera }');
  if (isRecording(rewind)) checkVersion(rewind, THREE_VERSIONS, findVersion(given()[0]));

  /** The scenes of the last restored frame, including those that only another root holds. */
  let restored: Object3D[] = [];
  const own: TrackOptions = {
    ignore(owner, key) {
      // A root is the one object that opaque is not asked about.
      if (owner === scene) forgetIfUnrecorded(rewind, owner);
      return isCache(owner, key);
    },
    opaque(value) {
      forgetIfUnrecorded(rewind, value);
      noteVersion(value as Fields);
      return isResource(value);
    },
    claims: isThrees,
    harmless: isHarmless,
    afterRestore(objects) {
      restored = [];
      for (const value of objects as Iterable<Fields>) {
        refresh(value);
        warnOnce(rewind, describeUnrestored(value));
        if (value.isScene) restored.push(value as Object3D);
      }
      updateWorldMatrices([...given(), ...restored]);
    },
  };
  rewind.track(name, scene, mergeOptions('trackThree', own, options));

  const isRecorded = isRecording(rewind);
  const removeProjection = isRecorded ? projectThree(rewind, given) : undefined;
  const removeHook = rewind.beforeUpdate(() => {
    // World matrices are not recorded, and a replay draws nothing, so a raycast would otherwise meet stale ones.
    updateWorldMatrices(rewind.replaying ? [...given(), ...restored] : given());
    if (isRecorded)
      for (const top of given()) top.traverse((object) => warnOnce(rewind, describeHandSetMatrix(object)));
  });
  return (): void => {
    rewind.untrack(name);
    removeHook();
    removeProjection?.();
  };
}

function updateWorldMatrices(objects: readonly Object3D[]): void {
  for (const object of new Set(objects)) if (!object.parent) object.updateMatrixWorld();
}

function isObject3D(value: unknown): value is Object3D {
  return has(value, 'boolean', 'isObject3D');
}
