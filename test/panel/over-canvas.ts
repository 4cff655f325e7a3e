import { until } from '../support/until.js';

export const overlayOf = (page) => page.locator('.over-canvas canvas');

/** The box around a canvas's pixels that are near a colour, in the window's pixels. Null if there are none. */
export function boxOfColor(canvas, color) {
  return canvas.evaluate((element, [red, green, blue]) => {
    const { width, height } = element;
    const pen = new OffscreenCanvas(width || 1, height || 1).getContext('2d');
    if (width > 0) pen.drawImage(element, 0, 0);
    const { data } = pen.getImageData(0, 0, width || 1, height || 1);
    let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
    for (let at = 0; at < data.length; at += 4) {
      const away = Math.abs(data[at] - red) + Math.abs(data[at + 1] - green) + Math.abs(data[at + 2] - blue);
      if (away > 60 || data[at + 3] < 200) continue;
      const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + 1),
        Math.max(bottom, y + 1),
      ];
    }
    if (right < 0) return null;
    const box = element.getBoundingClientRect();
    const [across, down] = [(x) => box.left + (x * box.width) / width, (y) => box.top + (y * box.height) / height];
    const edges = { left: across(left), top: down(top), right: across(right), bottom: down(bottom) };
    return { ...edges, x: (edges.left + edges.right) / 2, y: (edges.top + edges.bottom) / 2 };
  }, color);
}

/** Waits until the overlay has a colour at these edges, to within the width of a line. With null, until it has none. */
export async function untilPainted(page, color, wanted, slack = 2.5) {
  let box;
  const isThere = async () => {
    box = await boxOfColor(overlayOf(page), color);
    return wanted ? box && Object.keys(wanted).every((edge) => Math.abs(box[edge] - wanted[edge]) <= slack) : !box;
  };
  await until(isThere).catch(() => expect(box).toEqual(wanted));
}

export const [RED, GREEN, PAST, FUTURE] = [
  [255, 0, 0],
  [0, 255, 0],
  [255, 189, 82],
  [255, 255, 255],
];

/** A dashed line may end this many pixels short. */
export const DASH_GAP = 8;
