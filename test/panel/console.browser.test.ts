import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { createRewind } from 'tickback';
import { createConsole } from 'tickback/console';
import { serveInspector } from 'tickback/node';
import { temporaryFolder } from '../support/processes.js';
import { useBrowser } from '../support/browser.js';

const browser = useBrowser();

/** The canvas is shown at twice its size, and the world is 1,000 to the right of the screen. */
const BODY = '<canvas width="300" height="150" style="position: fixed; left: 20px; top: 10px; width: 600px"></canvas>';
const GAME = `
  import { createRewind } from 'tickback';
  import { createConsole } from 'tickback/console';
  import { mountPanel } from 'tickback/panel';
  const rewind = createRewind();
  const game = rewind.track('game', { time: 0, player: { x: 0, y: 0, hp: 10, hat: '<b>none</b>' }, npcs: [{ x: 1 }] });
  const tick = rewind.loop(() => void (game.time++, game.player.y++));
  setInterval(tick, 16);
  tick();
  const heard = [];
  for (const type of ['keydown', 'keyup']) addEventListener(type, (event) => heard.push(event.code));
  mountPanel(rewind);
  createConsole(rewind, { toWorld: ({ x, y }) => ({ x: x + 1000, y }), commands: { greet: (name) => 'Hello, ' + name } });
  Object.assign(window, { rewind, game, heard });
`;

const promptOf = (page: Page) => page.getByRole('combobox', { name: 'Console' });
const until = (page: Page, condition: string) => page.waitForFunction(condition);

async function openConsole(page: Page) {
  await page.getByRole('slider').first().waitFor();
  await page.keyboard.press('Backquote');
  await promptOf(page).and(page.locator(':focus')).waitFor();
  return page;
}

const start = async () => openConsole(await browser.openScript(GAME, { body: BODY }));

/** Types the rest of a line, and returns the answer. */
async function enter(page: Page, text: string) {
  const count = await page.locator('.console-answer').count();
  await page.keyboard.type(`${text}\n`);
  return page.locator('.console-answer').nth(count).textContent();
}

async function press(page: Page, key: string, expected: string) {
  await page.keyboard.press(key);
  const input = await promptOf(page).elementHandle();
  await page.waitForFunction(([element, line]) => (element as HTMLInputElement).value === line, [
    input,
    expected,
  ] as const);
}

test('typing with completion and history edits the game, and no key reaches it', async () => {
  const page = await start();
  await page.keyboard.type('se');
  await page.getByRole('option', { name: 'setmouse' }).waitFor();
  await press(page, 'Tab', 'set');
  await page.keyboard.type(' ga');
  await press(page, 'Tab', 'set game');
  await page.keyboard.type('.pl');
  await press(page, 'Tab', 'set game.player');
  await page.keyboard.type('.h');
  await press(page, 'Tab', 'set game.player.hp');
  await press(page, 'Tab', 'set game.player.hat');
  await press(page, 'Shift+Tab', 'set game.player.hp');
  expect(await enter(page, ' 42')).toBe('game.player.hp = 42 (was 10)');
  expect(await enter(page, 'player.hat')).toBe('"<b>none</b>"');
  expect(await enter(page, 'greet Ada')).toBe('Hello, Ada');

  await page.keyboard.type('draft');
  await press(page, 'ArrowUp', 'greet Ada');
  await press(page, 'ArrowUp', 'player.hat');
  await press(page, 'ArrowDown', 'greet Ada');
  await press(page, 'ArrowDown', 'draft');
  expect(await page.evaluate('[game.player.hp, heard]')).toEqual([42, []]);

  await page.keyboard.press('Backquote');
  await page.keyboard.press('KeyW');
  expect(await page.evaluate('heard')).toEqual(['KeyW', 'KeyW']);
});

test('the history, aliases and saves survive a reload', async () => {
  const page = await start();
  for (const line of ['npcs.0.x = 7', 'save npcs wave', 'alias more concatload npcs wave']) await enter(page, line);
  await page.reload();
  await openConsole(page);
  await press(page, 'ArrowUp', 'alias more concatload npcs wave');
  await press(page, 'ArrowDown', '');
  await enter(page, 'more');
  expect(await page.evaluate('game.npcs')).toEqual([{ x: 1 }, { x: 7 }]);
});

