import type { Rewind } from 'tickback';
import { has } from '../shared/checks.js';
import { toCanvas, type Vector3 } from '../shared/clip-space.js';

interface Matrix {
  m: ArrayLike<number>;
}

interface DrawnScene {
  activeCamera: { viewport: Parameters<typeof toCanvas>[3] } | null;
  getTransformMatrix(): Matrix | undefined;
  getEngine(): { getRenderingCanvas(): HTMLCanvasElement | null };
}

interface DrawnMesh {
  _parentNode?: { _worldMatrix: Matrix } | null;
  isVisible: boolean;
  isEnabled(): boolean;
  isDisposed(): boolean;
  getTotalVertices(): number;
  getBoundingInfo(): { boundingBox: { vectorsWorld: Vector3[] } };
}

/** Projects through the active camera. */
export function projectBabylon(rewind: Pick<Rewind, 'setProjection'>, given: object): () => void {
  const scene = given as DrawnScene;
  function project(
    point: Vector3,
    canvas: Parameters<typeof toCanvas>[2],
    object?: object,
  ): ReturnType<typeof toCanvas> {
    const [space, view] = [(object as DrawnMesh | undefined)?._parentNode?._worldMatrix, scene.getTransformMatrix()];
    return view && toCanvas(point, [space?.m, view.m], canvas, scene.activeCamera?.viewport);
  }
  return rewind.setProjection(project, {
    canvas: () => scene.getEngine().getRenderingCanvas(),
    cornersOf: (mesh, canvas) =>
      isDrawn(mesh)
        ? mesh.getBoundingInfo().boundingBox.vectorsWorld.map((corner) => project(corner, canvas))
        : undefined,
  });
}

function isDrawn(object: object): object is DrawnMesh {
  const mesh = object as DrawnMesh;
  const isMesh = has(mesh, 'function', 'getBoundingInfo', 'getTotalVertices', 'isEnabled');
  return isMesh && mesh.isVisible && mesh.isEnabled() && !mesh.isDisposed() && mesh.getTotalVertices() > 0;
}
