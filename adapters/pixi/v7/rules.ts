import { hasKeys, ignoring } from '../../shared/caches.js';

export const isDisplayObject = (value: object): boolean => hasKeys(value, '_boundsID', '_maskRefCount');
export const isTransform = (value: object): boolean => hasKeys(value, '_localID', '_parentID');
export const isGraphicsGeometry = (value: object): boolean => hasKeys(value, 'graphicsData', 'invalidate');
export const isText = (value: object): boolean => hasKeys(value, '_ownCanvas', 'localStyleID');
export const isBitmapText = (value: object): boolean => hasKeys(value, '_activePagesMeshData');
export const isUniformGroup = (value: object): boolean => hasKeys(value, 'uniforms', 'syncUniforms');
const isTextStyle = (value: object): boolean => hasKeys(value, 'styleID', '_fontFamily');
const isShader = (value: object): boolean => hasKeys(value, 'uniformGroup', 'program');

const BOUNDS = ['_bounds', '_boundsID', '_boundsRect', '_localBounds', '_localBoundsRect'];
const WORLD = ['worldAlpha', 'tempDisplayObjectParent', '_enabledFilters'];
const VERTICES = ['vertexData', 'vertexTrimmedData', 'vertexDirty', 'uvs', 'indices', 'batchUvs', '_cachedTint'];
const COUNTERS = ['_transformID', '_textureID', '_transformTrimmedID', '_textureTrimmedID'];
const BATCHES = ['batches', 'batchTint', 'batchDirty', '_buffers', '_bufferUpdateIDs', '_updateID'];
/** `cacheAsBitmap` works by giving the object methods of its own. */
const BITMAP_CACHE = [
  ...['_cacheAsBitmap', '_cacheData', 'render', 'renderCanvas', 'updateTransform', 'calculateBounds'],
  ...['_calculateBounds', 'getLocalBounds', 'containsPoint', 'destroy'],
];
const GLYPHS = ['children', '_activePagesMeshData', '_textureCache', '_textWidth', '_textHeight', '_maxLineHeight'];
/** The rest of a GraphicsGeometry is built from these. */
const GEOMETRY_STATE: readonly PropertyKey[] = ['graphicsData', 'closePointEps', 'boundsPadding'];

/** The objects that hold a shader's uniforms. */
const uniformLists = new WeakSet<object>();

const isListedCache = ignoring([
  [isDisplayObject, [...BOUNDS, ...WORLD, ...VERTICES, ...COUNTERS, ...BATCHES]],
  [(owner) => isDisplayObject(owner) && '_cacheAsBitmap' in owner, BITMAP_CACHE],
  [isTransform, ['worldTransform', 'localTransform', '_localID', '_currentLocalID', '_worldID', '_parentID']],
  [isText, ['_texture', 'canvas', 'context', 'dirty', 'localStyleID', '_font']],
  [isBitmapText, [...GLYPHS, '_font', 'dirty', 'sortDirty']],
  [isTextStyle, ['styleID']],
  [(owner) => hasKeys(owner, 'shape', 'holes', 'fillStyle'), ['points']],
  [isShader, ['program', 'disposeRunner', 'uniformBindCount', '_colorDirty']],
  [isUniformGroup, ['id', 'dirtyId', 'syncUniforms', 'buffer']],
  // The renderer sets these before each use.
  [(owner) => uniformLists.has(owner), ['globals', 'filterGlobals', 'translationMatrix']],
]);

/** What the renderer derives from the rest. A refresh has it derived again. */
export function isCache(owner: object, key: PropertyKey): boolean {
  if (key === 'uniforms' && isUniformGroup(owner)) uniformLists.add(Reflect.get(owner, key));
  return isGraphicsGeometry(owner) ? !GEOMETRY_STATE.includes(key) : isListedCache(owner, key);
}

/** Keys that tell each kind of object which belongs to the renderer, or holds something on the GPU. */
const RESOURCES = [
  ['textureCacheIds'],
  ['mapCoord', 'uClampFrame'],
  ['glVertexArrayObjects'],
  ['runners', 'plugins'],
  ['deltaMS', 'addOnce'],
];

export function isResource(value: object): boolean {
  return !isGraphicsGeometry(value) && RESOURCES.some((keys) => hasKeys(value, ...keys));
}

export function isPixis(value: object): boolean {
  return [isDisplayObject, isTransform, isGraphicsGeometry, isTextStyle, isShader, isResource].some((isKind) =>
    isKind(value),
  );
}
