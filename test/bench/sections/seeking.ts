import { track } from '../contenders/tickback.js';
import { Driver } from '../measure/driver.js';
import { checkRestores, timeSeeks } from '../measure/restores.js';
import { median } from '../measure/statistics.js';
import { table, time, whole } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';
import { small } from '../workloads/small.js';

type Figures = Record<'short' | 'long', number>;

const FRAMES: Figures = { short: 1800, long: 36_000 };
const TURNS = 5;
/** Leaves room for noise, and for a long history that is out of the processor's cache. */
const NO_GROWTH = 1.5;

function recorded(frames: number): Driver {
  const driver = new Driver(track.start(small));
  driver.advance(frames - 1);
  return driver;
}

/** Both histories are in one process and take turns, so that they meet the same compiled code. */
function measure(): Figures {
  const drivers = [recorded(FRAMES.short), recorded(FRAMES.long)];
  const turns = Array.from({ length: TURNS }, (): number[] =>
    drivers.map((driver: Driver): number => timeSeeks(driver, { count: 300, ms: 100 })),
  );
  for (const driver of drivers) checkRestores(driver, small, 4);
  return { short: median(turns.map(([short]): number => short)), long: median(turns.map(([, long]): number => long)) };
}

function report(figure: Lookup<Figures>): Report {
  const seek = (length: keyof Figures): number => figure(small.name, track.name, length);
  const rows = (['short', 'long'] as const).map((length): string[] => [
    `${whole(FRAMES[length])} frames`,
    time(seek(length)),
  ]);
  return {
    text: [table(['small', 'Random seek'], rows)],
    targets: [atMost('seek in a long history ÷ in a short one', seek('long') / seek('short'), NO_GROWTH)],
  };
}

export const seeking: Section<Figures> = {
  name: 'seek',
  title: 'Seek time and the length of the history',
  cells: (): Cell[] => grid([small.name], [track]),
  measure,
  report,
};
