import { box, fade, glow, polygon, type Pen } from '../page/pen.js';
import { BLAST_RADIUS, RIPPLE_TICKS, VIEW, type Scene } from './simulation.js';

/** A pure function of the scene, so a restored frame gives the same pixels. */
export function drawPile(pen: Pen, { engine, ripples, time }: Scene): void {
  box(pen, fade(pen, 0, VIEW.height, ['#1c1a45', '#33275e']), 0, 0, VIEW.width, VIEW.height);
  glow(pen, '#c9609a50', VIEW.width / 2, 380, 380);

  pen.lineJoin = 'round';
  pen.lineWidth = 2;
  pen.strokeStyle = '#1c1a45';
  for (const { vertices, position, render, isStatic } of engine.world.bodies) {
    const outline = (size: number): number[] =>
      vertices.flatMap(({ x, y }) => [position.x + (x - position.x) * size, position.y + (y - position.y) * size]);
    polygon(pen, render.fillStyle ?? '#fff', outline(1));
    pen.closePath();
    pen.stroke();
    if (!isStatic) polygon(pen, '#ffffff38', outline(0.6));
  }

  pen.strokeStyle = '#fff3e0';
  for (const { x, y, bornAt } of ripples) {
    const left = 1 - (time - bornAt) / RIPPLE_TICKS;
    pen.globalAlpha = left;
    pen.lineWidth = 5 * left;
    pen.beginPath();
    pen.arc(x, y, BLAST_RADIUS * (1 - left ** 3), 0, Math.PI * 2);
    pen.stroke();
  }
}
