import { colyseus } from '../contenders/colyseus.js';
import type { Contender } from '../contenders/contender.js';
import { FIELD } from '../contenders/index.js';
import { track } from '../contenders/tickback.js';
import type { TickTimes } from '../measure/driver.js';
import type * as InPage from '../measure/ticks-only.js';
import { bundle } from '../runner/bundle.js';
import { captioned, table, time } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';

/** The global that the page's script defines. */
declare const bench: typeof InPage;

const ROWS = ['small', 'dense'];

function cells(quick: boolean): Cell[] {
  return grid(ROWS, quick ? [colyseus, track] : FIELD);
}

async function measure({ row, contender }: Cell, quick: boolean): Promise<TickTimes> {
  const script = await bundle('test/bench/measure/ticks-only.ts', { format: 'iife', globalName: 'bench' });
  const settings = [row, contender, quick] as const;
  return inChromium(script, (page) => page.evaluate((args): TickTimes => bench.measureTicks(...args), settings));
}

function report(figure: Lookup<TickTimes>): Report {
  const header = ['', ...ROWS.flatMap((row: string): string[] => [`${row}: tick`, '99th pct'])];
  const rows = FIELD.map(({ name }: Contender): string[] => [
    name,
    ...ROWS.flatMap((row: string): string[] => [time(figure(row, name, 'tick')), time(figure(row, name, 'p99'))]),
  ]);
  return {
    text: captioned('One round, with a browser for each cell. Its timer counts in steps of 5 µs.', table(header, rows)),
    targets: [],
  };
}

export const chromium: Section<TickTimes> = {
  name: 'chromium',
  title: 'In Chromium',
  cells,
  measure,
  repeats: (): boolean => false,
  report,
};
