// From a 3D world to a canvas. three.js and Babylon.js keep a matrix's sixteen numbers in the same order.

export interface Vector3 {
  x: number;
  y: number;
  z: number;
}

/** The part of a canvas that a camera draws to, in shares of it, from its lower left corner. */
interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
}

const WHOLE: Viewport = { x: 0, y: 0, width: 1, height: 1 };

/** Applies the matrices in order, the last of which leads to clip space. Undefined for a point behind the camera. */
export function toCanvas(
  { x, y, z }: Vector3,
  matrices: readonly (ArrayLike<number> | undefined)[],
  canvas: { width: number; height: number },
  viewport: Viewport = WHOLE,
): { x: number; y: number } | undefined {
  let point = [x, y, z, 1];
  for (const matrix of matrices) {
    const before = point;
    if (matrix)
      point = before.map((_, row) => before.reduce((sum, part, column) => sum + part * matrix[column * 4 + row], 0));
  }
  const [across, up, , w] = point;
  if (w <= 0) return undefined;
  return {
    x: (viewport.x + (viewport.width * (across / w + 1)) / 2) * canvas.width,
    y: (1 - viewport.y - (viewport.height * (up / w + 1)) / 2) * canvas.height,
  };
}
