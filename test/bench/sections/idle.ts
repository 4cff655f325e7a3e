import type { Contender } from '../contenders/contender.js';
import { contenderNamed } from '../contenders/index.js';
import { proxy, track, trackedOnly } from '../contenders/tickback.js';
import { Driver } from '../measure/driver.js';
import { median } from '../measure/statistics.js';
import { table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, type Target } from '../runner/targets.js';
import { sparse } from '../workloads/crowds.js';

interface Figures {
  tick: number;
}

const WAYS = [track, proxy, trackedOnly];
const BATCH = 10;
/** `track` does visit each field. No way that also did could be this far ahead of it. */
const AHEAD_OF_A_SCAN = 10;

function measure({ contender }: Cell): Figures {
  const run = contenderNamed(contender).start(sparse);
  // The world has been in motion, as it would be in a game, and then stops.
  new Driver(run).advance(120);
  const still = new Driver({ ...run, update: (): void => undefined });
  still.sample({ count: 5000, ms: 150 });
  return { tick: median(still.sample({ count: 5000, ms: 250 }, BATCH)) };
}

function report(figure: Lookup<Figures>): Report {
  const tick = ({ name }: Contender): number => figure(sparse.name, name, 'tick');
  const rows = WAYS.map((way: Contender): string[] => [way.name, time(tick(way))]);
  return {
    text: [table(['10,000 entities', 'Median tick'], rows)],
    targets: [proxy, trackedOnly].map((way: Contender): Target =>
      atLeast(`idle, ${way.name}: faster than \`track\``, tick(track) / tick(way), AHEAD_OF_A_SCAN),
    ),
  };
}

export const idle: Section<Figures> = {
  name: 'idle',
  title: 'A tick with no writes',
  cells: (): Cell[] => grid([sparse.name], WAYS),
  measure,
  report,
};
