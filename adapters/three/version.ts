import { has } from '../shared/checks.js';
import { describeNewFields } from '../shared/probe.js';
import type { FoundVersion } from '../shared/versions.js';

/** Those of a new Object3D. */
const FIELDS = `id uuid name type isObject3D parent children up position rotation quaternion scale pivot static matrix
  matrixWorld modelViewMatrix normalMatrix matrixAutoUpdate matrixWorldAutoUpdate matrixWorldNeedsUpdate layers visible
  castShadow receiveShadow frustumCulled renderOrder animations customDepthMaterial customDistanceMaterial userData`;

/** three leaves its revision on the window of a page. In Node and in a worker, its fields have to tell. */
export function findVersion(object: object): FoundVersion {
  if (!has(object, 'number', 'quaternion._w', 'rotation._x'))
    return { version: revisionInPage(), missing: 'the fields of Quaternion and Euler' };
  const version = revisionInPage();
  return version ? { version } : { untested: describeNewFields('object', createPlainObject3D(object), FIELDS) };
}

function revisionInPage(): string | undefined {
  const revision = Reflect.get(globalThis, '__THREE__') as string | undefined;
  return revision ? `0.${revision}` : undefined;
}

/** Its uuid must not use up the game's random numbers. */
function createPlainObject3D(object: object): object {
  const parent = Object.getPrototypeOf(object) as object;
  if ('traverse' in parent) return createPlainObject3D(parent);
  const { random } = Math;
  Math.random = (): number => 0;
  try {
    return new (object.constructor as new () => object)();
  } finally {
    Math.random = random;
  }
}
