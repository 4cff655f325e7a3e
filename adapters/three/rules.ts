import { type Fields, hasKeys, ignoring } from '../shared/caches.js';
import { atFirstSight } from '../shared/first-sight.js';

const STATIC_DRAW_USAGE = 35044;
/** A DataTexture up to this size is taken for state, such as a BatchedMesh's matrices. A larger one is an asset. */
const MAX_RECORDED_TEXTURE_BYTES = 2 ** 20;
/** Numbers that differ each time an object is made, and the listeners by which the renderer frees its buffers. */
const IDENTITY = ['id', 'uuid', '_listeners'];
const UPLOADS = ['version', 'updateRange', '_updateRange', 'updateRanges'];
const BONE_TEXTURES = ['boneMatrices', 'boneTexture', 'boneTextureSize', 'previousBoneMatrices', 'previousBoneTexture'];
const RESOURCE_FLAGS = [
  'isWebGLRenderer',
  'isRenderer',
  'isRenderTarget',
  'isWebGLRenderTarget',
  'isNode',
  'isGLBufferAttribute',
];

export const isBuffer = (value: Fields): unknown => value.isBufferAttribute || value.isInterleavedBuffer;
export const isShadow = (value: object): boolean => hasKeys(value, 'mapSize', 'mapPass');
const isStatic = (buffer: Fields): boolean => buffer.usage === STATIC_DRAW_USAGE && !('meshPerAttribute' in buffer);
const isInterpolant = (value: object): boolean => 'interpolate_' in value;
/** The curve of a fade or a warp. A mixer pools these, and writes new keys into one each time that it lends it. */
const isFadeCurve = (value: object): boolean => isInterpolant(value) && '__cacheIndex' in value;

export const hasDerivedMatrix = atFirstSight(
  (owner) => (owner.isObject3D === true || owner.isTexture === true) && owner.matrixAutoUpdate === true,
);

/** No scene updates the world matrix of an object outside it, such as a camera or a light's target, so that is recorded. */
const hasDerivedWorldMatrix = atFirstSight(
  (owner) =>
    owner.isObject3D === true &&
    (owner.isScene === true || (owner.parent !== null && owner.matrixWorldAutoUpdate !== false)),
);

const hasFixedShape = atFirstSight((owner) => {
  const position = owner.isBufferGeometry ? (owner.attributes as Record<string, Fields>).position : undefined;
  return position !== undefined && isStatic((position.data ?? position) as Fields);
});

export const hasRecordedPixels = atFirstSight((owner) => {
  const data = owner.isDataTexture ? (owner.image as Fields | null)?.data : undefined;
  return ArrayBuffer.isView(data) && data.byteLength <= MAX_RECORDED_TEXTURE_BYTES;
});

/** What the renderer derives. It uploads only when a `version` has risen, so that must never be rewound. */
export const isCache = ignoring([
  [(owner) => owner.isObject3D, [...IDENTITY, 'matrixWorldNeedsUpdate', 'modelViewMatrix', 'normalMatrix']],
  [(owner) => owner.isSkinnedMesh, ['bindMatrixInverse']],
  [hasDerivedWorldMatrix, ['matrixWorld', 'matrixWorldInverse']],
  [hasDerivedMatrix, ['matrix']],
  [(owner) => owner.isMaterial, [...IDENTITY, 'version', 'uniformsNeedUpdate']],
  [(owner) => owner.isBufferGeometry, [...IDENTITY, 'parameters', '_maxInstanceCount']],
  [hasFixedShape, ['boundingBox', 'boundingSphere']],
  [isBuffer, [...IDENTITY, ...UPLOADS]],
  [(owner) => owner.isTexture, [...IDENTITY, ...UPLOADS, 'pmremVersion', 'mipmaps']],
  [(owner) => owner.isTexture && !hasRecordedPixels(owner), ['source']],
  [(owner) => owner.isSource || owner.isTextureSource, [...IDENTITY, 'version']],
  [isShadow, ['map', 'mapPass', 'matrix', 'needsUpdate', '_frustum']],
  [(owner) => 'boneInverses' in owner, ['uuid', 'frame', ...BONE_TEXTURES]],
  [(owner) => isInterpolant(owner) && !isFadeCurve(owner), ['parameterPositions', 'sampleValues']],
  [isFadeCurve, ['resultBuffer']],
]);

/** The renderer, and assets: comparing a model's vertices each tick would cost more than all the rest. */
export function isResource(object: object): boolean {
  const value = object as Fields;
  if (RESOURCE_FLAGS.some((flag) => flag in value && value[flag] === true)) return true;
  return hasKeys(value, 'tracks', 'resetDuration') || hasStaticVertices(value);
}

const wasStatic = atFirstSight(isStatic);

export function hasStaticVertices(value: Fields): boolean {
  return hasKeys(value, 'usage', 'array') && Boolean(isBuffer(value)) && wasStatic(value);
}

/** Keys that tell the kinds of object which need these rules, wherever the game keeps them. */
const MARKS = ['isObject3D', 'isMaterial', 'isBufferGeometry', 'isBufferAttribute', 'isInterleavedBuffer', 'isTexture'];
const ANIMATION_MARKS = ['clipAction', 'crossFadeTo', 'boneInverses'];

export function isThrees(value: object): boolean {
  const isIn = (key: string): boolean => key in value;
  return MARKS.some(isIn) || ANIMATION_MARKS.some(isIn) || isShadow(value) || isResource(value);
}
