import type { Page } from 'playwright-core';
import type * as InPage from '../measure/panel.js';

declare const bench: typeof InPage;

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

/** Types each line into the console, and waits for an answer that is no refusal. */
async function runLines(page: Page, ...lines: string[]): Promise<void> {
  await openTab(page, 'Console');
  for (const line of lines) {
    const entry = page.locator('.console-entry').nth(await page.locator('.console-entry').count());
    await page.getByRole('combobox', { name: 'Console' }).fill(line);
    await page.keyboard.press('Enter');
    const answer = await entry.locator('.console-answer').textContent();
    if (await entry.evaluate(({ classList }) => classList.contains('failed'))) throw new Error(`${line}: ${answer}`);
  }
}

const frameShown = async (page: Page): Promise<number> =>
  Number(await page.getByRole('slider').getAttribute('aria-valuenow'));

/** Waits for the panel to show a frame that is at least so far from the one that it shows now. */
async function movesOn(page: Page, frames: number): Promise<void> {
  for (const start = await frameShown(page); Math.abs((await frameShown(page)) - start) < frames;)
    await page.waitForTimeout(20);
}

const seeMode = (page: Page, mode: string): Promise<void> => see(page, `.mode >> text=${mode}`);

/** Starts the name of each action that types console lines. */
export const CONSOLE = 'Console: ';

/** In order: each starts where the one before left the panel, and ends when its answer is on the screen. */
export const ACTIONS: Record<string, (page: Page, file: string) => Promise<void>> = {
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
  async 'Go to the previous change of a value'(page) {
    await openTab(page, 'State');
    await enter(page, 'Search the state', 'game.units.150');
    await page.locator('[data-path="game.units.150"]').click();
    await Promise.all([movesOn(page, 1), press(page, 'Previous change')]);
  },
  async 'Play backwards, and loop a range'(page) {
    for (const button of ['Play backwards', 'Loop']) {
      await press(page, button);
      await seeMode(page, 'Playing');
      await movesOn(page, 20);
      await press(page, 'Pause');
      await seeMode(page, 'Paused');
    }
  },
  async 'Filter the table, and edit a cell'(page) {
    await openTab(page, 'Table');
    await enter(page, 'Filter rows', 'hp == 0');
    await see(page, 'text=/^\\d+ of [\\d,]+ rows/');
    await page.locator('[data-path="game.units.1000.pos.y"]').dblclick();
    await enter(page, 'New value of game.units.1000.pos.y', '77');
    await see(page, '[data-path="game.units.1000.pos.y"] >> text=77');
  },
  async 'Delete a row, and insert one'(page) {
    await press(page, 'Delete the row');
    await see(page, 'text=/,999 rows/');
    await press(page, 'Insert a row');
    await see(page, 'text=/,000 rows/');
  },
  async 'Continue from the past'(page) {
    await press(page, 'Continue from here');
    await seeMode(page, 'Live');
    await movesOn(page, 5);
  },
  async 'Overlay the discarded run'(page) {
    await openTab(page, 'Graphs');
    await press(page, 'Overlay the discarded run');
    await readToEnd(page, '.legend >> text=other run');
  },
  async 'Undo the continuing'(page) {
    await press(page, 'Undo');
    await seeMode(page, 'Paused');
  },
  async 'Go back to live'(page) {
    await openTab(page, 'State');
    await press(page, 'Back to live');
    await seeMode(page, 'Live');
    await movesOn(page, 5);
  },
  async 'Break when the list changes'(page) {
    await enter(page, 'Search the state', 'game.units');
    await page.locator('[data-path="game.units"]').click();
    await press(page, 'Break');
    await see(page, 'text=Paused by a breakpoint');
    await press(page, 'Break');
    await press(page, 'Back to live');
    await seeMode(page, 'Live');
  },
  async 'Find a condition on every member, cancel, and break on it'(page) {
    await enter(page, 'Find a frame', 'game.units.*.hp < 0');
    await movesOn(page, 20);
    // A quick run's search may be over by now.
    await page.getByLabel('Cancel the search').evaluateAll(([button]) => (button as HTMLElement | undefined)?.click());
    await press(page, 'Break when this becomes true');
    await movesOn(page, 20);
    await press(page, 'Remove the breakpoint game.units.*.hp < 0');
  },
  'Console: print a list, and a field of each member': (page) => runLines(page, 'game.units', 'game.units.*.pos.x'),
  'Console: print arithmetic, and a mistyped field': (page) => runLines(page, 'game.units.*.hp * 2', 'game.units.*.HP'),
  'Console: set a field of each member': (page) => runLines(page, 'game.units.*.pos.y = 3'),
  'Console: add to a field of each member': (page) => runLines(page, 'game.units.*.hp += game.units.*.id'),
  async 'Console: watch and pin a field of each member'(page) {
    await runLines(page, 'watch game.units.*.hp', 'cpin game.units.*.pos.y 5');
    await movesOn(page, 20);
    await runLines(page, 'unpin', 'unwatch');
  },
  async 'Console: freeze a field of each member, then pin it to a changing value'(page) {
    for (const line of ['cpin game.units.*.hp', 'pin game.units.*.pos.y game.time']) {
      await runLines(page, line);
      await movesOn(page, 20);
      await runLines(page, 'unpin');
    }
  },
  'Console: find, plot and why': (page) => runLines(page, 'find game.time < 0', 'plot game.time', 'why game.time'),
  async 'Console: print a past list'(page) {
    await runLines(page, `game.units@${(await frameShown(page)) - 100}`);
  },
  'Console: dump a frame': (page) => runLines(page, 'dump'),
  'Console: save the list': (page) => runLines(page, 'save game.units all'),
  'Console: destroy each member': (page) => runLines(page, 'pause', 'destroy game.units.*'),
  'Console: step back and resume': (page) => runLines(page, 'step -10', 'resume'),
  async 'Save the recording'(page, file) {
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save the recording')]);
    await download.saveAs(file);
  },
  async 'Open the saved file'(page, file) {
    await openTab(page, 'State');
    await enter(page, 'Search the state', 'game.time');
    await page.locator('.tools input[type=file]').setInputFiles(file);
    await see(page, 'text=Viewing');
    await see(page, '[data-path="game.time"]');
    await openTab(page, 'Events');
    await readToEnd(page, '.event');
  },
  async 'Load the file into the game'(page) {
    await openTab(page, 'State');
    await press(page, 'Load into the game');
    await see(page, 'text=Back to live');
    await see(page, '[data-path="game.time"]');
  },
  async 'Overlay a file'(page, file) {
    await openTab(page, 'Graphs');
    await press(page, 'Overlay the discarded run');
    await page.locator('.pane input[type=file]').setInputFiles(file);
    await see(page, 'text=saved.tickback');
    await readToEnd(page, '.legend >> text=other run');
  },
  async 'Console: replace every member from a save, live'(page) {
    await runLines(page, 'resume', 'load game.units all');
    await movesOn(page, 5);
  },
  async 'Console: save the whole game, and load it'(page) {
    await runLines(page, 'save game whole', 'load game whole');
    await movesOn(page, 5);
  },
  async 'Console: replace every member in a pause, and continue'(page) {
    const hp = `${await page.evaluate(() => bench.pathOfLastUnit())}.hp`;
    await openTab(page, 'State');
    await enter(page, 'Search the state', hp);
    await runLines(page, 'step -10', 'load game.units all', `${hp} = 4321`);
    await openTab(page, 'State');
    await see(page, `[data-path="${hp}"] >> text=4321`);
    await press(page, 'Continue from here');
    await seeMode(page, 'Live');
    await movesOn(page, 5);
  },
};
