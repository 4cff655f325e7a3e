import { at, box, glow, oval, polygon, type Pen } from '../../page/pen.js';
import { seededRandom } from '../../seeded-random.js';
import { TILE, tileAt } from '../game/level.js';
import type { Point } from '../game/math.js';
import type { State } from '../game/state.js';
import { VIEW } from '../game/surroundings.js';

const FLOWERS = ['#ffd166', '#ff8fab', '#e8e2ff'];

/** Draws the tiles in view. Each is drawn with the origin at its top left. */
export function drawTerrain(pen: Pen, state: State, corner: Point): void {
  const [left, top] = [Math.floor(corner.x / TILE) - 2, Math.floor(corner.y / TILE) - 1];
  for (let row = top; row < top + VIEW.height / TILE + 4; row++) {
    for (let column = left; column < left + VIEW.width / TILE + 5; column++) {
      if (tileAt(column, row) !== ' ') at(pen, column * TILE, row * TILE, () => drawTile(pen, state, column, row));
    }
  }
}

function drawTile(pen: Pen, state: State, column: number, row: number): void {
  switch (tileAt(column, row)) {
    case '#':
      return drawGround(pen, state, column, row);
    case '=':
      box(pen, '#6b4150', 6, 6, 20, 6, 2);
      box(pen, '#b9745a', 0.5, 0, TILE - 1, 8, 2);
      return box(pen, '#eeb07f', 0.5, 0, TILE - 1, 3, 2);
    case '^':
      for (let x = 0; x < TILE; x += 8) {
        polygon(pen, '#f4dbe8', [x, TILE, x + 4, 15, x + 8, TILE]);
        polygon(pen, '#d1608c', [x + 4, TILE, x + 4, 15, x + 8, TILE]);
      }
      return;
    case 'J':
      return drawSpring(pen, state.world.time);
    case 'L':
      return drawLantern(pen, Math.floor(state.player.checkpoint.x / TILE) === column, state.world.time);
  }
}

function drawGround(pen: Pen, { world, weather }: State, column: number, row: number): void {
  const isOpen = (dx: number, dy: number): boolean => tileAt(column + dx, row + dy) !== '#';
  const [up, down, left, right] = [isOpen(0, -1), isOpen(0, 1), isOpen(-1, 0), isOpen(1, 0)];
  const radii = [up && left, up && right, down && right, down && left].map((round, i) =>
    round ? (i < 2 ? 6 : 14) : 0,
  );
  const random = seededRandom(column * 100 + row);
  // Neighbours overlap by a pixel, or the sky would show through the seams at some scales.
  const [start, end] = [left ? 0 : -1, right ? TILE : TILE + 1];
  const top = up ? 4 : 0;
  box(pen, '#221b3d', 0, top, end, TILE - top + (down ? 0 : 1), radii);
  if (random() < 0.6) box(pen, '#2e2550', 5 + random() * 12, 14 + random() * 8, 6 + random() * 6, 5, 3);
  if (!up) return;

  for (let x = 4; x < TILE; x += 8) oval(pen, '#2a8577', x, 7, 4, 3 + random() * 3);
  box(pen, '#3cb58d', start, 1, end - start, 6, [radii[0], radii[1], 0, 0]);
  box(pen, '#9be8a8', start * 2, 0, end - start * 2, 2.5, [radii[0], radii[1], 0, 0]);
  if (tileAt(column, row - 1) === '^') return;

  const sway = weather.wind.value / 14 + Math.sin(world.time / 18 + column * 0.8) * 1.5;
  for (let blade = 0; blade < 3; blade++) {
    const [x, height] = [4 + random() * 24, 4 + random() * 7];
    polygon(pen, '#74d69c', [x - 1.3, 1, x + sway, -height, x + 1.3, 1]);
    if (random() < 0.1) oval(pen, FLOWERS[column % FLOWERS.length], x + sway, -height, 2.2);
  }
}

function drawSpring(pen: Pen, time: number): void {
  const swell = Math.sin(time / 9);
  glow(pen, '#ff6b9a50', 16, 18, 34);
  box(pen, '#ffe9d6', 11, 20, 10, 12, 2);
  box(pen, '#ff5d8f', -swell, 9 + swell, TILE + 2 * swell, 14 - swell, [16, 16, 4, 4]);
  oval(pen, '#ffe9f0', 8, 17, 2.4);
  oval(pen, '#ffe9f0', 17, 14 + swell, 2.8);
  oval(pen, '#ffe9f0', 25, 18, 2);
}

function drawLantern(pen: Pen, lit: boolean, time: number): void {
  if (lit) glow(pen, '#ffcf7090', 16, -12, 58 + Math.sin(time / 7) * 3);
  box(pen, '#221b3d', 14.5, -6, 3, 38);
  box(pen, '#221b3d', 9, -20, 14, 17, 3);
  polygon(pen, '#221b3d', [6, -19, 16, -27, 26, -19]);
  box(pen, lit ? '#ffe9a8' : '#7566a3', 11.5, -17.5, 9, 12, 2);
}
