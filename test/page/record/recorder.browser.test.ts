import { inflateSync } from 'fflate';
import { readRecording } from 'tickback';
import { readPageLog } from '../../../lib/page/log/read.js';
import { bytesOf, useBrowser } from '../../support/browser.js';
import { bundleScript } from '../../support/bundle.js';
import { advance } from '../../support/held-time.js';
import { until } from '../../support/until.js';
import { HEAD, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';
import { filesOf, FIX, play } from '../small-game.js';

const browser = useBrowser();
const serve = useSites();

const textOf = (file) => new TextDecoder().decode(inflateSync(readRecording(file).details.pageLog()));
const tagWith = (attributes) => RECORDER_TAG.replace('src', `${attributes} src`);

async function open(files) {
  const site = await serve(files);
  return Object.assign(await browser.open(site.url, { holdTime: true }), { site });
}

test('F8 downloads the run, and Shift+F8 the run of a tab that was killed', async () => {
  const page = await open(filesOf());
  await play(page);
  const download = async (from, key) => {
    const [started] = await Promise.all([from.waitForEvent('download'), from.keyboard.press(key)]);
    expect(started.suggestedFilename()).toMatch(/^\w+-[\dT-]+\.tickback$/);
    return readPageLog(await bytesOf(started));
  };
  expect(await download(page, 'F8')).toMatchObject({ frames: 30, cut: undefined });

  await advance(page, 5);
  const keptFrames = `new Promise((resolve) => {
    indexedDB.open('tickback-page-log').onsuccess = ({ target }) =>
      (target.result.transaction('pieces').objectStore('pieces').getAll().onsuccess = ({ target }) =>
        resolve(target.result.join('').match(/^\\[0,/gm)?.length));
  })`;
  await until(async () => (await page.evaluate(keptFrames)) === 35);
  const next = await page.context().newPage();
  void (await page.context().newCDPSession(page)).send('Page.crash').catch(() => undefined);
  await page.waitForEvent('crash');
  // Its held clock would start at the same time as the killed run's.
  await next.addInitScript('const now = Date.now; Date.now = () => now() + 1000');
  await next.goto(page.site.url);
  expect(await download(next, 'Shift+F8')).toMatchObject({ frames: 35, cut: expect.stringContaining('killed') });
});

test('the game is given the file after a crash, and a replay does not upload it again', async () => {
  const upload = `Tickback.onCrash((file, error) => fetch('api/upload', { method: 'POST' }).then(() => (window.got = { file, error })));`;
  const page = await open(filesOf([['let x = 0,', `${upload} let x = 0,`]]));
  await play(page, { crashes: true });
  await until(() => page.evaluate('!!window.got'));
  expect(readPageLog(await saved(page, 'got.file')).crash).toMatchObject({
    frame: 31,
    message: await page.evaluate('got.error.message'),
  });

  const { site } = page;
  Object.assign(site, {
    launch: launchOf(await saved(page)),
    files: filesOf([['let x = 0,', `${upload} let x = 0,`], FIX]),
  });
  expect(await resultOf(await browser.open(site.url))).toMatchObject({ ok: true });
  expect(site.sent).toEqual(['POST api/upload']);
  expect(browser.takeErrors()).toHaveLength(1);
});

test('a file holds no password, cookie, request or header, and nothing that the game has excluded', async () => {
  const tag = tagWith('data-exclude-storage="auth.*" data-exclude-fields=".private" data-exclude-urls="/api/me"');
  const page = await open({
    'index.html': `${HEAD}${tag}<body><input type="password" id="a"><p class="private"><input id="b"></p><input id="c"><script>
      document.cookie = 'id=SECRET';
      localStorage['auth.token'] = localStorage.unread = 'SECRET';
      localStorage.level = 'caves';
      addEventListener('input', ({ target }) => [target.value, document.cookie, localStorage['auth.token'], localStorage.level]);
      const post = (address) => fetch(address + '?key=SECRET', { method: 'POST', body: 'SECRET', headers: { authorization: 'SECRET' } });
      Promise.all(['api/me', 'api/scores'].map((address) => post(address).then((response) => response.text()))).then((all) => (window.answers = all));
    </script>`,
  });
  await page.locator('#a').pressSequentially('QZ');
  await page.evaluate(`document.querySelector('#a').type = 'text'`);
  await page.locator('#a').pressSequentially('QZ');
  await page.locator('#b').pressSequentially('QZ');
  await page.locator('#c').pressSequentially('ada');
  await until(() => page.evaluate('window.answers'));
  const [[mine, scores], file] = [await page.evaluate('answers'), await saved(page)];
  const lines = textOf(file).split('\n');
  const text = lines.filter((line) => !line.startsWith('[8,')).join();
  expect(text).not.toMatch(/SECRET|QZ|"[QZ]"|Key[QZ]|\b(81|90)\b.*"Keyboard/);
  expect(text).toMatch(/"caves".*"ada"/);
  const bodies = [...readPageLog(file).bytes.values()].map((pieces) => atob(pieces.join('')));
  expect(mine).not.toBe(scores);
  expect(bodies).toEqual([scores]);
});

test('at its limit the log stops and says so once, and the game goes on', async () => {
  const site = await serve(filesOf([], { tag: tagWith('data-max-bytes="1500"') }));
  const page = await browser.open('about:blank', { holdTime: true });
  const warnings = [];
  page.on('console', (message) => warnings.push(message.text()));
  await page.goto(site.url);
  await play(page);
  await advance(page, 40, { isQuick: true });
  expect(await page.evaluate('frame')).toBe(70);
  expect(warnings).toEqual([
    expect.stringContaining('The input log has stopped, since it reached its limit of 1500 bytes'),
  ]);
  const file = await saved(page);
  expect(textOf(file).length).toBeLessThan(1600);
  site.launch = launchOf(file);
  expect(await resultOf(await browser.open(site.url))).toMatchObject({
    ok: true,
    warnings: [expect.stringContaining('The log stopped before the game did')],
  });
});

test('a wrong attribute is named, and nothing is logged that it was to exclude', async () => {
  const page = await open(filesOf([], { tag: tagWith('data-exclude-fields="a >"') }));
  expect(browser.takeErrors()).toEqual([
    expect.stringContaining("The recorder's option exclude.fields must be a CSS selector."),
  ]);
  await play(page);
  expect(readPageLog(await saved(page))).toMatchObject({
    frames: 0,
    cut: expect.stringContaining('an attribute of its tag is wrong'),
  });
});

test('crypto stays really random, whatever Math.random says', async () => {
  const draw = async () =>
    (await open(filesOf())).evaluate(
      '[Math.random(), crypto.randomUUID(), ...crypto.getRandomValues(new Uint32Array(1))]',
    );
  const [first, second] = [await draw(), await draw()];
  expect(first.map((value, at) => value === second[at])).toEqual([true, false, false]);
});

test('tickback/record does the same from inside a bundle, and gamepads, touches and the wheel are in its log', async () => {
  const game = bundleScript(`
    import { configure, save } from 'tickback/record';
    configure({ label: 'caves' });
    window.save = save;
    const show = (text) => document.body.append(text + ' ');
    addEventListener('touchstart', ({ touches }) => show(touches[0].pageX));
    addEventListener('wheel', ({ deltaY }) => show(deltaY));
    document.addEventListener('visibilitychange', () => show(document.hidden));
    requestAnimationFrame(function loop() { show(navigator.getGamepads()[0]?.axes[0]); requestAnimationFrame(loop); });`);
  const site = await serve({ 'index.html': `${HEAD}<body><script src="game.js"></script>`, 'game.js': game });
  const page = await browser.open('about:blank', { holdTime: true, hasTouch: true });
  await page.addInitScript(
    `let tilt = 0; Navigator.prototype.getGamepads = () => [{ axes: [(tilt += 0.25)], buttons: [] }];`,
  );
  await page.goto(site.url);
  await page.touchscreen.tap(33, 44);
  await page.mouse.wheel(0, 120);
  await until(() => page.evaluate(`document.body.textContent.includes('120')`));
  await advance(page, 2);
  const file = await saved(page, 'save()');
  expect(readPageLog(file).facts.label).toBe('caves');
  site.launch = launchOf(file);
  const rerun = await browser.open(site.url);
  expect(await resultOf(rerun)).toMatchObject({ ok: true });
  expect(await rerun.evaluate('document.body.textContent')).toBe('33 120 0.25 0.5 ');
});
