import { createHash } from 'node:crypto';
import { panelCatchesUp, useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { until } from '../support/until.js';

// The functions given to page.evaluate run in the page, where `rewind`, `game` and `scene` are on window.

const browser = useBrowser();

/** Lets the page tick and draw once more. */
async function look(page) {
  await advance(page, 1);
  const { frame, image } = await page.evaluate(() => ({
    frame: rewind.frame,
    image: document.querySelector('main canvas').toDataURL(),
  }));
  return { frame, pixels: createHash('sha256').update(image).digest('hex') };
}

/** Drags the playhead from the live end to that frame. The history is short enough for each to have its own pixels. */
async function dragBackTo(page, frame) {
  await panelCatchesUp(page);
  const { x, y, width, height } = await page.getByRole('slider').boundingBox();
  await page.mouse.move(x + width - 1, y + height / 2);
  await page.mouse.down();
  const last = await page.evaluate(() => rewind.history.last);
  await page.mouse.move(x + (width * frame) / last, y + height / 2, { steps: 8 });
  await page.mouse.up();
}

async function openGame(path) {
  const page = await browser.openSandbox(path, { holdTime: true });
  await advance(page, 2);
  return page;
}

test('the platformer is played by keyboard, dragged back to the same pixels, and played on', async () => {
  const page = await openGame('platformer/');
  const playerX = () => page.evaluate(() => game.player.pos.x);
  await page.keyboard.down('ArrowRight');
  await advance(page, 10);
  await page.keyboard.down('Space');
  await advance(page, 5);
  const earlier = await look(page);
  await page.keyboard.up('Space');
  await page.keyboard.press('x');
  await advance(page, 120);
  await page.keyboard.up('ArrowRight');
  const later = await look(page);
  expect([earlier.frame, later.frame]).toEqual([18, 139]);
  expect(later.pixels).not.toBe(earlier.pixels);
  expect(await page.evaluate(() => rewind.history.find('player.vel.y < 0'))).toBe(13);
  // The history is asked, since a slime's touch ends a dash and forgets it.
  expect(await page.evaluate(() => rewind.history.find('player.dashedAt > 0'))).toBe(earlier.frame + 1);

  await dragBackTo(page, earlier.frame + 2);
  for (const key of ['ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key);
  expect(await look(page)).toEqual(earlier);

  const restoredX = await playerX();
  await page.getByRole('button', { name: 'Continue from here' }).click();
  await page.keyboard.down('ArrowLeft');
  await advance(page, 30);
  expect(await playerX()).toBeLessThan(restoredX - 20);
  // The dash came after the restored frame, so in this history it never happened.
  expect(await page.evaluate(() => Math.max(...rewind.history.series('player.dashedAt')))).toBeLessThan(0);
  expect(await page.evaluate((frame) => rewind.history.get('player.pos.x', frame), earlier.frame)).toBe(restoredX);
});

test('the pile is poked, dragged back to the same pixels, and played on', async () => {
  const page = await openGame('pile/');
  const canvas = page.locator('main canvas');
  const firstRipple = () => page.evaluate(() => rewind.history.find('pile.ripples.0.bornAt > 0'));
  await advance(page, 20);
  const { width, height } = await canvas.boundingBox();
  const earlier = await look(page);
  await canvas.click({ position: { x: width * 0.5, y: height * 0.81 } });
  await canvas.click({ position: { x: width * 0.2, y: height * 0.17 }, modifiers: ['Shift'] });
  await advance(page, 40);
  expect(await firstRipple()).toBe(earlier.frame + 1);
  expect((await look(page)).pixels).not.toBe(earlier.pixels);

  await dragBackTo(page, earlier.frame);
  expect(await look(page)).toEqual(earlier);

  await page.keyboard.press('c');
  await advance(page, 60);
  expect([await page.evaluate(() => rewind.frame), await firstRipple()]).toEqual([earlier.frame + 60, undefined]);
});

test("the game runs by the browser's own frames, and a pause holds the frame and the picture", async () => {
  const page = await browser.openSandbox('platformer/');
  const nextPicture = () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      return [rewind.frame, document.querySelector('main canvas').toDataURL()];
    });
  await page.waitForFunction(() => rewind.frame > 5);
  await page.getByRole('button', { name: 'Pause' }).click();
  const paused = await nextPicture();
  for (let i = 0; i < 5; i++) expect(await nextPicture()).toEqual(paused);
});

test('the index leads to the planted bugs, and the page outlives the NaN', async () => {
  const page = await browser.openSandbox('', { holdTime: true });
  await page.getByRole('link', { name: 'Bug hunt' }).click();
  await page.getByRole('slider').waitFor();
  await advance(page, 2);
  const before = await look(page);
  await page.keyboard.press('x');
  await advance(page, 30);
  expect(await page.evaluate(() => [rewind.frame, game.world.camera.x])).toEqual([before.frame + 30, NaN]);

  await dragBackTo(page, before.frame);
  expect(await look(page)).toEqual(before);
});

test('in a small window the panel leaves the game in sight, and a drawing that threw leaves nothing behind', async () => {
  const page = await browser.openSandbox('platformer/', { holdTime: true, viewport: { width: 900, height: 600 } });
  await advance(page, 10);
  const [canvas, panel] = await Promise.all(
    ['main canvas', '[data-tickback]'].map((each) => page.locator(each).boundingBox()),
  );
  expect(canvas.y + canvas.height).toBeLessThanOrEqual(panel.y);

  await page.keyboard.press('F9');
  const sound = await look(page);
  await page.evaluate(() => void (game.player.pos = null));
  await advance(page, 1);
  await until(() => browser.takeErrors().some((error) => error.includes('null')));
  await page.evaluate(() => rewind.seek(rewind.frame));
  expect(await look(page)).toEqual(sound);
});
