import type { Fields } from '../shared/caches.js';
import { hasDerivedMatrix, hasRecordedPixels, isBuffer, isShadow } from './rules.js';
import { refreshShadow } from './shadows.js';
import type { Buffer, Object3D, Shadow, Texture } from './types.js';

/** Tells the renderer that what it holds of a restored object is out of date. */
export function refresh(value: Fields): void {
  if (value.isObject3D) refreshObject(value as Object3D);
  else if (isBuffer(value)) refreshBuffer(value as Buffer);
  else if (value.isTexture) refreshTexture(value as Texture);
  else if (value.isMaterial) value.needsUpdate = true;
  else if (isShadow(value)) refreshShadow(value as Shadow);
}

function refreshObject(object: Object3D): void {
  // It may have turned matrixAutoUpdate off since, to stand still cheaply.
  if (hasDerivedMatrix(object)) object.updateMatrix();
  object.matrixWorldNeedsUpdate = true;
}

function refreshBuffer(buffer: Buffer): void {
  // A range left over would limit the upload to itself.
  if (buffer.clearUpdateRanges) buffer.clearUpdateRanges();
  else Object.assign(buffer.updateRange, { offset: 0, count: -1 });
  buffer.needsUpdate = true;
}

/** A new version has the renderer look at the wrapping and the filters again. Only a new source version uploads pixels. */
function refreshTexture(texture: Texture): void {
  if (texture.version === 0) return;
  texture.version++;
  if (!hasRecordedPixels(texture)) return;
  (texture.clearUpdateRanges as (() => void) | undefined)?.call(texture);
  texture.source.version++;
}
