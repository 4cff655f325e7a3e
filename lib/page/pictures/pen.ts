// Painting on the game's own 2D context.

const SETTINGS = `fillStyle strokeStyle lineWidth lineCap lineJoin lineDashOffset miterLimit font textAlign textBaseline
  letterSpacing globalAlpha globalCompositeOperation filter imageSmoothingEnabled shadowBlur shadowColor shadowOffsetX
  shadowOffsetY`.split(/\s+/);

/** What a context keeps from one frame to the next, besides its pixels. */
export interface PenState {
  readonly transform: DOMMatrix;
  readonly dashes: number[];
  readonly settings: Record<string, unknown>;
}

export function stateOf(pen: CanvasRenderingContext2D): PenState {
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, Reflect.get(pen, name)]));
  return { transform: pen.getTransform(), dashes: pen.getLineDash(), settings };
}

export function setState(pen: CanvasRenderingContext2D, { transform, dashes, settings }: PenState): void {
  pen.setTransform(transform);
  pen.setLineDash(dashes);
  Object.assign(pen, settings);
}

/** Replaces all the pixels with an image or a colour, and leaves the context's state alone. */
export function paint(pen: CanvasRenderingContext2D, source: CanvasImageSource | string): void {
  const { width, height } = pen.canvas;
  pen.save();
  pen.resetTransform();
  Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: 'copy', filter: 'none', shadowColor: 'transparent' });
  if (typeof source === 'string') Object.assign(pen, { fillStyle: source }).fillRect(0, 0, width, height);
  else pen.drawImage(source, 0, 0, width, height);
  pen.restore();
}
