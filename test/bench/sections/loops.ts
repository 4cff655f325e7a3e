import type { Contender } from '../contenders/contender.js';
import { loop, loopWithoutOutsideWrites, track } from '../contenders/tickback.js';
import type { TickTimes } from '../measure/driver.js';
import { measureTicks } from '../measure/ticks-only.js';
import { table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

const ROWS = ['small', 'dense'];
const WAYS = [track, loop, loopWithoutOutsideWrites];
const HEADER = ['Median tick', '`record()`', '`loop`', '`loop`, `outsideWrites: false`'];

export const loops: Section<TickTimes> = {
  name: 'loop',
  title: '`loop` beside `record()`',
  cells: (): Cell[] => grid(ROWS, WAYS),
  // A median alone is steady after a short run.
  measure: ({ row, contender }: Cell): TickTimes => measureTicks(row, contender, true),
  report(figure: Lookup<TickTimes>): Report {
    const line = (row: string): string[] => [
      row,
      ...WAYS.map(({ name }: Contender) => time(figure(row, name, 'tick'))),
    ];
    const ratio = figure('dense', loop.name, 'tick') / figure('dense', track.name, 'tick');
    return { text: [table(HEADER, ROWS.map(line))], targets: [atMost('dense: `loop` ÷ `record()`', ratio, 1.3)] };
  },
};
