import { at, box, oval, polygon, type Pen } from '../../page/pen.js';
import { HATCH_TICKS, SAFE_TICKS } from '../game/contacts.js';
import { clamp } from '../game/math.js';
import { isDashing } from '../game/player.js';
import { Slime, type Enemy, type State } from '../game/state.js';

const INK = '#221b3d';
const FUR = '#ff9447';
const CREAM = '#fff3e0';
const SLIME_COLORS = { patrol: '#b18cff', chase: '#ff5d73', return: '#7fa6ff' };

/** A fox, drawn facing right with the origin between its feet. */
export function drawPlayer(pen: Pen, { player, world: { time }, weather }: State): void {
  const { pos, vel, facing, grounded } = player;
  const squash = isDashing(player, time) ? 0.25 : Math.max(0, 1 - (time - player.landedAt) / 9) * 0.28;
  const stretch = Math.min(Math.abs(vel.y) / 4500, 0.2) - squash + Math.sin(time / 14) * 0.02;
  const stride = grounded ? Math.sin(time / 2.4) * Math.min(Math.abs(vel.x) / 55, 5) : 3;
  const breeze = clamp(((vel.x - weather.wind.value * 2) * facing) / 260, -0.3, 1.2);

  at(pen, pos.x, pos.y, () => {
    if (time - player.hurtAt < SAFE_TICKS && time % 10 < 5) pen.globalAlpha = 0.45;
    pen.scale(facing * (1 - stretch), 1 + stretch);
    pen.rotate((vel.x * facing) / 3200);
    at(pen, -7, -8, () => {
      pen.rotate(0.5 - breeze * 0.35 + vel.y / 1400 + Math.sin(time / 9) * 0.12);
      oval(pen, FUR, -8, 0, 10, 5);
      oval(pen, CREAM, -15, 0, 4.5, 3.4);
    });
    box(pen, INK, -6 + stride, -6, 5, 6, 2);
    box(pen, INK, 1 - stride, -6, 5, 6, 2);
    box(pen, FUR, -8, -16, 16, 13, 5);
    oval(pen, CREAM, 3, -8, 4, 4.5);
    drawScarf(pen, player.canDash ? '#4de1e8' : '#5b6aa8', breeze, time);
    drawHead(pen, time % 200 < 6);
  });
}

function drawScarf(pen: Pen, color: string, breeze: number, time: number): void {
  for (let knot = 1; knot <= 7; knot++) {
    const flap = Math.sin(time / 3 - knot * 0.8) * knot * 0.3 * breeze;
    oval(pen, color, -6 - knot * (0.6 + breeze * 1.9), -15 + knot * (1 - breeze) + flap, 2.6 - knot * 0.1);
  }
  box(pen, color, -9, -17, 18, 5, 2.5);
}

function drawHead(pen: Pen, blinking: boolean): void {
  for (const x of [-9, 2]) {
    polygon(pen, FUR, [x, -25, x + 2, -37, x + 9, -27]);
    polygon(pen, INK, [x + 2.2, -28, x + 2.8, -33.5, x + 6, -28.5]);
  }
  oval(pen, FUR, 1, -22.5, 11, 8);
  oval(pen, CREAM, 6, -19, 7.5, 3.8);
  oval(pen, INK, 13, -20.5, 1.7);
  for (const x of [2, 8]) oval(pen, INK, x, -24, 1.4, blinking ? 0.4 : 2.1);
}

export function drawEnemy(pen: Pen, enemy: Enemy, time: number): void {
  const age = time - enemy.bornAt;
  const size = Math.min(1, age / HATCH_TICKS);
  at(pen, enemy.pos.x, enemy.pos.y, () => {
    pen.scale(enemy.facing * size, size);
    if (enemy instanceof Slime) drawSlime(pen, enemy.state, age);
    else drawBat(pen, age);
  });
}

function drawSlime(pen: Pen, state: Slime['state'], age: number): void {
  if (state === 'chase') {
    box(pen, CREAM, -1.5, -42, 3, 9, 1.5);
    oval(pen, CREAM, 0, -29.5, 1.8);
  }
  const wobble = Math.sin(age / (state === 'chase' ? 2.5 : 7)) * 0.1;
  pen.scale(1 + wobble, 1 - wobble);
  box(pen, SLIME_COLORS[state], -15, -22, 30, 22, [15, 15, 5, 5]);
  oval(pen, '#ffffff70', -7, -16, 3, 2);
  for (const x of [1, 9]) {
    oval(pen, '#fff', x, -11, 3.2, 3.8);
    oval(pen, INK, x + 1, -10.5, 1.6, 2);
  }
}

function drawBat(pen: Pen, age: number): void {
  const flap = Math.sin(age / 3) * 9;
  pen.translate(0, -12 - flap / 5);
  for (const side of [-1, 1]) {
    const wing = [side * 5, -4, side * 14, flap - 8, side * 25, flap * 1.4, side * 16, flap * 0.7 + 1, side * 6, 6];
    polygon(pen, '#d873c9', wing);
    polygon(pen, INK, [side * 8, -3, side * 7, -14, side, -7]);
  }
  oval(pen, INK, 0, 0, 9);
  for (const x of [-2, 5]) oval(pen, '#ffe066', x, -1, 1.9, 2.4);
}
