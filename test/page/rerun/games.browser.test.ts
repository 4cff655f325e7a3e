import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRecording } from 'tickback';
import { useBrowser } from '../../support/browser.js';
import { advance } from '../../support/held-time.js';
import { CHECKOUT } from '../../support/processes.js';
import { until } from '../../support/until.js';
import { expectExact, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';
import { testersBuild } from '../testers-build.js';

const browser = useBrowser();
const serve = useSites();

const read = (path) => readFileSync(join(CHECKOUT, 'sandbox', path), 'utf8');
const SMALL = { viewport: { width: 640, height: 480 } };

async function playFor(page, rounds, frames, options = {}) {
  for (let round = 0; round < rounds; round++) {
    const keys = [['ArrowLeft', 'ArrowRight', 'ArrowUp'][round % 3], 'Space'];
    for (const key of keys) await page.keyboard.down(key);
    await page.mouse.click(200 + (round % 5) * 40, 250);
    await advance(page, frames, options);
    for (const key of keys) await page.keyboard.up(key);
    await page.keyboard.press('Enter');
  }
  await advance(page, 1);
}

async function pictureOf(page) {
  const { data } = await (await page.context().newCDPSession(page)).send('Page.captureScreenshot');
  return data;
}

async function expectSamePicture(tester, site, address, slowdown = 3) {
  const [picture, file] = [await pictureOf(tester), await saved(tester)];
  Object.assign(site, { launch: launchOf(file), delay: (name) => (name.length * 53) % 300 });
  const page = await browser.open('about:blank', SMALL);
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.goto(address);
  const result = await resultOf(page);
  expectExact(result);
  expect(result.warnings).toEqual([]);
  expect((await pictureOf(page)) === picture).toBe(true);
  return result;
}

test.each(['phaser', 'three', 'classic'])("the sandbox's %s page replays to the same pixels", async (name) => {
  const site = await serve(await testersBuild(CHECKOUT, name, RECORDER_TAG));
  const address = `${site.url}${name}/`;
  const tester = await browser.open(address, { holdTime: true, ...SMALL });
  await until(() =>
    tester.evaluate(name === 'phaser' ? 'window.game?.isRunning' : name === 'three' ? '!!window.tower' : 'true'),
  );
  await advance(tester, 5);
  const before = await pictureOf(tester);
  await playFor(tester, 4, 10);
  expect((await pictureOf(tester)) === before).toBe(false);
  await expectSamePicture(tester, site, address);
});

test('ten minutes of play replay to the same pixels', async () => {
  const site = await serve(await testersBuild(CHECKOUT, 'classic', RECORDER_TAG));
  const address = `${site.url}classic/`;
  const tester = await browser.open(address, { holdTime: true, ...SMALL });
  await playFor(tester, 62, 600, { isQuick: true });
  expect((await expectSamePicture(tester, site, address, 1)).frames).toBeGreaterThan(36_000);
});

test("an attached page's file holds both its state and its log, and the panel leaves no mark on that", async () => {
  const files = Object.fromEntries(
    ['classic/index.html', 'classic/game.js', 'page/style.css'].map((path) => [path, read(path)]),
  );
  const site = await serve(files);
  const page = await browser.open(`${site.url}classic/`, { holdTime: true });
  await playFor(page, 3, 10);
  await page.getByRole('tab', { name: 'Graphs' }).click();
  await page.locator('canvas').first().click();
  await playFor(page, 3, 10);
  const file = await saved(page, 'rewind.save()');
  site.launch = launchOf(file);
  const rerun = await browser.open(`${site.url}classic/`);
  expectExact(await resultOf(rerun));
  expect(await rerun.evaluate(`rewind.history.get('ship')`)).toEqual(readRecording(file).get('ship'));
});
