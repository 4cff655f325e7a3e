import type { Rewind } from 'tickback';
import { has } from '../shared/checks.js';
import { watchCalls } from '../shared/last-call.js';

interface Point {
  x: number;
  y: number;
}

interface Renderer {
  screen: { width: number; height: number };
  /** Pixi 7 calls it `view`. */
  canvas?: HTMLCanvasElement;
  view: HTMLCanvasElement;
}

interface Shown {
  parent: Shown | null;
  children?: Shown[];
  visible: boolean;
  localTransform: { apply(point: Point): Point };
  getLocalBounds(): Point & { width: number; height: number };
  renderGroup?: { instructionSet: { renderPipes?: { batch: { renderer: Renderer } } } };
}

/** The world is the inside of the tracked container, and an object's position is inside its parent. */
export function projectPixi(rewind: Pick<Rewind, 'setProjection'>, container: object, isPixi7: boolean): () => void {
  const stage = container as Shown;
  const lastRender = isPixi7 ? watchCalls(stage, 'render') : undefined;
  const topOf = (object: Shown): Shown => (object.parent ? topOf(object.parent) : object);
  const rendererOf = (): Renderer | undefined =>
    lastRender ? (lastRender()[0] as Renderer) : topOf(stage).renderGroup?.instructionSet.renderPipes?.batch.renderer;

  function project(point: Point, canvas: { width: number }, space: Shown): Point {
    let at = point;
    for (let each: Shown | null = space; each; each = each.parent) at = each.localTransform.apply(at);
    const resolution = canvas.width / (rendererOf()?.screen.width ?? canvas.width);
    return { x: at.x * resolution, y: at.y * resolution };
  }

  const isVisible = (object: Shown | null): boolean =>
    object !== null && object.visible && (object === stage || isVisible(object.parent));
  return rewind.setProjection(
    (point, canvas, object) => project(point, canvas, (isContainer(object) && object.parent) || stage),
    {
      canvas: () => rendererOf()?.canvas ?? rendererOf()?.view,
      cornersOf(object, canvas) {
        if (!isContainer(object) || !isVisible(object)) return undefined;
        const { x, y, width, height } = object.getLocalBounds();
        const corners = [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down })));
        // A container that only groups others would be hit in the gaps between them.
        const drawsItself = ['_texture', '_geometry', 'renderPipeId'].some((key) => key in object);
        return drawsItself && width * height > 0 ? corners.map((corner) => project(corner, canvas, object)) : undefined;
      },
    },
  );
}

function isContainer(object: object | undefined): object is Shown {
  return has(object, 'function', 'getLocalBounds', 'toGlobal');
}
