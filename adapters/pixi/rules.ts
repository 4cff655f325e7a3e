import { hasKeys, ignoring } from '../shared/caches.js';

export const isContainer = (value: object): boolean => hasKeys(value, 'parentRenderGroup', 'relativeGroupTransform');
export const isGraphicsContext = (value: object): boolean => hasKeys(value, 'instructions', '_activePath');
export const isGraphicsPath = (value: object): boolean => hasKeys(value, 'instructions', 'shapePath');
export const isTextStyle = (value: object): boolean => hasKeys(value, 'styleKey', '_fontFamily');
const isMaskEffect = (value: object): boolean => hasKeys(value, 'pipe', 'mask', 'init', 'reset');

const RENDER_GROUPS = ['renderGroup', 'parentRenderGroup', 'relativeRenderGroupDepth', 'isSimple', 'updateTick'];
const TRANSFORMS = ['localTransform', 'relativeGroupTransform', 'groupTransform', '_worldTransform'];
const INHERITED = ['groupAlpha', 'groupColor', 'groupColorAlpha', 'groupBlendMode', 'globalDisplayStatus'];
const DIRTY_FLAGS = ['_updateFlags', 'didChange', 'didViewUpdate', '_didTextUpdate', '_childrenDirty'];
const COUNTERS = ['_didContainerChangeTick', '_didViewChangeTick', '_didLocalTransformChangeId'];
const BOUNDS = ['_bounds', '_boundsDirty', '_visualBounds', '_localBoundsCacheData'];
const GPU = ['uid', '_gpuData', '_gcLastUsed', '_lastUsed'];
/** A style or a context is often shared, and so has listeners from before the history first reaches it. */
const LISTENERS = ['_events', '_eventsCount'];

/** What the renderer derives from the rest. A refresh has it derived again. */
export const isCache = ignoring([
  [isContainer, [...RENDER_GROUPS, ...TRANSFORMS, ...INHERITED, ...DIRTY_FLAGS, ...COUNTERS, ...BOUNDS, ...GPU]],
  [isGraphicsContext, [...GPU, ...BOUNDS, ...LISTENERS, 'dirty']],
  [isGraphicsPath, ['uid', '_dirty', '_shapePath']],
  // Text is measured and drawn once for each uid and tick, so a tick must never be used twice.
  [isTextStyle, ['uid', '_tick', '_cachedFontString', ...LISTENERS]],
  [isMaskEffect, ['constructor']],
]);

/** Keys that tell each kind of object which belongs to the renderer, or holds something on the GPU. */
const RESOURCES = [
  ['isTexture'],
  ['_resourceType'],
  ['glProgram', 'gpuProgram'],
  ['indexBuffer', 'attributes', 'topology'],
  ['colorStops', 'buildGradient'],
  ['renderPipes', 'runners'],
  ['instructionSet', 'childrenToUpdate'],
  ['items', '_onUnload'],
  ['deltaMS', 'addOnce'],
];

export function isResource(value: object): boolean {
  if (isMaskEffect(value)) keepOutOfPool(value);
  return RESOURCES.some((keys) => hasKeys(value, ...keys));
}

/** Whether an object needs these rules, wherever the game keeps it. */
export function isPixis(value: object): boolean {
  return [isContainer, isGraphicsContext, isGraphicsPath, isTextStyle, isResource].some((isKind) => isKind(value));
}

/**
 * Pixi pools a removed mask's effect by its `constructor`, and would hand it to another container after a rewind had
 * given it back to the first. Under this one it goes to a pool that nothing draws from.
 */
class RecordedMask {}

function keepOutOfPool(effect: object): void {
  Object.defineProperty(effect, 'constructor', { value: RecordedMask, configurable: true });
}
