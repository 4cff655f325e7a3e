// Where the game's canvas is in the window, and where a point of the world is on it.
import type { Point, Vector } from '../../base/shapes.js';
import type { ScreenMapping } from '../../rewind/projections.js';
import type { Pixel } from './pick.js';

const FITS: Partial<Record<string, typeof Math.min>> = { contain: Math.min, cover: Math.max };

/** The part of the window that shows the canvas's pixels. */
export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

export class GameScreen {
  readonly area: Area;

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly mapping: ScreenMapping | undefined,
  ) {
    this.area = areaOf(canvas);
  }

  /** Undefined while the page shows no canvas. */
  static find(mapping: ScreenMapping | undefined): GameScreen | undefined {
    const given = typeof mapping?.canvas === 'function' ? mapping.canvas() : mapping?.canvas;
    const canvas = given instanceof HTMLCanvasElement ? given : largestCanvas();
    return canvas && canvas.clientWidth * canvas.clientHeight > 0 ? new GameScreen(canvas, mapping) : undefined;
  }

  /** In CSS pixels from the area's corner. */
  project([x, y, z = 0]: Point, object?: object): Pixel | undefined {
    return this.inArea(this.mapping?.toScreen({ x, y, z }, this.canvas, object));
  }

  cornersOf(object: object): Pixel[] {
    return (this.mapping?.cornersOf?.(object, this.canvas) ?? []).flatMap((corner) => this.inArea(corner) ?? []);
  }

  /** Undefined for a pointer that is outside the area. */
  under({ clientX, clientY }: MouseEvent): Pixel | undefined {
    const { left, top, width, height } = this.area;
    const [x, y] = [clientX - left, clientY - top];
    return x >= 0 && y >= 0 && x <= width && y <= height ? { x, y } : undefined;
  }

  private inArea(pixel: Vector | undefined): Pixel | undefined {
    const { canvas, area } = this;
    if (!pixel || !Number.isFinite(pixel.x + pixel.y)) return undefined;
    return { x: (pixel.x * area.width) / canvas.width, y: (pixel.y * area.height) / canvas.height };
  }
}

function largestCanvas(): HTMLCanvasElement | undefined {
  const sizeOf = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  const all = document.querySelectorAll<HTMLCanvasElement>('canvas:not([data-tickback])');
  return [...all].sort((a, b) => sizeOf(b) - sizeOf(a))[0];
}

/** Inside the border and the padding, under any CSS scaling, and without the bars that `object-fit` leaves. */
function areaOf(canvas: HTMLCanvasElement): Area {
  const box = canvas.getBoundingClientRect();
  const style = getComputedStyle(canvas);
  const inset = (side: string, scale: number): number =>
    (parseFloat(style.getPropertyValue(`border-${side}-width`)) +
      parseFloat(style.getPropertyValue(`padding-${side}`))) *
    scale;
  const [across, down] = [box.width / canvas.offsetWidth, box.height / canvas.offsetHeight];
  const [left, top] = [box.left + inset('left', across), box.top + inset('top', down)];
  const [room, roomDown] = [box.right - inset('right', across) - left, box.bottom - inset('bottom', down) - top];
  const fit = FITS[style.objectFit]?.(room / canvas.width, roomDown / canvas.height);
  const [width, height] = fit ? [canvas.width * fit, canvas.height * fit] : [room, roomDown];
  return { left: left + (room - width) / 2, top: top + (roomDown - height) / 2, width, height };
}
