import type { Page } from 'playwright-core';
import { useBrowser } from '../support/browser.js';
import { advance } from '../support/held-time.js';
import { expectReplayToMatch, openPage, playFor, until } from './pages.js';

const browser = useBrowser();

const GAME = `<canvas width="300" height="150" style="position: fixed; left: 0; top: 0"></canvas><script>
  var player = { x: 0, y: 0, hp: 10 };
  var heard = [];
  let score = 0;
  onkeydown = onkeyup = (event) => void heard.push(event.code);
  requestAnimationFrame(function loop() {
    score++;
    player.y++;
    requestAnimationFrame(loop);
  });
</script><script>const rewind = Tickback.attach({}, { globals: true });</script>`;

async function openConsole(page: Page) {
  await page.getByRole('slider').waitFor();
  await page.keyboard.press('Backquote');
  await page.getByRole('combobox', { name: 'Console' }).and(page.locator(':focus')).waitFor();
  return page;
}

async function start() {
  const page = await openPage(browser, GAME, { holdTime: true });
  await advance(page, 5);
  return openConsole(page);
}

async function enter(page: Page, line: string) {
  const count = await page.locator('.console-answer').count();
  await page.keyboard.type(`${line}\n`);
  return page.locator('.console-answer').nth(count).textContent();
}

test("it edits and pins a page's globals, the game hears none of the typing, and it all replays", async () => {
  const page = await start();
  expect(await enter(page, 'score += 100')).toBe('score = 105 (was 5)');
  await enter(page, 'pin player.hp score * 2');
  await enter(page, 'watch player.hp');
  await advance(page, 3);
  await page.getByRole('group', { name: 'Watches' }).getByText('216').waitFor();
  expect(await page.evaluate('[score, player.hp, heard]')).toEqual([108, 216, []]);
  await expectReplayToMatch(page);
});

test('it works while the game is frozen, and an edit made then is kept', async () => {
  const page = await start();
  await enter(page, 'break score > 7');
  await advance(page, 6);
  expect(await page.evaluate('[rewind.paused, score]')).toEqual([true, 8]);
  for (const line of ['break off', 'step -5', 'player.x = 40', 'resume']) await enter(page, line);
  await advance(page, 2);
  expect(await page.evaluate('[score, player.x, heard]')).toEqual([5, 40, []]);
  expect(await enter(page, 'why score')).toContain('score went from 4 to 5');
  await expectReplayToMatch(page);
});

test('the pointer and the keys reach a pin', async () => {
  const page = await start();
  await page.mouse.move(120, 60);
  await enter(page, 'followmouse player');
  await enter(page, 'pin player.hp 1 + keys.right');
  await enter(page, 'watch mouse.x keys.right');
  const watched = page.getByRole('group', { name: 'Watches' }).locator('dd');
  await watched.first().waitFor();
  await page.keyboard.press('Backquote');
  await page.mouse.move(200, 30);
  await page.keyboard.down('ArrowRight');
  await watched.last().getByText('1').waitFor();
  await advance(page, 1);
  expect(await page.evaluate('[player, heard]')).toEqual([{ x: 200, y: 30, hp: 2 }, ['ArrowRight']]);
  await expectReplayToMatch(page);
});

test('its history and saves stay out of the recording, and survive a reload', async () => {
  const page = await start();
  for (const line of ['player.hp = 77', 'save player hero']) await enter(page, line);
  await advance(page, 2);
  await expectReplayToMatch(page);
  await page.reload();
  await advance(page, 1);
  await openConsole(page);
  await enter(page, 'load player hero');
  await until(page, 'player.hp === 77');
  await advance(page, 2);
  await expectReplayToMatch(page);
});

test('a page waits for lines on a long list, goes on, and it all replays', async () => {
  const rocks = '<script>var rocks = Array.from({ length: 20000 }, () => ({ size: 1 }));</script>';
  const page = await openConsole(await openPage(browser, rocks + GAME));
  for (const line of ['save rocks few', 'rocks.*.size += 2', 'concatload rocks few']) await enter(page, line);
  await until(page, `score > ${await page.evaluate('score')}`);
  expect(await page.evaluate('[rocks[19999].size, rocks[39999].size, player.y - score, heard]')).toEqual([3, 1, 0, []]);
  await expectReplayToMatch(page);
});

test('a page hears every click while a long line runs', async () => {
  const rocks = `<script>
    var rocks = Array.from({ length: 30000 }, () => ({ size: 1 }));
    var clicks = 0;
    addEventListener('click', () => clicks++);
  </script>`;
  const page = await openConsole(await openPage(browser, rocks + GAME));
  await page.keyboard.type('rocks.*.size += 1\n');
  let sent = 0;
  for (; (await page.locator('.console-answer').count()) === 0; sent++) await page.mouse.click(20, 20);
  expect(await page.evaluate('[clicks, rocks[29999].size]')).toEqual([sent, 2]);
  await playFor(page, 2);
  await expectReplayToMatch(page);
});

test('an interval that starts in a pause between two frames runs after it', async () => {
  const page = await openPage(browser, GAME);
  await playFor(page, 2);
  await page.evaluate('rewind.pause(); setInterval(() => player.x++, 5); rewind.resume()');
  await until(page, 'player.x > 2');
  await expectReplayToMatch(page);
});
