import type { Rewind } from 'tickback';
import { toCanvas, type Vector3 } from '../shared/clip-space.js';
import { watchCalls } from '../shared/last-call.js';

interface Placed {
  isObject3D?: boolean;
  isScene?: boolean;
  isCamera?: boolean;
  isInstancedMesh?: boolean;
  visible: boolean;
  parent: Placed | null;
  matrixWorld: { elements: number[] };
  geometry?: { attributes: { position?: Attribute } };
}

interface Camera extends Placed {
  matrixWorldInverse: { elements: number[] };
  projectionMatrix: { elements: number[] };
}

type Attribute = { count: number } & Record<'getX' | 'getY' | 'getZ', (index: number) => number>;

/** Projects through the camera that was given with the scene, or else the one that last drew it. */
export function projectThree(rewind: Pick<Rewind, 'setProjection'>, given: () => object[]): () => void {
  const tops = (): Placed[] => given() as Placed[];
  const scene = tops().find(({ isScene }) => isScene);
  if (!scene) return (): void => undefined;
  const lastRender = watchCalls(scene, 'onAfterRender') as () => [{ domElement: HTMLCanvasElement }?, Placed?, Camera?];

  function project(
    point: Vector3,
    canvas: Parameters<typeof toCanvas>[2],
    space?: Placed | null,
  ): ReturnType<typeof toCanvas> {
    const camera = (tops().find(({ isCamera }) => isCamera) as Camera | undefined) ?? lastRender()[2];
    const matrices = [space?.matrixWorld, camera?.matrixWorldInverse, camera?.projectionMatrix];
    return (
      camera &&
      toCanvas(
        point,
        matrices.map((matrix) => matrix?.elements),
        canvas,
      )
    );
  }

  const isShown = (object: Placed | null): boolean =>
    object !== null && object.visible && (object === scene || isShown(object.parent));
  return rewind.setProjection(
    (point, canvas, object) => project(point, canvas, isPlaced(object) ? object.parent : undefined),
    {
      canvas: () => lastRender()[0]?.domElement,
      cornersOf(object, canvas) {
        if (!isPlaced(object) || object.isInstancedMesh || !isShown(object)) return undefined;
        const vertices = object.geometry?.attributes.position;
        return vertices && boxAround(vertices).map((corner) => project(corner, canvas, object));
      },
    },
  );
}

function isPlaced(object: object | undefined): object is Placed {
  return (object as Placed | undefined)?.isObject3D === true;
}

/** A geometry's own `computeBoundingBox` would write to it. */
function boxAround(vertices: Attribute): Vector3[] {
  const [xs, ys, zs] = (['getX', 'getY', 'getZ'] as const).map((get) => {
    let [least, most] = [Infinity, -Infinity];
    for (let index = 0; index < vertices.count; index++) {
      least = Math.min(least, vertices[get](index));
      most = Math.max(most, vertices[get](index));
    }
    return [least, most];
  });
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ x, y, z }))));
}
