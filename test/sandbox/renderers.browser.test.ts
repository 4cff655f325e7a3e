import type { Page } from 'playwright-core';
import { until } from '../support/until.js';
import { panelCatchesUp, useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';

const browser = useBrowser();
/** WebGL may be running in software. */
const SMALL = { viewport: { width: 520, height: 760 } };

/** Lets the page's own loop make a frame, once `isReady`. From there the test ticks by hand, which draws nothing. */
async function openStopped(path: string, isReady: string): Promise<Page> {
  const page = await browser.openSandbox(path, { ...SMALL, holdTime: true });
  await until(() => page.evaluate(isReady));
  await advance(page, 2);
  expect(await page.evaluate('rewind.frame')).toBeGreaterThan(0);
  return page;
}

async function goHome(page: Page): Promise<void> {
  await panelCatchesUp(page);
  await page.getByRole('slider').press('Home');
  await until(() => page.evaluate('rewind.frame === 0'));
}

const playFor = (page: Page, ticks: number) => page.evaluate(`for (let tick = 0; tick < ${ticks}; tick++) step()`);

test('the front page links to both', async () => {
  const page = await browser.openSandbox('');
  expect(await page.locator('a[href="phaser/"], a[href="three/"]').count()).toBe(2);
});

test('the Phaser game is flown, replayed, and rewound from its panel', async () => {
  const page = await openStopped('phaser/', 'game.loop.running');
  await page.evaluate('window.step = () => game.headlessStep((game.loop.now += 17), 17)');
  await page.keyboard.down('ArrowDown');
  await playFor(page, 30);
  await page.keyboard.up('ArrowDown');
  await page.locator('main > canvas').click();
  await playFor(page, 1);
  const { x, y } = await page.evaluate<{ x: number; y: number }>('({ ...game.input.activePointer.position })');
  expect(Math.hypot(x - 400, y - 225)).toBeLessThan(5);
  expect(await page.evaluate('rewind.replay()')).toMatchObject({ ok: true });
  const height = `game.scene.getScene('flight').ship.y`;
  expect(await page.evaluate(height)).toBeGreaterThan(225);
  await goHome(page);
  expect(await page.evaluate(height)).toBe(225);
});

test('a ball is thrown in the three.js scene, replayed, and taken back from its panel', async () => {
  const page = await openStopped('three/', `'step' in window`);
  await page.locator('main > canvas').click({ position: { x: 100, y: 60 } });
  await playFor(page, 60);
  expect(await page.evaluate('rewind.replay()')).toMatchObject({ ok: true });
  const [balls, children] = await page.evaluate<number[]>('[tower.balls.length, scene.children.length]');
  expect(balls).toBeGreaterThan(0);
  await goHome(page);
  expect(await page.evaluate('[tower.balls.length, scene.children.length]')).toEqual([0, children - balls]);
});
