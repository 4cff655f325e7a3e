import { contenderNamed } from '../contenders/index.js';
import { bare, clone, json } from '../contenders/snapshots.js';
import { loop, track } from '../contenders/tickback.js';
import { Driver } from '../measure/driver.js';
import { checkRestores } from '../measure/restores.js';
import { median } from '../measure/statistics.js';
import { captioned, size, table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { SHAPES } from '../workloads/shapes.js';

type Figures = Record<'cold' | 'warm' | 'bytes', number>;

const COLD_TICKS = 150;

function measure({ row, contender }: Cell, quick: boolean): Figures {
  const shape = SHAPES.find(({ name }) => name === row)!;
  const driver = new Driver(contenderNamed(contender).start(shape));
  // A peer's copy costs the same in every tick, so a slow one is cut short.
  const ms = contenderNamed(contender).role === 'peer' ? 300 : Infinity;
  const cold = driver.sample({ count: COLD_TICKS, ms });
  const warm = driver.sample({ count: quick ? shape.ticks / 4 : shape.ticks, ms });
  const bytes = (driver.run.history?.bytes?.() ?? NaN) / driver.framesHeld;
  checkRestores(driver, shape, 2);
  return { cold: cold.reduce((sum, each) => sum + each) / cold.length, warm: median(warm), bytes };
}

function report(figure: Lookup<Figures>): Report {
  const rows = SHAPES.map(({ name }): string[] => [
    name,
    ...[bare, clone, json, track, loop].map((contender) => time(figure(name, contender.name, 'warm'))),
    time(figure(name, loop.name, 'cold')),
    size(figure(name, loop.name, 'bytes')),
  ]);
  const header = [
    '',
    'No recording',
    'structuredClone',
    'JSON',
    '`record()`',
    '`loop`',
    '`loop`, cold',
    'Bytes a frame',
  ];
  return {
    text: captioned(
      `Median ticks, with the update. Cold is the mean of a new process's first ${COLD_TICKS} ticks.`,
      table(header, rows),
      SHAPES.map(({ name, holds }) => `- ${name}: ${holds}.`).join('\n'),
    ),
    targets: [],
  };
}

export const shapes: Section<Figures> = {
  name: 'shapes',
  title: 'States of other shapes',
  cells: (): Cell[] =>
    SHAPES.flatMap(({ name, fitsJson }) => grid([name], [bare, clone, ...(fitsJson ? [json] : []), track, loop])),
  measure,
  repeats: (): boolean => false,
  report,
};
