import { createRewind, readRecording } from 'tickback';
import { mountPanel } from 'tickback/panel';
import { bytesOf } from '../support/browser.js';
import { usePanel } from './page.js';

const { browser, open } = usePanel();
const heardBy = (page) => page.evaluate(() => heard.splice(0));

test("keys typed in the panel stay there, and the game's keys are left alone", async () => {
  const { page, tab, press } = await open();
  await tab('Events');
  await page.keyboard.press('Space');
  await page.keyboard.down('w');
  await page.getByLabel('Filter events').click();
  await page.keyboard.up('w');
  await page.keyboard.type('jk ');
  expect(await heardBy(page)).toEqual(['keydown  ', 'keyup  ', 'keydown w', 'keyup w']);
  expect(await page.evaluate(() => rewind.paused)).toBe(false);
  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  await press('Pause');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('v');
  await page.keyboard.press('b');
  expect(await heardBy(page)).toEqual(['keydown a', 'keyup a', 'keydown b', 'keyup b']);
});

test('it resizes, docks, closes and remembers, and closed it reads nothing', async () => {
  const { page, press, tab, button, run, across } = await open();
  const host = page.locator('[data-tickback]');
  await tab('Graphs');
  await page.mouse.move(...(await across(page.getByRole('separator'), 0.5)));
  await page.mouse.down();
  await page.mouse.move(500, 260);
  await page.mouse.up();
  await page.reload();
  expect(await host.boundingBox()).toEqual({ x: 0, y: 260, width: 1100, height: 500 });
  expect(await page.getByRole('tab', { selected: true }).textContent()).toBe('Graphs');
  await press('Dock right');
  await page.getByRole('separator').press('ArrowLeft');
  expect(await host.boundingBox()).toEqual({ x: 616, y: 0, width: 484, height: 760 });

  await press('Close the panel');
  await page.evaluate(() => {
    const { history } = rewind;
    const { tickRate } = history;
    window.looks = 0;
    Object.defineProperty(history, 'tickRate', { get: () => (looks++, tickRate) });
  });
  await run(10);
  // A page's timers fire in order, so any that the panel had left running comes before this one.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1100)));
  expect(await page.evaluate(() => looks)).toBe(0);
  await page.keyboard.press('Shift+F9');
  await button('Close the panel').waitFor();
  expect(await page.evaluate(() => looks)).toBeGreaterThan(0);
  await page.evaluate(() => remove());
  expect(await host.count()).toBe(0);
});

test('it fits a phone, follows the theme, survives bad settings, and no style crosses its edge', async () => {
  const before = `localStorage['tickback.panel'] = '{"dock":"up","graphs":[7],"open":["game["],"height":null}';`;
  const body =
    '<style>div, button, * { color: red !important; font-size: 40px; position: static }</style><p class="row">Game</p>';
  const { page, tab, press } = await open({ before, body, viewport: { width: 360, height: 700 }, colorScheme: 'dark' });
  const styleOf = (selector, name) =>
    page.locator(selector).evaluate((element, key) => getComputedStyle(element)[key], name);
  await press('Step back');
  await page.getByRole('treeitem').first().waitFor();
  for (const name of await page.getByRole('tab').allTextContents()) {
    await tab(name);
    expect(await page.locator('.panel').evaluate((panel) => panel.scrollWidth)).toBe(360);
  }
  expect([await styleOf('.time', 'fontSize'), await styleOf('body > p', 'display')]).toEqual(['12px', 'block']);
  expect(await styleOf('.time', 'color')).toBe('rgb(226, 228, 236)');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.locator('[data-theme=light]').waitFor({ state: 'attached' });
  expect(await styleOf('.time', 'color')).toBe('rgb(28, 31, 42)');
});

