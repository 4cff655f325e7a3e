// The parts of Pixi 8 that the adapter uses, most of them private. An optional part is missing from some versions.
import type { Container } from '../types.js';

export interface RenderGroup {
  root: PixiContainer;
  renderGroupParent: RenderGroup | null;
  renderGroupChildren: RenderGroup[];
  childrenToUpdate: object;
  childrenRenderablesToUpdate: { list: unknown[]; index: number };
  structureDidChange: boolean;
  isCachedAsTexture?: boolean;
  textureOptions: object;
  _onRenderContainers: PixiContainer[];
  addChild(child: PixiContainer): void;
  reset?(): void;
  init?(root: PixiContainer): void;
  enableCacheAsTexture(options: object): void;
}

export interface Revivable {
  _gpuData?: object | null;
  _bounds?: object | null;
  _visualBounds?: object | null;
  _sourceBounds?: object | null;
}

export interface PixiContainer extends Container, Revivable {
  destroyed: boolean;
  parent: PixiContainer | null;
  children: PixiContainer[];
  /** The group that it is the root of. In 8.0, for any other container, the group that it is in. */
  renderGroup: RenderGroup | null;
  parentRenderGroup?: RenderGroup | null;
  groupTransform: object;
  relativeGroupTransform: object;
  didChange: boolean;
  didViewUpdate: boolean;
  _onRender: unknown;
  _updateFlags: number;
  _didChangeId: number;
  _didContainerChangeTick: number;
  _didViewChangeTick: number;
  _childrenDirty?: boolean;
  _updateIsSimple(): void;
  onViewUpdate?(): void;
  /** What the first releases of 8.0 call onViewUpdate in a TilingSprite. */
  _onTilingSpriteUpdate?(): void;
}
