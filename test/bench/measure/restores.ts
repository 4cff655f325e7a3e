import { fraction } from '../workloads/chance.js';
import { PLAIN, type Workload } from '../workloads/workload.js';
import { firstDifference } from './difference.js';
import type { Driver } from './driver.js';
import { sample, type Limit } from './effort.js';
import { median } from './statistics.js';

/** The median µs of a seek to a random frame. NaN where nothing is recorded. */
export function timeSeeks({ run: { history }, first, framesHeld }: Driver, limit: Limit): number {
  if (!history) return NaN;
  return median(
    sample(limit, (index: number): void => {
      history.seek(first + Math.floor(fraction(index, 7) * framesHeld));
    }),
  );
}

/** The µs of the slowest step back from the newest frame. Call it before any seek: the first step may be the worst. */
export function timeWorstStepBack({ run: { history }, first, last }: Driver, { count, ms }: Limit): number {
  if (!history) return NaN;
  return Math.max(
    ...sample({ count: Math.min(count, last - first), ms }, (index: number): void => {
      history.stepBackTo(last - index - 1);
    }),
  );
}

/**
 * Throws unless `count` frames, spread over the history, restore to what the bare game had in them.
 * They are reached by turns with a seek and with a step back.
 * Call it after all timing, since it runs the game's code on objects of other shapes.
 */
export function checkRestores({ run: { history }, first, last }: Driver, workload: Workload, count: number): void {
  if (!history) return;
  const expected = workload.create();
  let tick = 0;
  for (let index = 0; index < count; index++) {
    const frame = first + Math.floor(((index + fraction(index, 8)) / count) * (last - first));
    while (tick < frame) workload.step(expected, tick++, PLAIN);
    const stepping = index % 2 === 1;
    history.seek(stepping ? frame + 1 : frame);
    if (stepping) history.stepBackTo(frame);
    const difference = firstDifference(history.shown(), expected);
    if (difference !== undefined) {
      throw new Error(
        `Wrong restore: after a ${stepping ? 'step back' : 'seek'} to frame ${String(frame)}, ${difference}.`,
      );
    }
  }
}