test('it fills a container, and works with the timers of the page stopped', async () => {
  const { page, expand, sees, run, at } = await open({
    body: '<div id="box" style="width: 800px; height: 420px"></div>',
    before: 'window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;',
    options: '{ container: document.querySelector("#box") }',
  });
  expect(await page.locator('.panel').boundingBox()).toEqual(await page.locator('#box').boundingBox());
  await expand('game');
  await run(23);
  await sees('123', at('game.time'));
});

test("the game's text stays text", async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const before = `game.orcs[0][${JSON.stringify(markup)}] = ${JSON.stringify(markup)}; rewind.afterUpdate(() => { rewind.log(game.orcs[0][${JSON.stringify(markup)}]); rewind.plot(${JSON.stringify(markup)}, 1); });`;
  const { page, tab, sees, enter } = await open({ before, ticks: 3 });
  await enter('Search the state', 'onerror');
  for (const name of ['State', 'Table', 'Graphs', 'Events']) {
    await tab(name);
    await sees(markup);
    expect(await page.locator('img').count()).toBe(0);
  }
});

test('a recording is saved, opened by picker or drop, overlaid and loaded, and a bad file is refused', async () => {
  const { page, press, run, sees, enter, tab, slider } = await open();
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save the recording')]);
  const buffer = await bytesOf(download);
  expect(readRecording(buffer).get('game.time')).toBe(100);
  await run(50);
  async function pick(name, file) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(name)]);
    await chooser.setFiles({ mimeType: 'application/octet-stream', ...file });
  }

  await pick('Open a recording', { name: 'cat.png', buffer: Buffer.from('not a recording') });
  await sees('cat.png cannot be opened', page.getByRole('alert'));
  await pick('Open a recording', { name: 'run.tickback', buffer });
  await sees('Viewing run.tickback');
  await enter('Go to frame', '7');
  await sees('time: 7,');
  expect(await page.evaluate(() => [game.time, rewind.paused])).toEqual([150, false]);
  await press('Close the file');
  await tab('Graphs');
  await pick('Overlay a file', { name: 'run.tickback', buffer });
  await sees('other run');

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'dropped.tickback'));
      return transfer;
    },
    [...buffer],
  );
  await slider.dispatchEvent('drop', { dataTransfer });
  await sees('Viewing dropped.tickback');
  await enter('Go to frame', '60');
  await slider.and(page.locator('[aria-valuenow="60"]')).waitFor();
  await press('Load into the game');
  await page.waitForFunction(() => game.time === 60 && rewind.history.last === 100);
});

test('a crashed run is offered after a reload', async () => {
  const before = `
    import { startFlightRecorder } from 'tickback/browser';
    // The browser takes its own time to release the lock of the page before.
    while ((await navigator.locks.query()).held.length > 0);
    window.recorder = startFlightRecorder(rewind);`;
  const { page, press, sees, slider } = await open({ before });
  await slider.waitFor();
  await page.evaluate(() => {
    Object.defineProperty(untracked, 'push', { get: () => JSON.parse('{') });
    setTimeout(() => run(1));
  });
  await page.locator('.mark.crash').waitFor();
  await page.evaluate(() => recorder.flush());
  expect(browser.takeErrors()).toEqual([expect.stringContaining('SyntaxError')]);
  await page.reload();
  await sees('An earlier run crashed at frame 101. SyntaxError');
  await press('Open it');
  await sees('time: 101,');
});

test('a game with no frame or no root is told what to do', async () => {
  const { sees, run } = await open({ before: 'rewind.untrack("game");', ticks: 0 });
  await sees('No frames yet');
  await run(1);
  await sees("rewind.track('game', game)");
});

test('mountPanel says what it lacks, and does nothing for a rewind that is off', () => {
  expect(() => mountPanel({})).toThrow('mountPanel() needs a rewind');
  expect(() => mountPanel(createRewind(), { container: '#box' })).toThrow('an element');
  expect(() => mountPanel(createRewind())).toThrow('The panel needs a page');
  expect(mountPanel(createRewind({ enabled: false }))).toBeInstanceOf(Function);
});
