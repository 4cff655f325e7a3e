import { type Fields, hasKeys, ignoring } from '../shared/caches.js';

const STATIC_DRAW_USAGE = 35044;
/** Numbers that differ each time an object is made, and the listeners by which the renderer frees its buffers. */
const IDENTITY = ['id', 'uuid', '_listeners'];
const RESOURCE_FLAGS = ['isWebGLRenderer', 'isRenderer', 'isRenderTarget', 'isNode', 'isGLBufferAttribute'];

/** Asks once for each object, since a key cannot be recorded in some frames only. */
function atFirstSight(test: (owner: Fields) => boolean): (owner: Fields) => boolean {
  const answers = new WeakMap<object, boolean>();
  return (owner): boolean => {
    if (!answers.has(owner)) answers.set(owner, test(owner));
    return answers.get(owner)!;
  };
}

export const hasDerivedMatrix = atFirstSight((owner) => owner.isObject3D === true && owner.matrixAutoUpdate === true);
const hasFixedShape = atFirstSight((owner) => {
  const position = owner.isBufferGeometry ? (owner.attributes as Record<string, Fields>).position : undefined;
  return position !== undefined && isResource(position.data ?? position);
});

export const isBuffer = (value: Fields): unknown => value.isBufferAttribute || value.isInterleavedBuffer;
export const isShadow = (value: object): boolean => hasKeys(value, 'mapSize', 'mapPass');

/** What the renderer derives. It uploads only when a `version` has risen, so that must never be rewound. */
export const isCache = ignoring([
  [(owner) => owner.isObject3D, [...IDENTITY, 'matrixWorldNeedsUpdate', 'modelViewMatrix', 'normalMatrix']],
  [(owner) => owner.isObject3D, ['matrixWorld', 'matrixWorldInverse', 'bindMatrixInverse']],
  [hasDerivedMatrix, ['matrix']],
  [(owner) => owner.isMaterial, [...IDENTITY, 'version', 'uniformsNeedUpdate']],
  [(owner) => owner.isBufferGeometry, [...IDENTITY, 'parameters']],
  [hasFixedShape, ['boundingBox', 'boundingSphere']],
  [isBuffer, [...IDENTITY, 'version', 'updateRanges']],
  [(owner) => owner.isTexture, [...IDENTITY, 'version', 'pmremVersion', 'updateRanges', 'source', 'mipmaps', 'matrix']],
  [isShadow, ['map', 'mapPass', 'matrix', 'needsUpdate', '_frustum']],
  [
    (owner) => 'boneInverses' in owner,
    ['uuid', 'boneMatrices', 'boneTexture', 'previousBoneMatrices', 'previousBoneTexture'],
  ],
  [(owner) => 'interpolate_' in owner, ['parameterPositions', 'sampleValues']],
]);

/** The renderer, and assets: comparing a model's vertices each tick would cost more than all the rest. */
export function isResource(object: object): boolean {
  const value = object as Fields;
  if (RESOURCE_FLAGS.some((flag) => flag in value && value[flag] === true)) return true;
  if (hasKeys(value, 'tracks', 'resetDuration')) return true;
  if (!hasKeys(value, 'usage', 'array') || !isBuffer(value)) return false;
  return value.usage === STATIC_DRAW_USAGE && !('meshPerAttribute' in value);
}

/** Keys that tell the kinds of object which need these rules, wherever the game keeps them. */
const MARKS = ['isObject3D', 'isMaterial', 'isBufferGeometry', 'isBufferAttribute', 'isInterleavedBuffer', 'isTexture'];
const ANIMATION_MARKS = ['clipAction', 'crossFadeTo', 'boneInverses'];

export function isThrees(value: object): boolean {
  const isIn = (key: string): boolean => key in value;
  return MARKS.some(isIn) || ANIMATION_MARKS.some(isIn) || isResource(value);
}
