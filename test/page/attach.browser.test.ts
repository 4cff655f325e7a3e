import { join } from 'node:path';
import { build } from 'esbuild';
import { readRecording } from 'tickback';
import { attach } from 'tickback/adapters/page';
import { CHECKOUT } from '../support/processes.js';
import { useBrowser } from '../support/browser.js';
import { expectReplayToMatch, openGame, openPage, playFor, until } from './pages.js';

const browser = useBrowser();

test('globals of every kind are found, and constants, functions and the canvas are left out', async () => {
  const game = `
    var byVar = 0, pen = document.createElement('canvas').getContext('2d'), scene = title;
    let byLet = 0, skipped = 0;
    const byConst = { n: 0 }, LIMIT = 3;
    function title() {}
    function step() { byVar++; byLet++; byConst.n++; skipped++; if (byVar > LIMIT) late = byVar; }
    setInterval(step, 10);`;
  const files = { 'http://localhost/game.js': { body: game } };
  const page = await openGame(browser, '', {
    body: '<script src="game.js"></script>',
    files,
    attach: `ignore: ['skipped']`,
  });
  await until(page, 'byVar > 20');
  const roots = await page.evaluate('rewind.history.coverage().map(({ root }) => root).sort()');
  expect(roots).toEqual(['byConst', 'byLet', 'byVar', 'late', 'scene', 'tickback']);
  const frame = await page.evaluate(`rewind.history.find('byVar > 12')`);
  const values = await page.evaluate(`rewind.seek(${frame}); [byVar, byLet, byConst.n, late]`);
  expect(values).toEqual(Array(4).fill(await page.evaluate(`rewind.history.get('byVar', ${frame})`)));
});

test('a root that is a global variable survives being replaced', async () => {
  const page = await openPage(
    browser,
    `<script>let game = { round: 0 }; setInterval(() => (game = { round: game.round + 1 }), 10);
    const rewind = Tickback.attach({ game }, { panel: false });</script>`,
  );
  await playFor(page, 5);
  await expectReplayToMatch(page);
  expect(await page.evaluate('rewind.seek(0); game')).toEqual({ round: 0 });
});

test('a replay makes no sound, writes no storage, and reads the storage as it was', async () => {
  const game = `var count = 0, read = [];
    const audio = new OfflineAudioContext(1, 128, 8000), tune = new Audio();
    setInterval(() => {
      read = [localStorage.getItem('a'), sessionStorage.b];
      localStorage.setItem('a', ++count);
      sessionStorage.b = count;
      document.cookie = 'c=' + count;
      for (const source of [audio.createOscillator(), audio.createBufferSource()]) { source.start(); source.stop(1); }
      tune.play().then(() => {});
    }, 10);`;
  const page = await openGame(browser, '');
  await page.addInitScript(`window.sounds = 0;
    HTMLMediaElement.prototype.play = async () => sounds++;
    for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
      const { start } = prototype;
      prototype.start = function () { sounds++; start.call(this); };
    }`);
  await page.reload();
  await page.addScriptTag({ content: game });
  await playFor(page, 8);
  const OUTSIDE = '[sounds / 3, +localStorage.a, +sessionStorage.b, +document.cookie.slice(2)]';
  const count = await page.evaluate('rewind.pause(); count');
  expect(await page.evaluate('rewind.replay({ from: 3, to: 6 })')).toEqual({ ok: true, frames: 3 });
  expect(await page.evaluate(OUTSIDE)).toEqual(Array(4).fill(count));
});

test('before attach, storage behaves as it does without the hooks', async () => {
  const page = await openPage(browser, '');
  const seen = await page.evaluate(`localStorage.a = 1; localStorage.setItem('b', 2); delete localStorage.b;
    [JSON.stringify(localStorage), localStorage.length, localStorage.key(0), 'a' in localStorage, localStorage instanceof Storage]`);
  expect(seen).toEqual(['{"a":"1"}', 1, 'a', true, true]);
});

test.each([
  ['attach(new (class Game {})())', 'takes its roots by name'],
  ['attach({ globals: true })', 'globals is an option'],
  ['attach({}, { draw: 3 })', 'draw of attach() must be a function'],
  ['attach({}, { patchGlobals: true })', 'must be left out'],
  ['attach({}, { maxFrame: 3 })', 'maxFrame'],
  ['attach({ lone: 3 })', 'use bind() for a lone value'],
])('%s is refused, and leaves the page free', async (call, words) => {
  const page = await openPage(browser, '');
  await expect(page.evaluate(`Tickback.${call}`)).rejects.toThrow(words);
  await page.evaluate('void Tickback.attach({}, { panel: false })');
  await expect(page.evaluate('Tickback.attach()')).rejects.toThrow('attached already');
});

test('with enabled: false the game runs on the browser alone', async () => {
  const page = await openGame(browser, 'var count = 0; setInterval(() => count++, 5)', { attach: 'enabled: false' });
  await until(page, 'count > 5');
  expect(await page.evaluate('rewind.frame')).toBe(-1);
});

test('so it does when a bundler puts tickback/off in the place of tickback', async () => {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /^tickback$/ }, () => ({ path: join(CHECKOUT, 'lib/off.ts') }));
  const { outputFiles } = await build({
    entryPoints: [join(CHECKOUT, 'lib/page/index.ts')],
    bundle: true,
    globalName: 'Tickback',
    write: false,
    plugins: [{ name: 'off', setup }],
  });
  const files = { 'http://localhost/tickback.global.js': { body: outputFiles[0].text } };
  const page = await openGame(browser, 'var times = []; setInterval(() => times.push(Date.now()), 5)', { files });
  await until(page, 'times.length > 5');
  expect(await page.evaluate('rewind.frame')).toBe(-1);
});

test('the module loads in Node, where attach says that it needs a page', () => {
  expect(() => attach()).toThrow('needs a page');
});

test('as a module it hooks the page, and its saved recording opens elsewhere', async () => {
  const page = await browser.openScript(`
    import { attach } from 'tickback/adapters/page';
    const game = { time: 0 };
    setInterval(() => (game.time = Date.now()), 10);
    window.rewind = attach({ game }, { panel: false });`);
  await playFor(page, 6);
  await expectReplayToMatch(page);
  const { bytes, times } = await page.evaluate(
    `({ bytes: [...rewind.save()], times: rewind.history.series('game.time') })`,
  );
  expect(readRecording(Uint8Array.from(bytes)).series('game.time')).toEqual(times);
});
