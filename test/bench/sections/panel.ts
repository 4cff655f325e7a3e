import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import type * as InPage from '../measure/panel.js';
import { bundle } from '../runner/bundle.js';
import { captioned, table, time, whole } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

declare const bench: typeof InPage;

const [ROW, CONTENDER] = ['panel', 'tickback'];
const PATIENCE_MS = 300_000;

const openTab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();
const press = (page: Page, name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
const see = (page: Page, selector: string): Promise<void> => page.locator(selector).first().waitFor();

async function enter(page: Page, label: string, text: string): Promise<void> {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

async function readToEnd(page: Page, selector: string): Promise<void> {
  await see(page, selector);
  await page.locator('.reading').first().waitFor({ state: 'detached' });
}

/** In order: each starts where the one before left the panel, and ends when its answer is on the screen. */
const ACTIONS: Record<string, (page: Page, file: string) => Promise<void>> = {
  async 'Open the list in the tree, live'(page) {
    await page.evaluate(() => bench.mount());
    for (const path of ['game', 'game.units']) await page.locator(`[data-path="${path}"]`).click();
    await see(page, '[data-path="game.units.5"]');
  },
  async 'List the events of the whole history'(page) {
    await openTab(page, 'Events');
    await readToEnd(page, '.event');
  },
  async 'Graph a path over the whole history'(page) {
    await openTab(page, 'Graphs');
    await enter(page, 'Add a graph', 'game.units.150.pos');
    await readToEnd(page, '[aria-label="game.units.150.pos"] .chart');
  },
  async 'Sort the table, live'(page) {
    await openTab(page, 'Table');
    await press(page, 'hp');
    await see(page, '[aria-rowindex="3"] [data-path="game.units.1000.hp"]');
  },
  async 'Count the memory by path'(page) {
    await openTab(page, 'Memory');
    await see(page, '.costs li');
  },
  async 'Search the state'(page) {
    await openTab(page, 'State');
    await enter(page, 'Search the state', 'units.1999.hp');
    await see(page, '[data-path="game.units.1999.hp"]');
  },
  async 'Find a condition that no frame has'(page) {
    await enter(page, 'Find a frame', 'game.time < 0');
    await see(page, 'text=No frame from');
  },
  async 'Drag across the timeline'(page) {
    const { x, y, width } = (await page.getByRole('slider').boundingBox())!;
    await page.mouse.move(x + width - 2, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 8, { steps: 20 });
    await page.mouse.up();
  },
  async 'Diff two distant frames'(page) {
    await openTab(page, 'Diff');
    await enter(page, 'From frame', String(Number(await page.getByRole('slider').getAttribute('aria-valuemin')) + 1));
    await see(page, 'text=/[\\d,]{4,} differences/');
  },
  async 'Ask why'(page) {
    await openTab(page, 'State');
    await enter(page, 'Search the state', 'game.time');
    await page.locator('[data-path="game.time"]').click();
    await press(page, 'Why?');
    await see(page, '.why');
  },
  async 'Edit a value in a pause'(page) {
    await press(page, 'Edit');
    await enter(page, 'New value of game.time', '-7');
    await see(page, '.current >> text=-7');
  },
  async 'Replay 600 frames'(page) {
    await openTab(page, 'Replay');
    const last = Number(await page.getByRole('slider').getAttribute('aria-valuemax'));
    await enter(page, 'Replay from frame', String(last - 600));
    await press(page, 'Replay');
    await see(page, 'text=600 frames replayed exactly');
  },
  async 'Continue from the past, and undo it'(page) {
    await page.getByRole('slider').press('ArrowLeft');
    await press(page, 'Continue from here');
    const undo = page.getByRole('button', { name: /^Undo/ }).first();
    await undo.click();
    await see(page, 'text=Back to live');
  },
  async 'Save the recording'(page, file) {
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save the recording')]);
    await download.saveAs(file);
  },
  async 'Open the saved file'(page, file) {
    await openTab(page, 'State');
    await page.locator('.tools input[type=file]').setInputFiles(file);
    await see(page, 'text=Viewing');
    await see(page, '[data-path="game.time"]');
    await openTab(page, 'Events');
    await readToEnd(page, '.event');
  },
};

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
  const names = Object.keys(ACTIONS);
  const longTasks = (name: string): number => figure(`${name} long tasks`);
  const rows = names.map((name) => [name, whole(longTasks(name)), time(figure(name)), time(figure(`${name} wait`))]);
  const caption = `In Chromium, on ${whole(figure('entities'))} entities and ${whole(figure('frames'))} frames, with 100 entities moving in each. The browser counts the long tasks. A message's wait can span several tasks: a slice of the panel's, the game's tick and the browser's drawing.`;
  const total = names.reduce((sum, name) => sum + longTasks(name), 0);
  return {
    text: captioned(caption, table(['', 'Tasks over 50 ms', 'Longest wait of a message', 'Until the answer'], rows)),
    targets: [atMost("The panel's tasks over 50 ms", total, 0, whole)],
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
