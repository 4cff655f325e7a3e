import { useBrowser } from '../../support/browser.js';
import { until } from '../../support/until.js';
import { expectExact, HEAD, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';
import { BUSY_PAGE, playBusyPage, shownByBusyPage } from './busy-page.js';

const browser = useBrowser();
const serve = useSites();

test('a page of promises, WASM, a socket, a worker and React replays to the same pixels and text', async () => {
  const site = await serve(BUSY_PAGE);
  const tester = await browser.open(site.url);
  await playBusyPage(tester, (size) => tester.setViewportSize(size));
  const [shown, file] = [await shownByBusyPage(tester), await saved(tester)];
  expect(shown.text).toContain('ADA\ntrue\nstorage 1 in 0');
  await until(() => site.sent.length === 4);

  site.launch = launchOf(file);
  const page = await browser.open(site.url);
  const result = await resultOf(page);
  expectExact(result);
  expect(result.warnings).toEqual([]);
  expect(await shownByBusyPage(page)).toEqual(shown);

  // Also in a smaller window on a slow machine, with late assets and another game saved.
  site.delay = (name) => (name.length * 137) % 400;
  const slow = await browser.open(`${site.url}level.json`, { viewport: { width: 500, height: 400 } });
  await slow.evaluate(`localStorage.visits = 7`);
  await (await slow.context().newCDPSession(slow)).send('Emulation.setCPUThrottlingRate', { rate: 3 });
  await slow.goto(site.url);
  expectExact(await resultOf(slow));
  expect(await shownByBusyPage(slow)).toEqual(shown);

  await slow.goto(`${site.url}level.json`);
  expect(await slow.evaluate(`indexedDB.databases().then((all) => [all, { ...localStorage }])`)).toEqual([
    [],
    { visits: '7' },
  ]);
  expect(site.sent.sort()).toEqual(['GET api/xhr', 'POST api/beacon', 'POST api/luck', 'a socket']);
});

test("a worker that starts deep in a chain of awaits under Promise.all is the game's, as in Pixi's loader", async () => {
  const site = await serve({
    'index.html': `${HEAD}${RECORDER_TAG}<body><script src="main.js"></script>`,
    'worker.js': 'postMessage(7);',
    'main.js': `async function start() {
        for (let count = 0; count < 40; count++) await null;
        new Worker('worker.js').onmessage = ({ data }) => (document.title = data);
      }
      setTimeout(() => Promise.all([start()]), 50);`,
  });
  const tester = await browser.open(site.url);
  await until(async () => (await tester.title()) === '7');
  site.launch = launchOf(await saved(tester));
  const page = await browser.open(site.url);
  expectExact(await resultOf(page));
  expect(await page.title()).toBe('7');
});
