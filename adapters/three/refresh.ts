import type { Fields } from '../shared/caches.js';
import { hasDerivedMatrix, isBuffer, isShadow } from './rules.js';

/** Tells the renderer that what it holds of a restored object is out of date. */
export function refresh(object: object): void {
  const value = object as Fields;
  if (value.isObject3D) {
    // It may have turned matrixAutoUpdate off since, to stand still cheaply.
    if (hasDerivedMatrix(value)) (object as { updateMatrix(): void }).updateMatrix();
    value.matrixWorldNeedsUpdate = true;
  } else if (isBuffer(value)) {
    // A range left over would limit the upload to itself.
    (object as { clearUpdateRanges(): void }).clearUpdateRanges();
    value.needsUpdate = true;
  } else if (value.isMaterial || isShadow(value)) value.needsUpdate = true;
}
