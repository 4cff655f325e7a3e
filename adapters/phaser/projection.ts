import type { Rewind } from 'tickback';
import { has } from '../shared/checks.js';
import type { Game, Scene } from './types.js';

interface Point {
  x: number;
  y: number;
}

interface Camera {
  scrollX: number;
  scrollY: number;
  getWorldPoint(x: number, y: number): Point;
}

interface ShownScene {
  sys: { isVisible(): boolean; cameras: { main?: Camera } };
}

interface Shown {
  scene?: ShownScene;
  visible: boolean;
  scrollFactorX: number;
  scrollFactorY: number;
  displayList: unknown;
  parentContainer: (Shown & { getWorldTransformMatrix(): { transformPoint(x: number, y: number): Point } }) | null;
  getTopLeft?(output: undefined, includeParent: boolean): Point;
}

const CORNERS = ['getTopLeft', 'getTopRight', 'getBottomRight', 'getBottomLeft'] as const;

/** Projects through the main camera of an object's scene, and otherwise of the first tracked scene that is shown. */
export function projectPhaser(rewind: Pick<Rewind, 'setProjection'>, game: Game, tracked: () => Iterable<Scene>): void {
  function project({ x, y }: Point, object?: Shown): Point | undefined {
    const scene = object?.scene ?? ([...tracked()] as unknown as ShownScene[]).find(isShown);
    const camera = scene?.sys.cameras.main;
    if (!camera) return undefined;
    let top = object;
    while (top?.parentContainer) top = top.parentContainer;
    const [lagX, lagY] = [1 - (top?.scrollFactorX ?? 1), 1 - (top?.scrollFactorY ?? 1)];
    return throughCamera(camera, { x: x + camera.scrollX * lagX, y: y + camera.scrollY * lagY });
  }

  rewind.setProjection(
    (point, _, object) => {
      if (!isGameObject(object)) return project(point);
      const matrix = object.parentContainer?.getWorldTransformMatrix();
      return project(matrix?.transformPoint(point.x, point.y) ?? point, object);
    },
    {
      canvas: () => game.canvas,
      cornersOf(object) {
        if (!isGameObject(object) || !has(object, 'function', ...CORNERS) || !isDrawn(object)) return undefined;
        return CORNERS.map((name) => project(object[name as 'getTopLeft']!(undefined, true), object));
      },
    },
  );
}

/** A camera maps only from the screen to the world, and Phaser 3 and 4 keep different matrices. So that map is inverted. */
function throughCamera(camera: Camera, { x, y }: Point): Point {
  const origin = camera.getWorldPoint(0, 0);
  const [across, down] = [camera.getWorldPoint(1000, 0), camera.getWorldPoint(0, 1000)].map((end) => ({
    x: (end.x - origin.x) / 1000,
    y: (end.y - origin.y) / 1000,
  }));
  const [dx, dy, area] = [x - origin.x, y - origin.y, across.x * down.y - across.y * down.x];
  return { x: (dx * down.y - dy * down.x) / area, y: (dy * across.x - dx * across.y) / area };
}

function isShown({ sys }: ShownScene): boolean {
  return sys.isVisible() && sys.cameras.main !== undefined;
}

function isGameObject(object: object | undefined): object is Shown {
  return has(object, 'function', 'willRender') && has(object, 'object', 'scene.sys');
}

function isDrawn(object: Shown): boolean {
  const { visible, parentContainer, displayList, scene } = object;
  return visible && (parentContainer ? isDrawn(parentContainer) : Boolean(displayList) && isShown(scene!));
}