test('followmouse drags the player, a pin reads the keys, and it all replays', async () => {
  const page = await start();
  await page.mouse.move(120, 110);
  expect(await enter(page, 'followmouse player')).toBe('Pinned game.player at the pointer.');
  await until(page, 'game.player.x === 1050 && game.player.y === 50');
  await page.mouse.move(420, 210, { steps: 5 });
  await until(page, 'game.player.x === 1200 && game.player.y === 100');
  await enter(page, 'followmouse player');
  await page.mouse.move(20, 10);
  await until(page, 'game.player.x === 1200 && game.player.y > 105');

  await enter(page, 'pin player.hp 1 + keys.right * 10');
  await page.keyboard.press('Backquote');
  await page.keyboard.down('ArrowRight');
  await until(page, 'game.player.hp === 11');
  await page.keyboard.up('ArrowRight');
  await until(page, 'game.player.hp === 1');
  expect(await page.evaluate('rewind.replay().ok')).toBe(true);
});

test('watches stay on screen with the panel closed, and a dropped pin is reported', async () => {
  const page = await start();
  const watches = page.getByRole('group', { name: 'Watches' });
  await enter(page, 'flatwatch player');
  await enter(page, 'cpin npcs.0.x');
  await enter(page, 'destroy npcs');
  await page.getByRole('log').getByText('The pin on game.npcs.0.x was dropped').waitFor();
  await page.keyboard.press('Shift+F9');
  await page.evaluate('game.player.hp = 12345');
  await watches.getByText('12345').waitFor();
  expect(await watches.locator('dd').last().textContent()).toBe('"<b>none</b>"');

  await page.keyboard.press('Backquote');
  await promptOf(page).and(page.locator(':focus')).waitFor();
  await enter(page, 'unwatch all');
  await watches.waitFor({ state: 'detached' });
  await page.keyboard.press('Backquote');
  await page.getByRole('button', { name: 'Open tickback' }).waitFor();
});

test("the panel's settings are state, and a plot opens as a graph", async () => {
  const page = await start();
  await enter(page, 'set panel.theme dark');
  await page.locator('[data-theme=dark]').waitFor({ state: 'attached' });
  expect(await enter(page, 'panel.dock = top')).toBe('panel.dock cannot be "top". Use one of: bottom, right, left.');
  await enter(page, 'plot time');
  await page.getByRole('button', { name: 'Open in Graphs' }).click();
  await page.getByRole('tabpanel', { name: 'Graphs' }).getByText('game.time').first().waitFor();

  await openConsole(page);
  await page.keyboard.type('toggle panel.visible\n');
  await page.getByRole('button', { name: 'Open tickback' }).waitFor();
});

describe("on a server's page", () => {
  async function serve(readOnly: boolean, use: (page: Page, game: { hp: number }) => Promise<void>) {
    const folder = temporaryFolder();
    const rewind = createRewind();
    const game = rewind.track('game', { hp: 10 });
    createConsole(rewind, { folder, restart: () => void (game.hp = 99) });
    const timer = setInterval(
      rewind.loop(() => undefined),
      16,
    );
    const server = await serveInspector({ port: 0, readOnly });
    try {
      server.add('arena', rewind);
      const page = await browser.open(server.url);
      await page.getByRole('link', { name: 'arena' }).click();
      await use(await openConsole(page), game);
      await page.close();
    } finally {
      clearInterval(timer);
      await server.close();
      rmSync(folder, { recursive: true });
    }
  }

  test("the console is the game's own", () =>
    serve(false, async (page, game) => {
      await page.keyboard.type('rest');
      await press(page, 'Tab', 'restart');
      expect([await enter(page, ''), game.hp]).toEqual(['Restarted.', 99]);
      await enter(page, 'watch hp');
      game.hp = 1234;
      await page.getByRole('group', { name: 'Watches' }).getByText('1234').waitFor();
      await enter(page, 'panel.theme = dark');
      await page.locator('.theme[data-theme=dark]').waitFor({ state: 'attached' });
    }));

  test('a read-only one shows values and changes none', () =>
    serve(true, async (page) => {
      expect(await enter(page, 'hp = 0')).toContain('read-only');
      expect(await enter(page, 'hp')).toBe('10');
    }));
});

test('why names the line in the source, and not in the script that was built from it', async () => {
  const page = await start();
  const line = GAME.split('\n').findIndex((text) => text.includes('game.time++')) + 1;
  expect((await enter(page, 'why time'))?.split('\n')[1]).toMatch(new RegExp(`main\\.ts:${line}:\\d+\\)?$`));
});
