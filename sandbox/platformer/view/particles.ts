import { at, oval, type Pen } from '../../page/pen.js';
import { seededRandom } from '../../seeded-random.js';
import type { Point } from '../game/math.js';
import type { Burst, State } from '../game/state.js';
import { BURST_TICKS, VIEW } from '../game/surroundings.js';
import { wrap } from './scenery.js';

interface Look {
  color: string;
  count: number;
  size: number;
  /** How far the particles fly, and how far they sink on the way. */
  reach: number;
  sink: number;
  /** How far above the burst's place they start. */
  lift: number;
}

const LOOKS: Record<Burst['kind'], Look> = {
  dust: { color: '#ffe9d6b0', count: 6, size: 3.5, reach: 18, sink: -8, lift: 2 },
  dash: { color: '#7df3f7c0', count: 5, size: 4.5, reach: 12, sink: -4, lift: 14 },
  hurt: { color: '#ff9447', count: 14, size: 4, reach: 55, sink: 30, lift: 14 },
  spark: { color: '#fff0b8', count: 14, size: 3, reach: 50, sink: -16, lift: 12 },
  gem: { color: '#ffdd75', count: 12, size: 3.2, reach: 38, sink: -10, lift: 16 },
  heart: { color: '#ff5d73', count: 12, size: 3.5, reach: 38, sink: -24, lift: 16 },
  slime: { color: '#b18cff', count: 16, size: 5, reach: 52, sink: 34, lift: 12 },
  bat: { color: '#d873c9', count: 14, size: 4, reach: 48, sink: 40, lift: 12 },
};

export function drawBursts(pen: Pen, { world }: State): void {
  for (const { kind, x, y, bornAt, seed } of world.bursts) {
    const { color, count, size, reach, sink, lift } = LOOKS[kind];
    const life = Math.min((world.time - bornAt) / BURST_TICKS, 1);
    const random = seededRandom(seed);
    for (let particle = 0; particle < count; particle++) {
      const angle = random() * Math.PI * 2;
      const flown = reach * (0.35 + random() * 0.65) * (1 - (1 - life) ** 3);
      const height = lift + Math.sin(angle) * flown * (kind === 'dust' ? 0.2 : 1) - sink * life ** 2;
      oval(pen, color, x + Math.cos(angle) * flown, y - height, size * (0.5 + random() / 2) * (1 - life));
    }
  }
}

/** Leaves in front of everything, which show where the wind blows. */
export function drawLeaves(pen: Pen, { world, weather }: State, corner: Point): void {
  const random = seededRandom(9);
  for (let leaf = 0; leaf < 22; leaf++) {
    const nearness = 0.8 + random() * 0.6;
    const spin = world.time / 22 + leaf;
    const x = random() * 2000 + (weather.drift.value * 2.5 - corner.x) * nearness + Math.sin(spin) * 8;
    const y = random() * 2000 + (world.time * 0.4 - corner.y) * nearness;
    at(pen, wrap(x, VIEW.width, 10), wrap(y, VIEW.height, 10), () => {
      pen.rotate(Math.sin(spin) + leaf);
      oval(pen, leaf % 2 ? '#ffb3c1b0' : '#ffd9b0a0', 0, 0, 3 * nearness, 1.3 * nearness);
    });
  }
}
