import { helpersFor } from '../panel/page.js';
import { useBrowser } from '../support/browser.js';
import { until } from '../support/until.js';
import { HEAD, useSites } from './site.js';

const browser = useBrowser();
const serve = useSites();

/** A jump while far to the right throws. The game also does all that a search must hold back. */
const RUNNER = (loop = 'requestAnimationFrame(function loop() { update(); requestAnimationFrame(loop); })') => `
  const pen = document.querySelector('canvas').getContext('2d');
  const keys = new Set(), player = { x: 0, air: 0 };
  let frames = 0;
  addEventListener('keydown', ({ code }) => keys.add(code));
  addEventListener('keyup', ({ code }) => keys.delete(code));
  function leak() {
    localStorage.far = 'yes';
    if (localStorage.far !== 'yes') throw new Error('The save is gone');
    for (const start = performance.now(); performance.now() < start + 1; );
    document.cookie = 'far=yes';
    fetch('api/fetch');
    navigator.sendBeacon('api/beacon');
    const request = new XMLHttpRequest();
    request.open('POST', 'api/xhr');
    request.send();
    new WebSocket('ws://' + location.host);
    location.href = 'api/leave';
  }
  function update() {
    frames++;
    player.x += 10 * (keys.has('ArrowRight') - keys.has('ArrowLeft'));
    player.air = keys.has('Space') ? player.air + Math.random() : 0;
    document.querySelector('p').textContent = 'At ' + player.x;
    pen.clearRect(0, 0, 200, 50);
    pen.fillRect(player.x / 10, 10, 5, 5);
    if (player.x === -280) leak();
    if (player.x === 280) leak();
    if (player.x >= 300 && player.air > 0) player.ledge.grab();
  }
  ${loop};`;

/** A module that exports a memory. */
const WASM = `const wasm = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 0, 1, 7, 5, 1, 1, 109, 2, 0))).exports;`;

async function open(code, body = '<canvas width="200" height="50"></canvas><p></p>', options = {}) {
  const files = { 'index.html': `${HEAD}<body>${body}<script src="game.js"></script>`, 'game.js': code };
  const site = await serve(files, { launch: { mode: 'develop' } });
  const page = await browser.open(site.url, options);
  const helpers = helpersFor(page);
  const tap = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 40 });
  };
  const toExplore = async () => {
    await page.evaluate('Tickback.rewind.pause()');
    await helpers.tab('Explore');
  };
  const steps = () => page.getByRole('list', { name: 'Steps' }).getByRole('listitem').allTextContents();
  return { ...helpers, site, tap, toExplore, steps };
}

const SNAPSHOT = `JSON.stringify([
  player, frames, [...keys], document.querySelector('p').textContent, document.querySelector('canvas').toDataURL(),
  Object.keys(localStorage), document.cookie, location.href, Tickback.rewind.frame, Tickback.rewind.history.last,
])`;

test.each([
  ['animation frames', undefined],
  ['an interval', 'setInterval(update, 30)'],
])('a page that runs on %s is explored, and is then as it was', async (_, loop) => {
  const { page, site, tap, toExplore, press, sees } = await open(RUNNER(loop));
  await tap('ArrowRight', 'ArrowLeft', 'Space');
  await until(() => page.evaluate('player.air === 0'));
  await toExplore();
  const before = await page.evaluate(SNAPSHOT);

  await press('Explore from here');
  await sees(/^1 failure so far/);
  await sees('ArrowRight, ArrowLeft, Space');
  await press('Cancel');
  await until(async () => (await page.evaluate(SNAPSHOT)) === before, 'the page is as it was');
  expect(site.sent).toEqual([]);

  await press('Go to it');
  await until(() => page.evaluate('player.x >= 300'));
  expect(await page.evaluate('Tickback.rewind.history.crash.message')).toContain("reading 'grab'");
  expect(await page.locator('body > p').textContent()).toBe(`At ${await page.evaluate('player.x')}`);
});

test('a condition can name a variable, and the position is found in a closure', async () => {
  const { page, tap, toExplore, enter, sees } = await open(
    `let far = 0; (() => { ${RUNNER().replace('frames++', 'far = player.x')} })()`,
  );
  await tap('ArrowRight', 'ArrowLeft');
  await toExplore();
  await enter('Until', 'game.far < -200');
  await sees('files.game.far < -200 holds');
  await sees(/player\.x/, page.locator('.covered'));
});

