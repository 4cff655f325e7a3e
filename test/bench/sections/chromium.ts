import { findChromium } from '../../../scripts/chromium.js';
import { colyseus } from '../contenders/colyseus.js';
import type { Contender } from '../contenders/contender.js';
import { FIELD } from '../contenders/index.js';
import { track } from '../contenders/tickback.js';
import type { TickTimes } from '../measure/driver.js';
import type * as InPage from '../measure/ticks-only.js';
import { bundle } from '../runner/bundle.js';
import { captioned, table, time } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';

/** The global that the page's script defines. */
declare const bench: typeof InPage;

const ROWS = ['small', 'dense'];
/** Never contacted: the page is answered from memory. A local name makes it a secure context. */
const ADDRESS = 'http://localhost/';
/** These make the page's timer count in steps of 5 µs, not 100. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

function cells(quick: boolean): Cell[] {
  return grid(ROWS, quick ? [colyseus, track] : FIELD);
}

async function measure({ row, contender }: Cell, quick: boolean): Promise<TickTimes> {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error('No Chrome or Chromium was found. `npm test` installs one; or set CHROME_PATH.');
  const content = await bundle('test/bench/measure/ticks-only.ts', { format: 'iife', globalName: 'bench' });
  const playwright = await import('playwright-core');
  const browser = await playwright.chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', headers: ISOLATED, body: '' }));
    await page.goto(ADDRESS);
    if (!(await page.evaluate('crossOriginIsolated')))
      throw new Error("The page's timer is too coarse to time a tick.");
    await page.addScriptTag({ content });
    return await page.evaluate((args): TickTimes => bench.measureTicks(...args), [row, contender, quick] as const);
  } finally {
    await browser.close();
  }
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
