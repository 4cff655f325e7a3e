import { track } from '../contenders/tickback.js';
import { Driver } from '../measure/driver.js';
import { retainedBytes } from '../measure/memory.js';
import { checkRestores } from '../measure/restores.js';
import { captioned, size, table, times, whole } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost } from '../runner/targets.js';
import { fresh } from '../workloads/crowds.js';
import { small } from '../workloads/small.js';

interface Figures {
  ticks: number;
  framesHeld: number;
  /** The most that memory grew after the first frames. */
  peakBytes: number;
  ownPeakBytes: number;
}

const TEN_MINUTES = 10 * 60 * 60;
const SMALL_BUDGET = 4_000_000;
const DEFAULT_BUDGET = 64 * 2 ** 20;
const WEIGHINGS = 4;

function playTenMinutes(driver: Driver, weigh: () => void): void {
  driver.advance(TEN_MINUTES - driver.framesHeld);
  weigh();
}

/** Fills the ring and then replaces all of it, since a leak shows only after evictions. */
function turnTheRingOver(driver: Driver, weigh: () => void): void {
  while (driver.first === 0) driver.advance(1);
  const stride = Math.ceil(driver.last / WEIGHINGS);
  for (let turn = 0; turn < WEIGHINGS; turn++) {
    driver.advance(stride);
    weigh();
  }
}

function measure({ row }: Cell): Figures {
  const workload = row === small.name ? { ...small, maxBytes: SMALL_BUDGET } : fresh;
  const driver = new Driver(track.start(workload));
  driver.advance(1);
  const before = retainedBytes();
  const peak = { peakBytes: 0, ownPeakBytes: 0 };
  (workload === fresh ? turnTheRingOver : playTenMinutes)(driver, (): void => {
    peak.peakBytes = Math.max(peak.peakBytes, retainedBytes() - before);
    peak.ownPeakBytes = Math.max(peak.ownPeakBytes, driver.run.history?.bytes?.() ?? NaN);
  });
  checkRestores(driver, workload, 2);
  return { ticks: driver.last, framesHeld: driver.framesHeld, ...peak };
}

function report(figure: Lookup<Figures>): Report {
  const own = (row: string, key: keyof Figures): number => figure(row, track.name, key);
  const line = (row: string, budget: string): string[] => [
    `${row}, ${budget}`,
    whole(own(row, 'ticks')),
    whole(own(row, 'framesHeld')),
    size(own(row, 'peakBytes')),
    size(own(row, 'ownPeakBytes')),
  ];
  const rows = [
    line(small.name, '`maxBytes` 4 MB'),
    line(fresh.name, `default \`maxBytes\` (${size(DEFAULT_BUDGET)})`),
  ];
  const freshPeak = Math.max(own(fresh.name, 'peakBytes'), own(fresh.name, 'ownPeakBytes'));
  return {
    text: captioned(
      'Measured growth is from the first frames on, and includes the code that was compiled meanwhile.',
      table(['', 'Ticks', 'Frames held', 'Measured growth', '`history.bytes`'], rows),
    ),
    targets: [
      atLeast('small: frames that 4 MB holds', own(small.name, 'framesHeld'), TEN_MINUTES, whole),
      atMost('fresh: memory ÷ `maxBytes`', freshPeak / DEFAULT_BUDGET, 1, times),
    ],
  };
}

export const budgets: Section<Figures> = {
  name: 'budget',
  title: 'Within `maxBytes`',
  cells: (): Cell[] => grid([small.name, fresh.name], [track]),
  measure,
  repeats: (): boolean => false,
  report,
};