test("Shrink takes the page's own crash, and the game then plays on in place", async () => {
  const { page, tap, toExplore, press, sees, steps } = await open(RUNNER().replace('x >= 300', 'x >= 30'));
  await tap('ArrowLeft');
  await page.keyboard.down('ArrowRight');
  await until(() => page.evaluate('player.x >= 60'));
  await page.keyboard.up('ArrowRight');
  await page.keyboard.down('Space');
  await until(() => page.evaluate('player.air > 0'));
  await page.keyboard.up('Space');
  await toExplore();
  await press('Shrink');
  await sees(/shrunk from/);
  expect(await steps()).toEqual(['hold ArrowRight for 2 frames', 'press ArrowRight and Space']);
  expect(browser.takeErrors()).toHaveLength(1);

  const frames = await page.evaluate(
    'window.isSamePage = true, Tickback.rewind.seek(3), Tickback.rewind.resume(), frames',
  );
  await until(() => page.evaluate(`frames > ${frames + 5}`));
  expect(await page.evaluate('[window.isSamePage, Tickback.rewind.replay({ from: 3 }).ok]')).toEqual([true, true]);
});

test('clicks go to the elements that are there, also those that the player has not tried', async () => {
  const cells = ['a', 'b', 'c', 'd'].map((id) => `<button id="${id}" style="width: 40px; height: 40px">${id}</button>`);
  const code = `
    let last = '';
    document.querySelector('div').addEventListener('click', ({ target: { id } }) => {
      if (last + id === 'db') throw new Error('No way back');
      last = id;
    });`;
  const { page, toExplore, press, sees, steps } = await open(code, `<div>${cells.join('')}</div>`);
  await page.click('#a');
  await toExplore();
  await press('Explore from here');
  await sees(/^1 failure so far/);
  await press('Cancel');
  await press('Shrink it');
  await sees(/shrunk from/);
  const wait = 'wait 1 frame';
  expect(await steps()).toEqual(['press mouse at 148, 28', wait, 'press mouse at 68, 28', wait]);
  expect(await page.evaluate('last')).toBe('a');
});

test.each([
  ['WASM memory', WASM, /no restore can put back WebAssembly memory/],
  ['work after an await', `addEventListener('keydown', async () => { await 0; player.x++; })`, /after an await/],
])('a page with %s is told why it cannot be explored, and is left as it was', async (_, code, reason) => {
  const { page, tap, toExplore, press, sees } = await open(`${RUNNER()}${code}`);
  await tap('ArrowRight');
  await toExplore();
  const before = await page.evaluate(SNAPSHOT);
  await press('Explore from here');
  await sees(reason, page.getByRole('alert'));
  await sees(/tickback shrink on it with --page/, page.getByRole('alert'));
  await until(async () => (await page.evaluate(SNAPSHOT)) === before, 'the page is as it was');
});

test('a wait that a search has ended is made good by a run from the start, when the game goes on', async () => {
  const waiter = `let naps = 0; (async () => { for (;;) { await new Promise((wake) => setTimeout(wake, 200)); naps++; } })();`;
  const { page, tap, toExplore, press, sees } = await open(RUNNER() + waiter);
  await tap('ArrowRight');
  await toExplore();
  const naps = await page.evaluate('naps');
  await press('Explore from here');
  await sees(/after an await/, page.getByRole('alert'));
  expect(await page.evaluate('naps')).toBe(naps);
  await Promise.all([page.waitForEvent('load'), press('Back to live')]);
  await until(() => page.evaluate(`naps > ${naps + 1}`));
});

test('under attach, a game with state in a closure is refused before anything runs', async () => {
  const html = `${HEAD}<script src="/tickback.global.js"></script><body><canvas></canvas><p></p>
    <script>(() => { ${RUNNER()}; window.count = () => frames; })(); window.rewind = Tickback.attach({ score: { best: 0 } });</script>`;
  const page = await browser.open((await serve({ 'index.html': html })).url);
  const { tab, press, sees } = helpersFor(page);
  await page.keyboard.press('ArrowRight', { delay: 40 });
  const frames = await page.evaluate('rewind.pause(), count()');
  await tab('Explore');
  await press('Explore from here');
  await sees(/state that is not recorded.*tickback serve/, page.getByRole('alert'));
  expect(await page.evaluate('count()')).toBe(frames);
});

test('a finger is put down all over a canvas, and dragged', async () => {
  const code = `const canvas = document.querySelector('canvas');
    let from;
    canvas.addEventListener('touchstart', ({ touches }) => (from = touches[0].clientX));
    canvas.addEventListener('touchend', () => (from = undefined));
    canvas.addEventListener('touchmove', ({ touches }) => {
      if (touches[0].clientX - from > 200) throw new Error('A long swipe');
    });`;
  const { page, toExplore, press, sees } = await open(code, '<canvas></canvas>', { hasTouch: true });
  await page.touchscreen.tap(150, 50);
  await toExplore();
  await press('Explore from here');
  await sees('The update throws Error: A long swipe');
  await sees('finger', page.locator('.covered'));
});
