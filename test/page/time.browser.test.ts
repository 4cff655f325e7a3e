import { setTimeout as sleep } from 'node:timers/promises';
import { useBrowser } from '../support/browser.js';
import { expectReplayToMatch, letFramesPass, openGame, openPage, playFor, until } from './pages.js';

const browser = useBrowser();

const CLOCKS = `
  var seen = { frames: 0, ticks: 0, chained: 0, chance: 0 };
  const { random } = Math, { now } = Date;
  requestAnimationFrame(function loop(stamp) {
    Object.assign(seen, { stamp, date: now(), made: +new Date(), precise: performance.now(), chance: random() });
    seen.frames++;
    requestAnimationFrame(loop);
  });
  var interval = setInterval((step) => (seen.ticks += step), 10, 1);
  (function chain() { seen.chained++; setTimeout(chain); })();`;

test('time, chance and timers replay, even through references that were taken before attach', async () => {
  const page = await openGame(browser, CLOCKS);
  await playFor(page, 20);
  await until(page, 'seen.ticks > 15 && seen.chained > 15');
  await expectReplayToMatch(page);
  expect(await page.evaluate(`new Set(rewind.history.series('seen.chance')).size`)).toBeGreaterThan(15);
});

test('a pause freezes time and timers, with no jump afterwards', async () => {
  const page = await openGame(browser, CLOCKS);
  await playFor(page, 5);
  const LOOK = '({ ...seen, clocks: [Date.now(), +new Date(), performance.now()] })';
  const before = await page.evaluate(`rewind.pause(); ${LOOK}`);
  // Time for the clocks to jump by, if they did.
  await sleep(300);
  await letFramesPass(page);
  const { frozen, passed, spent } = await page.evaluate(`{
    const frozen = ${LOOK}, start = new Event('').timeStamp;
    rewind.resume();
    ({ frozen, passed: performance.now() - frozen.clocks[2], spent: new Event('').timeStamp - start }) }`);
  expect(frozen).toEqual(before);
  expect(passed).toBeLessThanOrEqual(spent + 1);
  await playFor(page, 2);
});

test('a resume from the past draws the same chances again', async () => {
  const page = await openGame(browser, CLOCKS);
  await playFor(page, 8);
  await page.evaluate('rewind.seek(3); Math.random(); rewind.resume()');
  await playFor(page, 3);
  const [again, first] = await page.evaluate(`[rewind.history, rewind.discarded].map((h) => h.get('seen.chance', 5))`);
  expect(again).toBe(first);
});

test('a loop that waits for the clock ends, and replays', async () => {
  const game = `var spins = 0; setInterval(() => { for (const end = Date.now() + 3; Date.now() < end;) spins++; }, 40);`;
  const page = await openGame(browser, game);
  await playFor(page, 3);
  await expectReplayToMatch(page);
});

test('an id from before attach still clears its timer, and a rewind undoes that', async () => {
  const page = await openGame(browser, CLOCKS);
  await playFor(page, 3);
  const { frame, ticks } = await page.evaluate('clearInterval(interval); ({ frame: rewind.frame, ...seen })');
  await playFor(page, 5);
  expect(await page.evaluate('seen.ticks')).toBe(ticks);
  await page.evaluate(`rewind.seek(${frame}); rewind.resume()`);
  await until(page, `seen.ticks > ${ticks}`);
});

test('attach can come late, and detach gives the running game back', async () => {
  const page = await openPage(browser, `<script>${CLOCKS} var keys = 0; onkeydown = () => keys++;</script>`);
  await until(page, 'seen.frames > 3');
  await page.evaluate('void (window.rewind = Tickback.attach({ seen, keys }))');
  await page.keyboard.press('a');
  await playFor(page, 5);
  await expectReplayToMatch(page);

  const left = await page.evaluate('rewind.seek(2); Tickback.detach(); ({ ...seen, keys })');
  await until(page, ['frames', 'ticks', 'chained'].map((name) => `seen.${name} > ${left[name] + 3}`).join(' && '));
  await page.keyboard.press('a');
  expect(await page.evaluate('keys')).toBe(left.keys + 1);
  expect(await page.locator('[data-tickback]').count()).toBe(0);
  const ticks = await page.evaluate('clearInterval(interval); seen.ticks');
  await page.evaluate('void (window.rewind = Tickback.attach({ seen }, { panel: false }))');
  await playFor(page, 5);
  expect(await page.evaluate('seen.ticks')).toBe(ticks);
});

