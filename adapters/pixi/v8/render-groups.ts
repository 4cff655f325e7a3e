import type { PixiContainer, RenderGroup } from './types.js';

/** A render group lists its members, and is not recorded. This lists them anew, from the restored hierarchy. */
export function regroup(containers: readonly PixiContainer[]): void {
  containers.forEach(leaveGroup);
  // All must be empty before any is filled, since filling one attaches the groups inside it.
  const refills = containers.flatMap((root) => (root.renderGroup ? [empty(root.renderGroup, root)] : []));
  for (const refill of refills) refill();
}

function leaveGroup(container: PixiContainer): void {
  if ('parentRenderGroup' in container) container.parentRenderGroup = null;
  else if (container.renderGroup?.root !== container) container.renderGroup = null;
  // Destroying a container takes its group away for good.
  if (!container.renderGroup) container.groupTransform = container.relativeGroupTransform;
  container._updateIsSimple();
}

/** Returns a function that fills the group again. */
function empty(group: RenderGroup, root: PixiContainer): () => void {
  if (!group.reset) return emptyByHand(group, root);
  const { isCachedAsTexture } = group;
  group.reset();
  return (): void => {
    group.init!(root);
    if (isCachedAsTexture) group.enableCacheAsTexture(group.textureOptions);
  };
}

/** Before 8.2 a group was never used twice, and so had no way to start again. */
function emptyByHand(group: RenderGroup, root: PixiContainer): () => void {
  Object.assign(group, {
    renderGroupParent: null,
    renderGroupChildren: [],
    childrenToUpdate: Object.create(null),
    childrenRenderablesToUpdate: { list: [], index: 0 },
    structureDidChange: true,
    _children: [],
    // In 8.0 the group around this one calls the root's onRender.
    _onRenderContainers: root._onRender && ('parentRenderGroup' in root || !root.parent) ? [root] : [],
  });
  return (): void => {
    root.didChange = true;
    for (const child of root.children) group.addChild(child);
  };
}
