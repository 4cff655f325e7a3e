import { panelCatchesUp, useBrowser } from '../support/browser.js';
import { expectReplayToMatch, openPage, playFor, until } from './pages.js';

const browser = useBrowser();

const GAME = `<canvas width="160" height="90"></canvas><script>
  var game = { x: 0, keys: 0 };
  let speed = 1;
  onkeydown = onmousedown = onmouseup = () => game.keys++;
  (function () {
    const pen = document.querySelector('canvas').getContext('2d');
    let laps = 0;
    requestAnimationFrame(function loop() {
      const step = ++speed;
      laps += 1;
      game.x += step + laps;
      pen.fillStyle = game.x < 200 ? '#f00' : '#00f';
      pen.fillRect(0, 0, 160, 90);
      requestAnimationFrame(loop);
    });
    window.bindLaps = function bindLaps() { rewind.bind('laps', () => laps, (value) => (laps = value)); };
  })();</script>`;

const open = (call) => openPage(browser, `${GAME}<script>const rewind = Tickback.${call}</script>`);

test('the panel works while the game is frozen, shows previews, and leaves no trace in the recording', async () => {
  const page = await open('attach({ game, speed }); bindLaps()');
  await playFor(page, 40);
  await page.getByRole('tab', { name: 'Graphs' }).click();
  await page.getByRole('tab', { name: 'State' }).click();
  await playFor(page, 10);
  await page.evaluate('rewind.pause()');
  await panelCatchesUp(page);

  const { x, y, width, height } = await page.getByRole('slider').boundingBox();
  const colourOf = (selector) =>
    page.locator(selector).evaluate((canvas) => canvas.getContext('2d').getImageData(5, 5, 1, 1).data.join());
  await page.mouse.move(x + width * 0.9, y + height / 2);
  expect(await colourOf('.tip canvas')).toBe('0,0,255,255');
  await page.getByRole('slider').press('Home');
  await page.getByRole('slider').press('ArrowRight');
  await until(page, 'rewind.frame === 1');
  expect(await colourOf('body > canvas')).toBe('255,0,0,255');

  const counts = await page.evaluate(`['timers', 'animationFrames', 'listeners'].map((name) =>
    Math.max(...rewind.history.series('tickback.' + name).map((all) => all.size ?? all.length)))`);
  expect(counts).toEqual([0, 1, 3]);
  await expectReplayToMatch(page);
  expect(await page.evaluate('game.keys')).toBe(0);
});

test('when a replay diverges, the panel shows the lines to add', async () => {
  const page = await open('attach({ game })');
  await playFor(page, 5);
  await panelCatchesUp(page);
  await page.getByRole('tab', { name: 'Replay' }).click();
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  const lines = (await page.locator('.advice').innerText()).split('\n').filter((line) => line.startsWith('rewind.'));
  expect(lines).toEqual([
    `rewind.bind('speed', () => speed, (value) => (speed = value));`,
    `rewind.bind('laps', () => laps, (value) => (laps = value));`,
  ]);
  expect(await page.getByRole('tabpanel').innerText()).not.toContain('patchGlobals');
});

test('with no root, the panel says what there is to record', async () => {
  const page = await open('attach()');
  expect(await page.locator('.advice').innerText()).toContain(`rewind.bind('game', () => game`);
});
