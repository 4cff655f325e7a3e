import { type Emitter, listenAgain } from './listeners.js';
import { isContainer, isGraphicsContext, isGraphicsPath, isTextStyle } from './rules.js';

const ALL_UPDATES = 0b1111;

interface RenderGroup {
  isCachedAsTexture: boolean;
  textureOptions: object;
  reset(): void;
  init(root: PixiContainer): void;
  enableCacheAsTexture(options: object): void;
}

interface Bounded {
  _bounds?: object | null;
  _visualBounds?: object | null;
}

/** The parts of a Container that a refresh uses, most of them private. */
export interface PixiContainer extends Bounded {
  destroyed: boolean;
  parent: PixiContainer | null;
  children: PixiContainer[];
  renderGroup: RenderGroup | null;
  parentRenderGroup: RenderGroup | null;
  groupTransform: object;
  relativeGroupTransform: object;
  didViewUpdate: boolean;
  _updateFlags: number;
  _didContainerChangeTick: number;
  _didViewChangeTick: number;
  _childrenDirty?: boolean;
  _context?: Emitter | null;
  _style?: Emitter | null;
  _updateIsSimple(): void;
  onViewUpdate?(): void;
  getBounds(): object;
}

/** A container and all that is in it, with their styles and contexts. */
export function* withDescendants(container: PixiContainer): Generator<object> {
  yield container;
  const look = container._context ?? container._style;
  if (look) yield look;
  for (const child of container.children) yield* withDescendants(child);
}

/** Returns a function that has Pixi derive again all that it keeps about some restored objects. */
export function createRefresh(stage: PixiContainer): (objects: Iterable<object>) => void {
  // Taken from the stage, since the game may have its own copy of Pixi.
  const Bounds = stage.getBounds().constructor as new () => object;

  function reviveBounds(owner: Bounded): void {
    if (owner._bounds === null) owner._bounds = new Bounds();
    if (owner._visualBounds === null) owner._visualBounds = { minX: 0, maxX: 1, minY: 0, maxY: 0 };
  }

  return (objects): void => {
    const containers: PixiContainer[] = [];
    for (const object of objects) {
      if ('destroyed' in object && object.destroyed) continue;
      if (isContainer(object)) containers.push(object as PixiContainer);
      else if (isGraphicsContext(object))
        reviveBounds(Object.assign(object, { dirty: true, _boundsDirty: true }) as Bounded);
      else if (isGraphicsPath(object)) Object.assign(object, { _dirty: true });
      else if (isTextStyle(object)) (object as { update(): void }).update();
    }
    containers.forEach(reviveBounds);
    listenAgain(containers, '_style', 'update', 'onViewUpdate');
    listenAgain(containers, '_context', 'update', 'onViewUpdate');
    listenAgain(containers, '_context', 'unload', 'unload');
    // A render group lists its members, so all must have left before any is filled again.
    const refills = containers.flatMap(leaveGroups);
    for (const refill of refills) refill();
    containers.forEach(markChanged);
  };
}

function leaveGroups(container: PixiContainer): (() => void)[] {
  const group = container.renderGroup;
  container.parentRenderGroup = null;
  // Destroying a container takes its group away for good.
  if (!group) container.groupTransform = container.relativeGroupTransform;
  container._updateIsSimple();
  if (!group) return [];
  const { isCachedAsTexture } = group;
  group.reset();
  return [
    (): void => {
      group.init(container);
      if (isCachedAsTexture) group.enableCacheAsTexture(group.textureOptions);
    },
  ];
}

function markChanged(container: PixiContainer): void {
  container._updateFlags = ALL_UPDATES;
  container._didContainerChangeTick++;
  container._didViewChangeTick++;
  container.didViewUpdate = false;
  if ('_childrenDirty' in container) container._childrenDirty = true;
  container.onViewUpdate?.();
}
