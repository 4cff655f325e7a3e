import { useBrowser } from '../support/browser.js';
import { advance, advanceUntil } from '../support/held-time.js';
import { expectReplayToMatch } from './pages.js';

const browser = useBrowser();

const LOOK = `({ frame: rewind.frame, ship: { ...ship }, meteors: structuredClone(meteors), score, lives,
  picture: document.querySelector('canvas').toDataURL() })`;
const DROP_ON_SHIP = 'meteors.push({ x: ship.x, y: SHIP_Y - 90, size: 20, speed: 150 })';

async function openMeteors() {
  const page = await browser.openSandbox('classic/', { holdTime: true });
  await advance(page, 5);
  return page;
}

test('the old-style game records, scrubs, replays and resumes', async () => {
  const page = await openMeteors();
  // One meteor hangs above the ship, and no stray one may end the run.
  await page.evaluate(`crash = () => {}; ${DROP_ON_SHIP.replace('150', '0')}`);
  await page.keyboard.press('Space');
  await advanceUntil(page, 'score > 0');
  await page.keyboard.down('ArrowRight');
  await advance(page, 10);
  const then = await page.evaluate(LOOK);
  await advance(page, 20);
  await page.keyboard.up('ArrowRight');
  await advance(page, 5);

  await page.evaluate(`rewind.seek(${then.frame})`);
  expect(await page.evaluate(LOOK)).toEqual(then);
  await expectReplayToMatch(page);

  // The key was down in that frame, and is up now.
  await page.evaluate(`rewind.seek(${then.frame}); rewind.resume()`);
  await advance(page, 10);
  expect(await page.evaluate(`rewind.history.get('ship.x', ${then.frame + 10})`)).toBe(then.ship.x);
  await expectReplayToMatch(page);
});

test('rewound from game over it plays on, and the undone death takes no life', async () => {
  const page = await openMeteors();
  await page.evaluate(`lives = 1; ${DROP_ON_SHIP}`);
  await advanceUntil(page, 'isOver');

  await page.evaluate(`
    rewind.seek(rewind.history.find('ship.isAlive == false') - 1);
    meteors = [];
    ship.x = -1000;
    moveShip = () => {};
    rewind.resume();`);
  await advanceUntil(page, `Date.now() > ${await page.evaluate('Date.now() + RESPAWN_MS + 200')}`);
  expect(await page.evaluate('({ lives, isOver, isSpawning: meteors.length > 0 })')).toEqual({
    lives: 1,
    isOver: false,
    isSpawning: true,
  });
});
