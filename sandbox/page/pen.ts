// Shorthands for filled shapes on a canvas.

export type Pen = CanvasRenderingContext2D;
type Fill = string | CanvasGradient;

export function oval(pen: Pen, fill: Fill, x: number, y: number, radiusX: number, radiusY: number = radiusX): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, 0, 0, Math.PI * 2);
  pen.fill();
}

export function box(
  pen: Pen,
  fill: Fill,
  x: number,
  y: number,
  w: number,
  h: number,
  radii: number | number[] = 0,
): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x, y, w, h, radii);
  pen.fill();
}

/** `corners` is x, y, x, y and so on. */
export function polygon(pen: Pen, fill: Fill, corners: number[]): void {
  pen.fillStyle = fill;
  pen.beginPath();
  for (let i = 0; i < corners.length; i += 2) pen.lineTo(corners[i], corners[i + 1]);
  pen.fill();
}

/** Evenly spaced colours from `top` down to `bottom`. */
export function fade(pen: Pen, top: number, bottom: number, colors: string[]): CanvasGradient {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

/** `color` is `#rrggbbaa`. */
export function glow(pen: Pen, color: string, x: number, y: number, radius: number): void {
  at(pen, x, y, () => {
    const gradient = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
    gradient.addColorStop(0, color);
    gradient.addColorStop(1, `${color.slice(0, 7)}00`);
    oval(pen, gradient, 0, 0, radius);
  });
}

/** Draws with the origin moved, then puts every setting back. A place that is NaN draws nothing. */
export function at(pen: Pen, x: number, y: number, draw: () => void): void {
  if (!Number.isFinite(x + y)) return;
  pen.save();
  pen.translate(x, y);
  draw();
  pen.restore();
}
