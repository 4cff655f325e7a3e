import puppeteer from 'puppeteer-core';
import { findChromium } from '../../../scripts/chromium.js';
import { useBrowser } from '../../support/browser.js';
import { until } from '../../support/until.js';
import { expectExact, HEAD, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';

const browser = useBrowser();
const serve = useSites();

const GAME = `
  let [frames, hiddenTicks] = [0, 0];
  const changes = [];
  const show = () => (document.querySelector('p').textContent = JSON.stringify({ changes, hiddenTicks }));
  document.addEventListener('visibilitychange', () => {
    changes.push([document.visibilityState, frames, performance.now()]);
    show();
  });
  setInterval(() => document.hidden && (hiddenTicks++, show()), 20);
  requestAnimationFrame(function loop() {
    document.querySelector('canvas').getContext('2d').fillRect(frames++, changes.length, 1, 1);
    requestAnimationFrame(loop);
  });`;

test('a tab that is hidden and shown again replays in one that stays visible', async () => {
  const html = `${HEAD}${RECORDER_TAG}<body><canvas></canvas><p></p><script src="game.js"></script>`;
  const site = await serve({ 'index.html': html, 'game.js': GAME });
  // Playwright keeps every page visible.
  const testers = await puppeteer.launch({
    executablePath: await findChromium(),
    args: ['--no-sandbox', '--disable-quic'],
  });
  let file, shown;
  try {
    const tester = await testers.newPage();
    await tester.goto(site.url);
    await until(() => tester.evaluate('frames > 5'));
    await (await testers.newPage()).bringToFront();
    await until(() => tester.evaluate('hiddenTicks > 1'));
    await tester.bringToFront();
    await until(() => tester.evaluate('changes.length === 2 && frames > changes[1][1] + 5'));
    [shown, file] = [await tester.evaluate(`document.querySelector('p').textContent`), await saved(tester)];
  } finally {
    await testers.close();
  }
  expect(JSON.parse(shown).changes.map(([state]) => state)).toEqual(['hidden', 'visible']);

  site.launch = launchOf(file);
  const page = await browser.open(site.url);
  expectExact(await resultOf(page));
  expect(await page.locator('p').textContent()).toBe(shown);
});
