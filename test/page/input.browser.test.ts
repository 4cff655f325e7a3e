import { useBrowser } from '../support/browser.js';
import { expectReplayToMatch, letFramesPass, openGame, playFor, until } from './pages.js';

const browser = useBrowser();

const LOOP = 'requestAnimationFrame(function loop() { requestAnimationFrame(loop); });';
const BOARD =
  '<div id="board" style="height: 300px"><p style="height: 200px"></p></div><div style="height: 3000px"></div>';

/** `heard` is tracked, and `calls` counts outside the rewind's sight. */
const listening = (types, describe) => `${LOOP}
  var heard = [];
  const calls = ((count) => (add = 0) => (count += add))(0);
  for (const type of '${types}'.split(' ')) {
    document.addEventListener(type, (e) => { calls(1); heard.push([e.type, ${describe}].join(' ')); });
  }`;

async function openLive(game, options) {
  const page = await openGame(browser, game, options);
  await playFor(page, 4);
  return page;
}

test('keys, pointer, wheel and touch are delivered again in a replay, in order and with their fields', async () => {
  const types = 'keydown keyup pointerdown mousemove click wheel touchstart touchend';
  const fields = `e.constructor.name, e.target.localName, e.keyCode, e.shiftKey, e.offsetX, e.pageY, e.deltaY,
    e.changedTouches?.item(0).clientX, e.timeStamp, Date.now(), Math.random()`;
  const page = await openLive(listening(types, fields), { body: BOARD, hasTouch: true });
  await page.keyboard.press('Shift+KeyA');
  await page.mouse.click(50, 60);
  await page.touchscreen.tap(70, 80);
  // The browser makes a click of the tap in its own time.
  await until(page, `heard.filter((line) => line.startsWith('click')).length === 2`);
  await page.mouse.wheel(0, 40);
  await until(page, `heard.some((line) => line.startsWith('wheel'))`);
  await playFor(page, 2);
  const { heard, calls } = await page.evaluate('rewind.pause(); ({ heard, calls: calls() })');
  expect(new Set(heard.map((line) => line.split(' ')[0]))).toEqual(new Set(types.split(' ')));
  expect(heard[1]).toMatch(/^keydown KeyboardEvent body 65 true/);

  expect(await page.evaluate(`rewind.history.series('$args.0').flat().map((step) => step?.what)`)).toEqual(
    expect.arrayContaining(['keydown KeyA', 'click at 50, 60']),
  );

  await expectReplayToMatch(page);
  expect(await page.evaluate('calls()')).toBe(calls * 2);
  expect(await page.evaluate(`rewind.why('heard.1').stack`)).toContain('localhost');
});

test('a handler runs within its event, so it can prevent the default', async () => {
  const game = `${LOOP} var active; onkeydown = () => { active = navigator.userActivation.isActive; return false; };`;
  const page = await openLive(game, { body: '<input autofocus>' });
  await page.locator('input').press('a');
  expect(await page.evaluate(`[document.querySelector('input').value, active]`)).toEqual(['', true]);
});

test('a paused game hears nothing, and on resume its keys are those of the real keyboard', async () => {
  const page = await openLive(listening('keydown keyup mousedown mouseup', 'e.code'));
  await page.keyboard.down('a');
  await page.keyboard.down('b');
  await page.mouse.down();
  await playFor(page, 2);
  await page.evaluate('rewind.pause()');
  await page.keyboard.up('a');
  await page.mouse.up();
  await page.keyboard.press('c');
  await page.keyboard.down('d');
  await letFramesPass(page);
  expect(await page.evaluate('heard.length')).toBe(3);

  await page.evaluate('rewind.seek(rewind.frame); rewind.resume()');
  await playFor(page, 2);
  expect(await page.evaluate('heard.slice(3)')).toEqual(['keyup KeyA', 'mouseup ', 'keydown KeyD']);
  await expectReplayToMatch(page);
});

test.each([
  ['a pause', 'rewind.pause(); rewind.resume()', 2],
  ['a seek to the last frame', 'rewind.seek(rewind.frame); rewind.resume()', 2],
  ['a seek to the past', 'rewind.seek(1); rewind.resume()', 1],
])('an event that %s parts from its frame counts once at most', async (_, move, count) => {
  const page = await openLive(listening('keypress', 'Math.random()'));
  await page.evaluate(`{
    const press = new KeyboardEvent('keypress');
    document.dispatchEvent(press); ${move}; document.dispatchEvent(press); }`);
  await playFor(page, 3);
  await expectReplayToMatch(page);
  expect(await page.evaluate('heard.length')).toBe(count);
});

