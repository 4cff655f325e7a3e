import type { Bug } from './bugs.js';
import { NO_KEYS, type Keys } from './state.js';

/** Hold these keys for that many ticks. */
type Step = [ticks: number, ...held: (keyof Keys)[]];

const STEPS: Record<Bug, Step[]> = {
  // Climb the first ledge and leap off its far side.
  floor: [[130, 'right'], [40, 'right', 'jump'], [5, 'right'], [35, 'right', 'jump'], [30, 'right'], [30]],
  // Walk, stop, and dash from a standstill.
  nan: [[20, 'right'], [40], [1, 'dash'], [30]],
  // Stand where the first slime can see the player, but not reach.
  flicker: [[42, 'right'], [200]],
};

/** The keys for each tick of a few seconds' play that, from a new game, runs into that bug if it is switched on. */
export function keysThatReach(bug: Bug): Keys[] {
  return playSteps(STEPS[bug]);
}

export function playSteps(steps: Step[]): Keys[] {
  return steps.flatMap(([ticks, ...held]) => {
    const keys = { ...NO_KEYS };
    for (const key of held) keys[key] = true;
    return Array<Keys>(ticks).fill(keys);
  });
}
