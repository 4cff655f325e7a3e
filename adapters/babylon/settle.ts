// Babylon.js works out world matrices, bounds and poses when something asks for them, and drawing asks. The state must be
// the same whether a frame was drawn once, many times, or not at all.
import { override } from './override.js';
import type { Node, Scene } from './types.js';

const NEVER = -1;
/** The node keeps its world matrix until the next render, even if it moves. */
const IS_CURRENT = 1;
const FOLLOWS_PARENT = 2;

function nodesOf({ cameras, lights, transformNodes, meshes }: Scene): Node[] {
  return [...cameras, ...lights, ...transformNodes, ...meshes];
}

/** Drawing asks for these world matrices, though the nodes may not be drawn themselves. */
export function prepareToDraw(scene: Scene): void {
  for (const light of scene.lights) light.parent?.getWorldMatrix();
  for (const mesh of scene.meshes) if (mesh.hasInstances) mesh.getWorldMatrix();
}

/** Finishes the work that drawing may or may not have asked for. */
export function settle(scene: Scene): void {
  for (const manager of scene.morphTargetManagers) void manager.influences;
  for (const skeleton of scene.skeletons) skeleton.prepare(true);
  for (const mesh of scene.meshes) mesh.getBoundingInfo();
  if (scene.activeCamera) scene.updateTransformMatrix();
}

/** Drops the caches that the game can read and that are not recorded. */
export function forgetDerived(scene: Scene): void {
  for (const camera of scene.cameras) camera._cache.mode = undefined;
  for (const geometry of scene.geometries) geometry._resetPointsArrayCache();
  for (const mesh of scene.meshes) {
    mesh._worldMatrixDeterminantIsDirty = true;
    for (const subMesh of mesh.subMeshes ?? []) subMesh._lastColliderWorldVertices = null;
  }
}

/** A digit for each node, which says how its world matrix stands. The counters that tell this must never be rewound. */
export function readMatrixStatus(scene: Scene): string {
  const digitOf = ({ parent, _currentRenderId, _parentUpdateId }: Node): number =>
    (_currentRenderId === scene.getRenderId() ? IS_CURRENT : 0) |
    (_parentUpdateId === parent?._childUpdateId ? FOLLOWS_PARENT : 0);
  return nodesOf(scene).map(digitOf).join('');
}

export function applyMatrixStatus(scene: Scene, status: string): void {
  nodesOf(scene).forEach((node, index) => {
    const digit = Number(status[index]);
    node._currentRenderId = digit & IS_CURRENT ? scene.getRenderId() : NEVER;
    node._parentUpdateId = digit & FOLLOWS_PARENT && node.parent ? node.parent._childUpdateId : NEVER;
  });
}

/** The nodes that have moved since their world matrix was worked out. */
export function findLateMovers({ meshes, transformNodes }: Scene): Node[] {
  return [...meshes, ...transformNodes].filter((node) => !node.isSynchronized() || node._isDirty);
}

/** Keeps a node where it was drawn. Returns a function that undoes it. */
export function holdInPlace(node: Node): () => void {
  return override(node, { computeWorldMatrix: () => node._worldMatrix });
}
