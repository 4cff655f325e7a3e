import { openGame, playFor, until } from '../page/pages.js';
import { useBrowser } from '../support/browser.js';
import { bundleScript } from '../support/bundle.js';

const browser = useBrowser();

const GAME = `
  var game = { steps: 0, keys: 0 };
  setInterval(() => game.steps++, 10);
  addEventListener('keydown', () => game.keys++);`;

/** Another copy of tickback, which loads after the script tag has patched the page and paused the game. */
async function openWithLateCopy(source) {
  const page = await openGame(browser, GAME);
  await playFor(page, 5);
  await page.evaluate('rewind.pause()');
  await page.addScriptTag({ content: bundleScript(source) });
  return page;
}

test('a flight recorder that loads after the script tag keeps real time, and changes nothing in the game', async () => {
  const page = await openWithLateCopy(`
    import { startFlightRecorder } from 'tickback/browser';
    import { openDatabase, readRuns } from './lib/browser/database.js';
    rewind.resume();
    const draws = Math.random;
    window.tools = { draws: 0, runs: async () => readRuns(await openDatabase()) };
    Math.random = () => (tools.draws++, draws());
    startFlightRecorder(rewind, { everyMs: 200 });
    rewind.seek(1);`);
  const started = Date.now();
  await until(page, 'tools.runs().then((runs) => runs.length > 0)');
  const [{ savedAt }] = await page.evaluate('tools.runs()');
  expect(savedAt).toBeGreaterThan(started - 1000);
  expect(await page.evaluate('[rewind.paused, rewind.frame, tools.draws]')).toEqual([true, 1, 0]);
  await Promise.all([page.waitForEvent('download'), page.keyboard.press('F8')]);
});

test('a panel that loads after the script tag works while the game is paused, and stores its settings', async () => {
  const page = await openWithLateCopy(`import { mountPanel } from 'tickback/panel'; mountPanel(rewind);`);
  await page.locator('[data-path="game"]').click();
  await page.evaluate('rewind.seek(2)');
  await page.locator('[role=slider][aria-valuenow="2"]').waitFor();
  await page
    .locator('[data-path="game.steps"]')
    .getByText(String(await page.evaluate('game.steps')))
    .waitFor();
  await until(page, `JSON.parse(localStorage.getItem('tickback.panel')).open.includes('game')`);
});

test('a late copy reads the real clock, timers and storage', async () => {
  const page = await openWithLateCopy(`
    import { host, realNow, realStorage } from './lib/base/host.js';
    const [start, paused] = [realNow(), performance.now()];
    realStorage().setItem('best', '7');
    window.tools = new Promise((resolve) => host.setInterval(() => {
      resolve([realNow() - start >= 40, performance.now() - paused, realStorage().getItem('best')]);
    }, 50));`);
  expect(await page.evaluate('tools')).toEqual([true, 0, '7']);
});

test('a second copy of the page adapter leaves the first in charge of the game', async () => {
  const page = await openWithLateCopy(`import 'tickback/adapters/page';`);
  await page.evaluate(`rewind.resume(); game.late = 0; setInterval(() => game.late++, 10)`);
  await until(page, 'game.late > 3');
  const [frame, late] = await page.evaluate('rewind.pause(), [rewind.frame, game.late]');
  await page.waitForTimeout(100);
  expect(await page.evaluate('[rewind.frame, game.late]')).toEqual([frame, late]);
});
