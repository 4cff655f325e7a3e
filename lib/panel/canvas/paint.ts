import type { Point } from '../../base/shapes.js';
import type { Traced } from '../../inspector/world/on-canvas.js';
import { originOf } from '../../inspector/world/shapes.js';
import type { Body } from '../../inspector/world/types.js';
import { PALETTES } from '../styles/theme.js';
import type { Pixel } from './pick.js';
import type { GameScreen } from './screen.js';
import { strokesOf } from './strokes.js';

type Pen = CanvasRenderingContext2D;

/** A game's picture can have any colour, so each bright line has a dark edge. */
const EDGE = '#000a';
const PAST = PALETTES.dark.paused;
const FUTURE = '#fff';
const MAX_LABELS = 200;
const ARROW = 7;

export interface Drawn {
  shapes: (Body & { color: string })[];
  trail: Traced | undefined;
  /** A running game is ahead of the frame that was read, so the selection gets no ring. */
  isLive: boolean;
}

export function paint(canvas: HTMLCanvasElement, screen: GameScreen, { shapes, trail, isLive }: Drawn): void {
  const { width, height } = screen.area;
  Object.assign(canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
  const pen = canvas.getContext('2d')!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineJoin: 'round', lineCap: 'round', font: '11px system-ui, sans-serif', textAlign: 'center' });

  const labels: [text: string, color: string, at: Pixel][] = [];
  for (const shape of shapes) {
    const strokes = strokesOf(shape).map((stroke) => stroke.map((point) => screen.project(point)));
    const origin = screen.project(originOf(shape));
    const path = pathThrough(strokes);
    if (shape.type === 'point' && origin) path.arc(origin.x, origin.y, 1.5, 0, 2 * Math.PI);
    if (shape.type === 'ray') addArrowHead(path, strokes[0]);
    strokeWithEdge(pen, path, shape.color, shape.type === 'point' ? 3 : 1.5);
    if (!shape.label || !origin || origin.x < 0 || origin.x > width || origin.y < 0 || origin.y > height) continue;
    const isSolid = shape.type === 'box' || shape.type === 'sphere';
    const top = isSolid ? Math.min(...strokes.flat().map((pixel) => pixel?.y ?? origin.y)) : origin.y;
    labels.push([
      shape.label,
      shape.color,
      { x: origin.x, y: shape.type === 'label' ? top + 4 : Math.max(12, top - 5) },
    ]);
  }
  if (trail) paintTrail(pen, screen, trail, isLive);
  for (const [text, color, { x, y }] of labels.slice(0, MAX_LABELS)) {
    Object.assign(pen, { strokeStyle: EDGE, lineWidth: 3, fillStyle: color });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}

function paintTrail(
  pen: Pen,
  screen: GameScreen,
  { frames, points, frame, at, object }: Traced,
  isLive: boolean,
): void {
  const pointAt = (index: number): Point => [points[index * 3], points[index * 3 + 1], points[index * 3 + 2]];
  const between = (from: number, to: number): (Pixel | undefined)[] =>
    frames.flatMap((each, index) => (each >= from && each <= to ? [screen.project(pointAt(index), object)] : []));
  const here = at && screen.project(at, object);
  pen.setLineDash([2, 6]);
  if (!isLive) strokeWithEdge(pen, pathThrough([between(frame, Infinity)]), FUTURE, 2);
  pen.setLineDash([]);
  strokeWithEdge(pen, pathThrough([between(-Infinity, frame)]), PAST, 2);
  if (!here || isLive) return;
  const ring = new Path2D();
  ring.arc(here.x, here.y, 7, 0, 2 * Math.PI);
  strokeWithEdge(pen, ring, PAST, 2);
}

/** A line is broken where a point is behind the camera. */
function pathThrough(strokes: (Pixel | undefined)[][]): Path2D {
  const path = new Path2D();
  for (const stroke of strokes)
    stroke.forEach((pixel, index) => pixel && path[stroke[index - 1] ? 'lineTo' : 'moveTo'](pixel.x, pixel.y));
  return path;
}

function addArrowHead(path: Path2D, [from, to]: (Pixel | undefined)[]): void {
  if (!from || !to) return;
  const back = Math.atan2(from.y - to.y, from.x - to.x);
  const length = Math.min(ARROW, Math.hypot(from.x - to.x, from.y - to.y));
  for (const angle of [back - 0.5, back + 0.5]) {
    path.moveTo(to.x, to.y);
    path.lineTo(to.x + Math.cos(angle) * length, to.y + Math.sin(angle) * length);
  }
}

function strokeWithEdge(pen: Pen, path: Path2D, color: string, width: number): void {
  Object.assign(pen, { strokeStyle: EDGE, lineWidth: width + 2 });
  pen.stroke(path);
  // A canvas ignores a colour that it cannot read, which would leave the line dark.
  pen.strokeStyle = FUTURE;
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.stroke(path);
}
