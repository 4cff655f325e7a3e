import { useBrowser } from '../../support/browser.js';
import { advance } from '../../support/held-time.js';
import { until } from '../../support/until.js';
import { launchOf, resultOf, saved, useSites } from '../site.js';
import { filesOf, play } from '../small-game.js';

const browser = useBrowser();
const serve = useSites();

const SAVES = ['frame++;', 'frame++; localStorage.best = frame;'];
const banner = (page) => page.locator('[data-tickback=banner] p');

let crash;
/** 700 frames at rest, and then the 31 of the small game. */
async function crashFile() {
  if (crash) return crash;
  const tester = await browser.open((await serve(filesOf([SAVES]))).url, { holdTime: true });
  await until(() => tester.evaluate('window.isLoaded'));
  await advance(tester, 700, { isQuick: true });
  await play(tester, { crashes: true });
  browser.takeErrors();
  return (crash = await saved(tester));
}

async function expectAtCrash(page) {
  await resultOf(page);
  expect(browser.takeErrors().join()).toContain("reading 'left'");
  expect(await banner(page).textContent()).toMatch(
    /^Paused at the crash, in frame 731\. TypeError.*\nDrawing and text are as they were\.$/,
  );
  // On a busy machine, not every frame has had its state stored.
  await page.evaluate('Tickback.rewind.fill({ from: 705, to: 715 })');
  const state = await page.evaluate(`(({ paused, frame, history }) => ({
    paused, frame, first: history.first, crash: history.crash.name,
    speeds: [705, 715].map((at) => history.get('files.game.speed', at)),
  }))(Tickback.rewind)`);
  expect(state).toEqual({ paused: true, frame: 731, first: 131, crash: 'TypeError', speeds: [0, 2] });
}

test('a file opens at its crash with the timeline full, and can be scrubbed, asked why, run again and played on', async () => {
  const site = await serve(filesOf([SAVES]), { launch: launchOf(await crashFile(), 'view') });
  const page = await browser.open(site.url);
  await expectAtCrash(page);
  expect(await page.evaluate(`Tickback.rewind.why('files.game.bomb').stack`)).toContain('game.js:7');
  expect(await page.evaluate(`Tickback.rewind.replay({ from: 700 })`)).toMatchObject({ frames: 31 });
  expect(await page.evaluate(`Tickback.rewind.seek(715), [frame, speed]`)).toEqual([715, 2]);

  await page.evaluate('Tickback.rewind.resume()');
  await until(() => page.evaluate('frame > 740'));
  // The tester's key is let go, and the tester's saves stay out of the developer's storage.
  expect(await page.evaluate('[speed, bomb, Number(localStorage.best) > 740]')).toEqual([0, undefined, true]);
  await page.goto(`${site.url}level.json`);
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test('a file that is dropped on the panel opens at its crash', async () => {
  const file = await crashFile();
  const site = await serve(filesOf([SAVES]), { launch: { mode: 'develop' } });
  const page = await browser.open(site.url);
  await page
    .locator('[data-tickback] input[type=file]')
    .first()
    .setInputFiles({ name: 'crash.tickback', mimeType: '', buffer: Buffer.from(file) });
  await expectAtCrash(page);
});

test('where the timeline counts frames otherwise than a replay does, the banner gives both numbers', async () => {
  const game = `let clicks = 0; addEventListener('keydown', () => { if (++clicks === 3) throw new Error('Third'); });`;
  const site = await serve({ ...filesOf(), 'game.js': game });
  const tester = await browser.open(site.url);
  for (const key of 'abc') await tester.keyboard.press(key, { delay: 30 });
  const file = await saved(tester);
  site.launch = launchOf(file);
  const { errors } = await resultOf(await browser.open(site.url));
  site.launch = launchOf(file, 'view');
  const page = await browser.open(site.url);
  await resultOf(page);
  const frame = await page.evaluate('Tickback.rewind.history.crash.frame');
  expect(await banner(page).textContent()).toContain(
    `in frame ${frame} of the timeline, which is ${errors[0].frame} in tickback replay. Error: Third`,
  );
  expect(browser.takeErrors()).toHaveLength(3);
});
