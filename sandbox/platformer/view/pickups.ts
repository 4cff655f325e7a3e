import { at, glow, oval, polygon, type Pen } from '../../page/pen.js';
import type { State } from '../game/state.js';
import { VIEW } from '../game/surroundings.js';

export const HEART_COLOR = '#ff5d73';

export function drawPickups(pen: Pen, { pickups, world }: State): void {
  for (const { kind, x, y, taken } of pickups) {
    if (taken || Math.abs(x - world.camera.x) > VIEW.width / 2 + 30) continue;
    const phase = world.time / 16 + x / 40;
    at(pen, x, y - 16 + Math.sin(phase) * 2.5, () => {
      glow(pen, kind === 'gem' ? '#ffd16660' : '#ff5d7360', 0, 0, 22);
      pen.scale(0.85 + 0.15 * Math.cos(phase * 1.3), 1);
      if (kind === 'gem') drawGem(pen);
      else drawHeart(pen, HEART_COLOR);
    });
  }
}

export function drawGem(pen: Pen): void {
  polygon(pen, '#ffb938', [0, -10, 8, -2, 0, 10, -8, -2]);
  polygon(pen, '#ffdd75', [0, -10, 0, 10, -8, -2]);
  polygon(pen, '#fff7d6', [0, -10, 3, -2, -8, -2]);
}

export function drawHeart(pen: Pen, color: string): void {
  oval(pen, color, -4, -3, 5);
  oval(pen, color, 4, -3, 5);
  polygon(pen, color, [-7.8, 0.3, 0, -3, 7.8, 0.3, 0, 8.5]);
}
