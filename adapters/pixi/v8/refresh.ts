import type { Container } from '../types.js';
import { isBindGroup, isUniformGroup, rebind } from './filters.js';
import { listenAgain } from './listeners.js';
import { regroup } from './render-groups.js';
import { isContainer, isGraphicsContext, isGraphicsPath, isTextStyle } from './rules.js';
import type { Revivable, PixiContainer } from './types.js';

const ALL_UPDATES = 0b1111;
/** Up to 8.2, one number counts a container's changes in its low 12 bits, and its view's above them. */
const BOTH_CHANGES = (1 << 12) + 1;

/** Returns a function that has Pixi derive again all that it keeps about some restored objects. */
export function createRefresh(stage: Container): (objects: Iterable<object>) => void {
  // Taken from the stage, since the game may have its own copy of Pixi.
  const Bounds = stage.getBounds().constructor as new () => object;

  /** Makes again the caches that destroying the object took away. */
  function revive(owner: Revivable): void {
    if (owner._gpuData === null) owner._gpuData = Object.create(null);
    if (owner._bounds === null) owner._bounds = new Bounds();
    for (const key of ['_visualBounds', '_sourceBounds'] as const)
      if (owner[key] === null) owner[key] = { minX: 0, maxX: 1, minY: 0, maxY: 0 };
  }

  return (objects): void => {
    const containers: PixiContainer[] = [];
    for (const object of objects) {
      if ('destroyed' in object && object.destroyed) continue;
      if (isContainer(object)) containers.push(object as PixiContainer);
      else if (isGraphicsContext(object))
        revive(Object.assign(object, { dirty: true, _boundsDirty: true }) as Revivable);
      else if (isGraphicsPath(object)) Object.assign(object, { _dirty: true });
      else if (isTextStyle(object) || isUniformGroup(object)) (object as { update(): void }).update();
      else if (isBindGroup(object)) rebind(object);
    }
    containers.forEach(revive);
    for (const key of ['_style', '_context', '_geometry']) listenAgain(containers, key, 'update', 'onViewUpdate');
    listenAgain(containers, '_context', 'unload', 'unload');
    regroup(containers);
    containers.forEach(markChanged);
  };
}

function markChanged(container: PixiContainer): void {
  container._updateFlags = ALL_UPDATES;
  if (Object.hasOwn(container, '_didChangeId')) {
    container._didChangeId += BOTH_CHANGES;
  } else {
    container._didContainerChangeTick++;
    container._didViewChangeTick++;
  }
  container.didViewUpdate = false;
  if ('_childrenDirty' in container) container._childrenDirty = true;
  (container.onViewUpdate ?? container._onTilingSpriteUpdate)?.call(container);
}
