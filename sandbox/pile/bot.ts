import { seededRandom } from '../seeded-random.js';
import type { Poke } from './simulation.js';

/** Returns a function to call once a tick. It pokes about once a second, the same way for the same seed. */
export function createPoker(seed: number): () => Poke[] {
  const random = seededRandom(seed);
  return () => {
    if (random() > 1 / 60) return [];
    const x = 150 + random() * 500;
    return [random() < 0.5 ? { kind: 'blast', x, y: 360 } : { kind: 'drop', x, y: 60 }];
  };
}
