import { at, box, fade, glow, oval, polygon, type Pen } from '../../page/pen.js';
import { seededRandom } from '../../seeded-random.js';
import { LEVEL_HEIGHT } from '../game/level.js';
import type { Point } from '../game/math.js';
import type { State } from '../game/state.js';
import { VIEW } from '../game/surroundings.js';

/** From far to near. `pace` is how fast a layer moves with the camera. */
const MOUNTAINS = [
  { pace: 0.06, base: 290, height: 120, spacing: 70, colors: ['#8a5391', '#e58a86'] },
  { pace: 0.14, base: 325, height: 95, spacing: 85, colors: ['#5f3f80', '#bb6a86'] },
];
const FORESTS = [
  { pace: 0.28, base: 338, height: 40, spacing: 17, color: '#5a3d77' },
  { pace: 0.48, base: 378, height: 84, spacing: 43, color: '#3c2e62' },
];

export function drawScenery(pen: Pen, { world, weather }: State, corner: Point): void {
  const climbed = LEVEL_HEIGHT - VIEW.height - corner.y;
  drawSky(pen, world.time);
  drawClouds(pen, weather.drift.value * 0.2 - corner.x * 0.04);
  for (const layer of MOUNTAINS) {
    at(pen, 0, climbed * layer.pace, () => drawMountains(pen, layer, corner.x * layer.pace));
  }
  for (const layer of FORESTS) {
    at(pen, 0, climbed * layer.pace, () => drawForest(pen, layer, corner.x * layer.pace, weather.wind.value));
  }
}

/** Brings a coordinate into the view from the other side, once it is `margin` beyond an edge. */
export function wrap(value: number, size: number, margin: number): number {
  const span = size + 2 * margin;
  return (((value % span) + span) % span) - margin;
}

function drawSky(pen: Pen, time: number): void {
  box(pen, fade(pen, 0, 330, ['#1c1a45', '#42306f', '#9a4f88', '#f08a7c', '#ffc78f']), 0, 0, VIEW.width, VIEW.height);
  const random = seededRandom(1);
  for (let star = 0; star < 70; star++) {
    const [x, y] = [random() * VIEW.width, random() * 170];
    pen.globalAlpha = (1 - y / 170) * (0.65 + 0.35 * Math.sin(time / 25 + star));
    oval(pen, '#fff', x, y, 0.5 + random() * 0.7);
  }
  pen.globalAlpha = 1;
  glow(pen, '#ffd9a080', 560, 190, 170);
  oval(pen, '#ffedc2', 560, 190, 40);
}

function drawClouds(pen: Pen, shift: number): void {
  const random = seededRandom(5);
  for (let cloud = 0; cloud < 6; cloud++) {
    const [width, y] = [90 + random() * 90, 70 + random() * 120];
    const x = wrap(cloud * 210 + shift * (0.6 + random()), VIEW.width, 220);
    box(pen, '#ffc4c424', x, y, width, 12, 6);
    box(pen, '#ffc4c424', x + width * 0.25, y - 9, width * 0.45, 9, [9, 9, 0, 0]);
  }
}

/** Calls `draw` for each of an endless row of things that is in view, with random numbers that are its own. */
function eachInView(scroll: number, spacing: number, draw: (x: number, random: () => number) => void): void {
  for (let i = Math.floor(scroll / spacing) - 2; i * spacing < scroll + VIEW.width + 2 * spacing; i++) {
    draw(i * spacing - scroll, seededRandom(i * 100 + spacing));
  }
}

function drawMountains(pen: Pen, { base, height, spacing, colors }: (typeof MOUNTAINS)[number], scroll: number): void {
  const ridge: number[] = [];
  eachInView(scroll, spacing, (x, random) => ridge.push(x + random() * 40, base - random() * height));
  const outline = [-200, VIEW.height, ...ridge, VIEW.width + 200, VIEW.height];
  polygon(pen, fade(pen, base - height, base + 20, colors), outline);
}

function drawForest(pen: Pen, layer: (typeof FORESTS)[number], scroll: number, wind: number): void {
  const { base, spacing, color } = layer;
  box(pen, color, 0, base, VIEW.width, VIEW.height - base);
  eachInView(scroll, spacing, (left, random) => {
    const [x, height] = [left + random() * spacing, layer.height * (0.55 + random() * 0.7)];
    for (let tier = 0; tier < 3; tier++) {
      const [bottom, reach] = [base + 1 - tier * height * 0.25, height * (0.27 - tier * 0.055)];
      polygon(pen, color, [
        x - reach,
        bottom,
        x + reach,
        bottom,
        x + (wind * height * tier) / 3000,
        bottom - height / 2,
      ]);
    }
  });
}
