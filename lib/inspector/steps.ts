import { costsOf } from '../recording/costs.js';
import { differences, type Pair } from '../recording/diff.js';
import type { Source } from '../recording/frame-view.js';
import type { PathCost } from '../recording/types.js';
import type { Job } from './slices.js';

export function* differenceSteps(...args: Parameters<typeof differences>): Job<Pair[]> {
  yield;
  return differences(...args);
}

export function* costSteps(source: Source): Job<PathCost[]> {
  yield;
  return costsOf(source);
}
