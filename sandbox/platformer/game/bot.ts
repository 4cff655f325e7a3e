import { seededRandom } from '../../seeded-random.js';
import { NO_KEYS, type Keys } from './state.js';

/** Returns a function to call once a tick. It mashes keys, the same way for the same seed, in one reused object. */
export function createBot(seed: number): () => Keys {
  const random = seededRandom(seed);
  const keys = { ...NO_KEYS };
  let ticks = 0;
  return () => {
    // It leans one way for a minute and then the other, so that it sees the whole level.
    const leaningRight = Math.floor(ticks++ / 3600) % 2 === 0;
    if (random() < 0.05) {
      const moving = random() < 0.8;
      const rightwards = random() < (leaningRight ? 0.75 : 0.25);
      keys.right = moving && rightwards;
      keys.left = moving && !rightwards;
    }
    if (random() < (keys.jump ? 0.06 : 0.04)) keys.jump = !keys.jump;
    keys.dash = random() < 0.01;
    return keys;
  };
}