test('in a pause a one-off timer runs, but a new loop waits for the resume', async () => {
  const page = await openGame(browser, 'var laps = 0; function lap() { laps++; requestAnimationFrame(lap); }');
  await until(page, 'rewind.frame === 0');
  await page.evaluate('rewind.pause(); lap(); new Promise((done) => setTimeout(done, 10))');
  await letFramesPass(page);
  expect(await page.evaluate('laps')).toBeLessThanOrEqual(3);
  await page.evaluate('rewind.resume()');
  await until(page, 'laps > 6 && rewind.frame > 2');
});

test('an error ends one callback, is reported once, and is stored with its frame', async () => {
  const game = `var laps = 0;
    requestAnimationFrame(function lap() {
      if (++laps === 5) requestAnimationFrame(() => { throw new Error('Planted'); });
      requestAnimationFrame(lap);
    });`;
  const page = await openGame(browser, game);
  await until(page, 'laps > 8');
  expect(browser.takeErrors()).toEqual([expect.stringContaining('Planted')]);
  expect(await page.evaluate(`rewind.history.inputs(rewind.history.find('laps == 6')).error.message`)).toBe('Planted');
  expect(await page.evaluate('rewind.replay().error.message')).toBe('Planted');
});

test('a hidden page gets its timers and no animation frames', async () => {
  const page = await openPage(
    browser,
    `<script>${CLOCKS}</script>`.replace(
      'var seen',
      `Object.defineProperty(document, 'hidden', { value: true }); var seen`,
    ),
  );
  await page.evaluate('void (window.rewind = Tickback.attach({ seen }, { panel: false }))');
  await until(page, `rewind.history.series('$args.1').some((beat) => beat && !('timestamp' in beat))`);
  const frames = await page.evaluate(`{
    const frame = rewind.history.series('$args.1').findIndex((beat) => beat && !('timestamp' in beat));
    rewind.history.series('seen.frames', { from: frame - 1, to: frame }) }`);
  expect(frames[1]).toBe(frames[0]);
  await expectReplayToMatch(page);
});

test("a library's own timers do not make a replay diverge, and a timer's arguments are still compared", async () => {
  const game = `var hits = [];
    const meter = ((id) => () => (id ??= setInterval(() => {}, 20)))();
    const hidden = ((count = 0) => () => count++)();
    var isHonest = true;
    setInterval(() => {
      meter();
      hits.push({ n: 0 });
      setTimeout((hit) => (hit.n = isHonest ? 1 : hidden()), 30, hits.at(-1));
    }, 50);`;
  const page = await openGame(browser, game);
  await until(page, 'hits.length > 3');
  await expectReplayToMatch(page);
  const count = await page.evaluate('rewind.resume(); isHonest = false; hits.length');
  await until(page, `hits.length > ${count + 2}`);
  expect(await page.evaluate('rewind.replay().divergence.path')).toMatch(/^hits\.\d+\.n$/);
});

test("a replay is given the sizes, the sound's time and the random bytes that its own frame has read", async () => {
  const game = `
    var seen = [];
    const sound = new AudioContext();
    requestAnimationFrame(function loop() {
      seen = [innerWidth, sound.currentTime, crypto.randomUUID(), crypto.randomUUID(), performance.memory.usedJSHeapSize];
      requestAnimationFrame(loop);
    });`;
  const page = await openGame(browser, game);
  await page.mouse.click(5, 5);
  await page.evaluate('sound.resume()');
  await playFor(page, 5);
  await page.setViewportSize({ width: 600, height: 400 });
  await until(page, 'seen[0] === 600');
  await playFor(page, 5);
  await expectReplayToMatch(page);
});
