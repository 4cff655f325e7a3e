import { createHash } from 'node:crypto';
import { useBrowser } from './harness.js';

// The functions given to page.evaluate run in the page, where `rewind`, `game` and `scene` are on window.

const browser = useBrowser();

const frameOf = (page) => page.evaluate(() => rewind.frame);

async function playFor(page, ticks) {
  await page.waitForFunction((end) => rewind.frame >= end, (await frameOf(page)) + ticks);
}

/** The page asked for its animation frame first, so by this one it has ticked and drawn. */
async function look(page) {
  const { frame, image } = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return { frame: rewind.frame, image: document.querySelector('main canvas').toDataURL() };
  });
  return { frame, pixels: createHash('sha256').update(image).digest('hex') };
}

/** Drags the playhead from the live end to about that frame, then nudges it there with the arrow keys. */
async function dragBackTo(page, frame) {
  const { x, y, width, height } = await page.getByRole('slider').boundingBox();
  await page.mouse.move(x + width - 1, y + height / 2);
  await page.mouse.down();
  const last = await page.evaluate(() => rewind.history.last);
  await page.mouse.move(x + (width * frame) / last, y + height / 2, { steps: 8 });
  await page.mouse.up();
  const offBy = (await frameOf(page)) - frame;
  expect(Math.abs(offBy)).toBeLessThan(2 + last / 100);
  for (let i = 0; i < Math.abs(offBy); i++) await page.keyboard.press(offBy > 0 ? 'ArrowLeft' : 'ArrowRight');
}

async function openGame(path) {
  const page = await browser.openSandbox(path);
  await page.waitForFunction(() => globalThis.rewind?.frame > 0);
  return page;
}

test('the platformer is played by keyboard, dragged back to the same pixels, and played on', async () => {
  const page = await openGame('platformer/');
  const playerX = () => page.evaluate(() => game.player.pos.x);
  await page.keyboard.down('ArrowRight');
  await playFor(page, 10);
  await page.keyboard.down('Space');
  await playFor(page, 5);
  const earlier = await look(page);
  await page.keyboard.up('Space');
  await page.keyboard.press('x');
  await playFor(page, 120);
  await page.keyboard.up('ArrowRight');
  const later = await look(page);
  expect(later.pixels).not.toBe(earlier.pixels);
  expect(await page.evaluate(() => rewind.history.find('player.vel.y < 0'))).toBeLessThanOrEqual(earlier.frame);
  expect(await page.evaluate(() => game.player.dashedAt)).toBeGreaterThan(earlier.frame);

  await dragBackTo(page, earlier.frame);
  expect(await look(page)).toEqual(earlier);

  const restoredX = await playerX();
  await page.getByRole('button', { name: 'Continue from here' }).click();
  await page.keyboard.down('ArrowLeft');
  await page.waitForFunction((x) => game.player.pos.x < x - 20, restoredX);
  // The dash came after the restored frame, so in this history it never happened.
  expect(await page.evaluate(() => game.player.dashedAt)).toBeLessThan(0);
  expect(await page.evaluate((frame) => rewind.history.get('player.pos.x', frame), earlier.frame)).toBe(restoredX);
});

test('the pile is poked, dragged back to the same pixels, and played on', async () => {
  const page = await openGame('pile/');
  const canvas = page.locator('main canvas');
  const { width, height } = await canvas.boundingBox();
  await playFor(page, 20);
  const earlier = await look(page);
  await canvas.click({ position: { x: width * 0.5, y: height * 0.81 } });
  await canvas.click({ position: { x: width * 0.2, y: height * 0.17 }, modifiers: ['Shift'] });
  await playFor(page, 40);
  expect(await page.evaluate(() => rewind.history.find('pile.ripples.0.bornAt > 0'))).toBeGreaterThan(earlier.frame);
  expect((await look(page)).pixels).not.toBe(earlier.pixels);

  await dragBackTo(page, earlier.frame);
  expect(await look(page)).toEqual(earlier);

  await page.keyboard.press('c');
  await playFor(page, 60);
  expect(await page.evaluate(() => rewind.history.find('pile.ripples.0.bornAt > 0'))).toBeUndefined();
});

test('a pause holds the frame and the picture', async () => {
  const page = await openGame('platformer/');
  await page.getByRole('button', { name: 'Pause' }).click();
  const paused = await look(page);
  for (let i = 0; i < 5; i++) expect(await look(page)).toEqual(paused);
});

test('the index leads to the planted bugs, and the page outlives the NaN', async () => {
  const page = await browser.openSandbox('');
  await page.getByRole('link', { name: 'Bug hunt' }).click();
  await page.waitForFunction(() => globalThis.rewind?.frame > 0);
  const before = await look(page);
  await page.keyboard.press('x');
  await page.waitForFunction(() => Number.isNaN(game.world.camera.x));
  await playFor(page, 30);

  await dragBackTo(page, before.frame);
  expect(await look(page)).toEqual(before);
});
