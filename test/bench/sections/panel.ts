import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as InPage from '../measure/panel.js';
import { bundle } from '../runner/bundle.js';
import { captioned, table, time, whole } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';
import { ACTIONS, CONSOLE } from './panel-actions.js';

declare const bench: typeof InPage;

const [ROW, CONTENDER] = ['panel', 'tickback'];
const PATIENCE_MS = 300_000;

/** Times are in microseconds. */
type Figures = Record<string, number>;

async function measure(_: Cell, quick: boolean): Promise<Figures> {
  const script = await bundle('test/bench/measure/panel.ts', { format: 'iife', globalName: 'bench' });
  const [entities, frames] = quick ? [2000, 1500] : [10_000, 36_000];
  const folder = mkdtempSync(join(tmpdir(), 'tickback-'));
  return inChromium(script, async (page) => {
    page.setDefaultTimeout(PATIENCE_MS);
    const kept = await page.evaluate((args) => bench.record(...args), [entities, frames] as const);
    const figures: Figures = { entities, frames: kept };
    // The first locator has Playwright compile its own script in the page, which is no task of the panel's.
    await page.getByRole('tab').count();
    await page.evaluate(() => bench.start());
    await page.evaluate(() => bench.stall(60));
    if ((await page.evaluate(() => bench.takeDelays())).longTasks === 0)
      throw new Error('The browser did not report a task of 60 ms, so its count of long tasks would mean nothing.');
    for (const [name, act] of Object.entries(ACTIONS)) {
      await page.evaluate(() => bench.takeDelays());
      const start = performance.now();
      await act(page, join(folder, 'saved.tickback'));
      figures[`${name} wait`] = (performance.now() - start) * 1000;
      const { longestWait, longTasks } = await page.evaluate(() => bench.takeDelays());
      figures[name] = longestWait * 1000;
      figures[`${name} long tasks`] = longTasks;
    }
    return figures;
  }).finally(() => rmSync(folder, { recursive: true }));
}

function report(lookUp: Lookup<Figures>): Report {
  const figure = (name: string): number => lookUp(ROW, CONTENDER, name);
  const browsing = Object.keys(ACTIONS).filter((name) => !name.startsWith(CONSOLE));
  const lines = Object.keys(ACTIONS).filter((name) => name.startsWith(CONSOLE));
  const longTasks = (name: string): number => figure(`${name} long tasks`);
  const waits = (name: string): string[] => [time(figure(name)), time(figure(`${name} wait`))];
  const WAITS = ['Longest wait of a message', 'Until the answer'];
  const browsingTable = captioned(
    `In Chromium, on ${whole(figure('entities'))} entities and ${whole(figure('frames'))} frames, with 100 entities moving in each. Browsing aims at no task over 50 ms, as the browser counts them. A message's wait can span several tasks: a slice of the panel's, the game's tick and the browser's drawing.`,
    table(
      ['Browsing', 'Tasks over 50 ms', ...WAITS],
      browsing.map((name) => [name, whole(longTasks(name)), ...waits(name)]),
    ),
  );
  const consoleTable = captioned(
    'A console line may run in one piece, however long, so these have no target.',
    table(
      ['Console', ...WAITS],
      lines.map((name) => [name.slice(CONSOLE.length), ...waits(name)]),
    ),
  );
  const total = browsing.reduce((sum, name) => sum + longTasks(name), 0);
  return {
    text: [...browsingTable, ...consoleTable],
    summary: [
      `In Chromium, on ${whole(figure('entities'))} entities and ${whole(figure('frames'))} frames, ${browsing.length} ways of browsing had ${whole(total)} ${total === 1 ? 'task' : 'tasks'} over 50 ms. The longest console line held up the page for ${time(Math.max(...lines.map(figure)))}.`,
    ],
    targets: [atMost('Browsing the panel, without console lines: tasks over 50 ms', total, 0, whole)],
  };
}

export const panel: Section<Figures> = {
  name: 'panel',
  title: 'The panel on a large game',
  cells: (): Cell[] => grid([ROW], [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
