import { createRewind } from '../../../lib/index.js';
import { track } from '../contenders/tickback.js';
import { captioned, table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';
import { workloadNamed } from '../workloads/index.js';
import { PLAIN } from '../workloads/workload.js';

interface Figures {
  firstFrame: number;
  /** Shows work that is put off past the first frame, such as generating code. */
  worstEarlyRecord: number;
}

const ROWS = ['small', 'dense'];
const EARLY_TICKS = 120;

function measure({ row }: Cell): Figures {
  const workload = workloadNamed(row);
  const state = workload.create();
  const start = performance.now();
  const rewind = createRewind();
  rewind.track('game', state);
  rewind.record();
  const firstFrame = performance.now() - start;

  let worst = 0;
  for (let tick = 0; tick < EARLY_TICKS; tick++) {
    workload.step(state, tick, PLAIN);
    const before = performance.now();
    rewind.record();
    worst = Math.max(worst, performance.now() - before);
  }
  return { firstFrame: firstFrame * 1000, worstEarlyRecord: worst * 1000 };
}

function report(figure: Lookup<Figures>): Report {
  const rows = ROWS.map((row: string): string[] => [
    row,
    time(figure(row, track.name, 'firstFrame')),
    time(figure(row, track.name, 'worstEarlyRecord')),
  ]);
  return {
    text: captioned(
      '`createRewind`, `track` and the first `record()`, in a new process that has loaded the module.',
      table(['', 'To the first frame', `Worst of the next ${EARLY_TICKS} records`], rows),
    ),
    targets: [atMost('small: start-up', figure('small', track.name, 'firstFrame'), 10_000, time)],
  };
}

export const startUp: Section<Figures> = {
  name: 'start-up',
  title: 'Start-up',
  cells: (): Cell[] => grid(ROWS, [track]),
  measure,
  report,
};
