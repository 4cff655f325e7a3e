import { hasKeys, ignoring } from '../../shared/caches.js';
import { isBindGroup, isFilter, isFilterCache, isFilterWiring, isUniformGroup } from './filters.js';

export const isContainer = (value: object): boolean => hasKeys(value, 'renderGroup', 'relativeGroupTransform');
export const isGraphicsContext = (value: object): boolean => hasKeys(value, 'instructions', '_activePath');
export const isGraphicsPath = (value: object): boolean => hasKeys(value, 'instructions', 'shapePath');
export const isTextStyle = (value: object): boolean => hasKeys(value, 'styleKey', '_fontFamily');
export const isPooledEffect = (value: object): boolean =>
  hasKeys(value, 'pipe', 'priority') && ('mask' in value || 'filters' in value);

const RENDER_GROUPS = [
  'renderGroup',
  'parentRenderGroup',
  'isRenderGroupRoot',
  'relativeRenderGroupDepth',
  'isSimple',
  'updateTick',
];
const TRANSFORMS = ['localTransform', 'relativeGroupTransform', 'groupTransform', '_worldTransform'];
const INHERITED = ['groupAlpha', 'groupColor', 'groupColorAlpha', 'groupBlendMode', 'globalDisplayStatus'];
const DIRTY_FLAGS = ['_updateFlags', 'didChange', 'didViewUpdate', '_childrenDirty'];
const VIEW_FLAGS = ['_didTextUpdate', '_didSpriteUpdate', '_didTilingSpriteUpdate', '_didGraphicsUpdate'];
const COUNTERS = ['_didChangeId', '_didContainerChangeTick', '_didViewChangeTick', '_didLocalTransformChangeId'];
const BOUNDS = [
  '_bounds',
  '_boundsDirty',
  '_visualBounds',
  '_sourceBounds',
  '_sourceBoundsDirty',
  '_localBoundsCacheData',
];
const GPU = ['uid', '_gpuData', '_gcLastUsed', '_lastUsed'];
/** A style or a context is often shared, and so has listeners from before the history first reaches it. */
const LISTENERS = ['_events', '_eventsCount'];

const isListedCache = ignoring([
  [isContainer, [...RENDER_GROUPS, ...TRANSFORMS, ...INHERITED, ...BOUNDS, ...GPU]],
  [isContainer, [...DIRTY_FLAGS, ...VIEW_FLAGS, ...COUNTERS]],
  [isGraphicsContext, [...GPU, ...BOUNDS, ...LISTENERS, 'dirty']],
  [isGraphicsPath, ['uid', '_dirty', '_shapePath']],
  // Text is measured and drawn once for each uid and tick, so a tick must never be used twice.
  [isTextStyle, ['uid', '_tick', '_styleKey', '_cachedFontString', ...LISTENERS]],
  [isPooledEffect, ['constructor']],
]);

/** What the renderer derives from the rest. A refresh has it derived again. */
export function isCache(owner: object, key: PropertyKey): boolean {
  return isListedCache(owner, key) || isFilterCache(owner, key);
}

/** Keys that tell each kind of object which belongs to the renderer, or holds something on the GPU. */
const RESOURCES = [
  ['isTexture'],
  ['_resourceType'],
  ['glProgram', 'gpuProgram'],
  ['vertex', 'fragment', 'destroy'],
  ['indexBuffer', 'attributes', 'topology'],
  ['colorStops', 'buildGradient'],
  ['renderPipes', 'runners'],
  ['instructionSet', 'childrenToUpdate'],
  ['items', '_onUnload'],
  ['_managedRenderables'],
  ['deltaMS', 'addOnce'],
];

export function isResource(value: object): boolean {
  if (isFilter(value) || isUniformGroup(value)) return false;
  return isFilterWiring(value) || RESOURCES.some((keys) => hasKeys(value, ...keys));
}

const KINDS = [
  isContainer,
  isGraphicsContext,
  isGraphicsPath,
  isTextStyle,
  isFilter,
  isBindGroup,
  isUniformGroup,
  isResource,
];

export function isPixis(value: object): boolean {
  return KINDS.some((isKind) => isKind(value));
}
