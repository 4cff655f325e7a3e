import type { Rewind } from 'tickback';
import { has, unsupportedVersion, wrongArgument } from './shared/checks.js';
import { refresh } from './three/refresh.js';
import { isCache, isResource, isThrees } from './three/rules.js';

interface Placed {
  parent: object | null;
  updateMatrixWorld(): void;
}

/**
 * Rewinds a three.js scene. Give it the scene, or an object that also holds what the scene does not reach:
 * `{ scene, camera, mixer }`. Returns a function that untracks it.
 */
export function trackThree(rewind: Rewind, name: string, scene: object): () => void {
  const tops = (): Placed[] => (isObject3D(scene) ? [scene] : Object.values(Object(scene)).filter(isObject3D));
  if (tops().length === 0) throw wrongArgument('trackThree', 'a Scene, or an object such as { scene, camera }');
  if (!tops().every((top) => has(top, 'number', 'quaternion._w', 'rotation._x')))
    throw unsupportedVersion('trackThree', 'the fields of Quaternion and Euler', 'three 0.188');

  // World matrices are not recorded, and a replay draws nothing, so a raycast would otherwise meet stale ones.
  const updateMatrices = (): void => tops().forEach((top) => top.parent ?? top.updateMatrixWorld());
  rewind.track(name, scene, {
    ignore: isCache,
    opaque: isResource,
    claims: isThrees,
    afterRestore(objects) {
      for (const object of objects) refresh(object);
      updateMatrices();
    },
  });
  const removeHook = rewind.beforeUpdate(updateMatrices);
  return (): void => {
    rewind.untrack(name);
    removeHook();
  };
}

function isObject3D(value: unknown): value is Placed {
  return has(value, 'boolean', 'isObject3D');
}