test('writes from a promise are replayed as they were, beside events', async () => {
  const page = await openLive(listening('keypress', 'heard.length'));
  await page.evaluate(`Promise.resolve().then(() => {
    heard.push('loaded');
    document.dispatchEvent(new KeyboardEvent('keypress'));
  })`);
  await playFor(page, 2);
  await expectReplayToMatch(page);
});

test('listeners are rewound: removed ones come back, and added ones go', async () => {
  const game = `${LOOP} var heard = [];
    addEventListener('keydown', () => {
      heard.push('title');
      document.onkeyup = () => heard.push('up');
      document.addEventListener('keypress', { handleEvent: () => heard.push('press') });
    }, { once: true });`;
  const page = await openLive(game);
  for (const key of 'ab') await page.keyboard.press(key);
  await playFor(page, 2);
  await expectReplayToMatch(page);
  expect(await page.evaluate('heard')).toEqual(['title', 'press', 'up', 'press', 'up']);

  expect(await page.evaluate('rewind.seek(1); document.onkeyup')).toBe(null);
  await page.keyboard.press('a');
  await page.evaluate('rewind.resume()');
  await page.keyboard.press('a');
  expect(await page.evaluate('heard')).toEqual(['title', 'press', 'up']);
});

test('a handler in an attribute is recorded, and its link is not followed again', async () => {
  const page = await openLive(`${LOOP} var clicks = 0;`, { body: '<a href="#away" onclick="clicks++">Go</a>' });
  await page.getByText('Go').click();
  await playFor(page, 2);
  await page.evaluate(`location.hash = 'home'`);
  await expectReplayToMatch(page);
  await letFramesPass(page);
  expect(await page.evaluate('[clicks, location.hash]')).toEqual([1, '#home']);
  await page.getByText('Go').click();
  expect(await page.evaluate('clicks')).toBe(1);
});

test('an element marked data-tickback works in a pause, and the game never hears of it', async () => {
  const body = '<button data-tickback onclick="rewind.paused ? rewind.resume() : rewind.pause()">Toggle</button>';
  const page = await openLive(listening('click mousedown', '1'), { body });
  await page.getByRole('button').click();
  expect(await page.evaluate('rewind.paused')).toBe(true);
  await page.getByRole('button').click();
  expect(await page.evaluate('[rewind.paused, heard]')).toEqual([false, []]);
});

test('gamepad polls are logged', async () => {
  const page = await openGame(browser, '');
  await page.addInitScript(`Navigator.prototype.getGamepads = () =>
    [null, { id: 'Pad', index: 1, axes: [new Event('').timeStamp], buttons: [{ pressed: true, value: 1 }] }]`);
  await page.reload();
  await page.evaluate(`var x = 0; setInterval(() => (x += navigator.getGamepads()[1].axes[0]), 10)`);
  await playFor(page, 5);
  await expectReplayToMatch(page);
  expect(await page.evaluate('x')).toBeGreaterThan(0);
});

test('a game with no loop gets one frame for each input that changed something', async () => {
  const game = `var board = { moves: [] };
    onmousemove = () => {};
    onkeydown = ({ key }) => {
      if (key !== 'x') board.moves.push(Math.random());
      requestAnimationFrame(() => requestAnimationFrame(() => (document.title = board.moves.length)));
    };`;
  const page = await openGame(browser, game);
  await page.mouse.move(90, 90, { steps: 4 });
  for (const key of 'axbxxc') await page.keyboard.press(key);
  await until(page, `document.title === '3'`);
  await letFramesPass(page);
  expect(await page.evaluate(`rewind.history.series('board.moves').map((moves) => moves.length)`)).toEqual([
    0, 1, 2, 3,
  ]);
  await expectReplayToMatch(page);

  await page.evaluate('rewind.seek(1); rewind.resume()');
  for (const key of 'xa') await page.keyboard.press(key);
  await until(page, 'rewind.frame === 2');
  expect(await page.evaluate('board.moves.length')).toBe(2);
  await expectReplayToMatch(page);
});

test('a download that ends after an idle input is still replayed', async () => {
  const page = await openGame(browser, `var level, moves = 0; onkeydown = () => level && moves++;`);
  await page.keyboard.press('a');
  // By then the key has been found to change nothing.
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  await page.evaluate(`level = { name: 'Caves' }`);
  await page.keyboard.press('a');
  await until(page, `rewind.history.get('moves') === 1`);
  await expectReplayToMatch(page);
});
