import { randomSequence } from '../../lib/base/random.js';
import { Archive } from '../../lib/explore/search/archive.js';

const root = { previous: undefined, ticks: 0, depth: 0, countedIn: 0 };
const after = (previous) => ({ previous, ticks: 1, depth: previous.depth + 1, countedIn: 0 });

test('a full archive forgets states at crowded places, and keeps a rare place', () => {
  const archive = new Archive(randomSequence(1), { states: 100, steps: 1e6, checkpointBytes: 0 });
  archive.add({ place: 2, progress: 0, step: after(root) });
  for (let progress = 0; progress < 5000; progress++) archive.add({ place: 1, progress, step: after(root) });
  expect(archive.states.size).toBeLessThanOrEqual(100);
  expect([...archive.states.values()].filter(({ place }) => place === 2)).toHaveLength(1);
});

test('checkpoints stay within their bytes, and the one used last stays', () => {
  const archive = new Archive(randomSequence(1), { states: 100, steps: 1e6, checkpointBytes: 100_000 });
  const steps = Array.from({ length: 50 }, () => after(root));
  for (const step of steps) {
    archive.keep(step, { snapshot: { keyframe: { cellCount: 1000, rowCount: 10 } } });
    archive.checkpointAt(steps[0]);
  }
  const kept = steps.filter((step) => archive.checkpointAt(step));
  expect(kept).toEqual([steps[0], ...steps.slice(-4)]);
});
