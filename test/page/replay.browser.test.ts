// A replay is exact or says what it skipped, and leaves the live game sound.
import { useBrowser } from '../support/browser.js';
import { advance, advanceUntil } from '../support/held-time.js';
import { expectReplayToMatch, letFramesPass, openGame, openPage, playFor, until } from './pages.js';

const browser = useBrowser();

const LOOP = 'var laps = 0; function lap() { laps++; requestAnimationFrame(lap); } lap();';
const PIXEL = `'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'`;
const PENDING = `['timers', 'animationFrames'].map((name) => rewind.history.get('tickback.' + name).size)`;

async function playOn(page) {
  await letFramesPass(page);
  await page.evaluate('rewind.seek(rewind.history.last); rewind.resume()');
  await playFor(page, 6);
  await page.evaluate('rewind.pause()');
}

describe('start-up', () => {
  const BOOT = `var ticks = 0, boots = [];
    function boot() {
      boots.push(document.body.appendChild(document.createElement('canvas')));
      addEventListener('resize', () => ticks++);
      setInterval(() => ticks++, 16);
    }`;

  test.each([
    ['a timer', 'setTimeout(boot)'],
    ['a later timer', 'setTimeout(boot, 150)'],
    ['a chain of timers', 'setTimeout(() => setTimeout(boot, 50), 50)'],
    ['an animation callback', 'requestAnimationFrame(boot)'],
  ])('from %s is not run again', async (_, start) => {
    const page = await openGame(browser, `${BOOT} ${start}`);
    await until(page, 'ticks > 5');
    await expectReplayToMatch(page);
    await playOn(page);
    expect(await page.evaluate(`[document.querySelectorAll('canvas').length, boots[0].isConnected]`)).toEqual([
      1,
      true,
    ]);
    expect(await page.evaluate(PENDING)).toEqual([1, 0]);
  });

  test('that ends after the loop has begun is not run again either, and the replay says so', async () => {
    const game = `${LOOP} var isReady = false;
      setTimeout(() => { document.body.removeChild(splash); isReady = true; }, 150);`;
    const page = await openGame(browser, game, { body: '<p id="splash"></p>', holdTime: true });
    await advanceUntil(page, 'isReady');
    await advance(page, 2);
    expect(await page.evaluate('rewind.replay()')).toMatchObject({ ok: true, unchecked: [{ cause: 'skipped' }] });
  });

  test('from a click is not run again either, and the replay says so', async () => {
    const page = await openGame(browser, `${BOOT} ${LOOP}`, { body: '<button onclick="boot()">Start</button>' });
    await page.getByRole('button').click();
    await until(page, 'ticks > 5');
    expect(await page.evaluate('rewind.replay()')).toMatchObject({ ok: true, unchecked: [{ cause: 'skipped' }] });
    expect(await page.locator('canvas').count()).toBe(1);
  });
});

describe.each([
  ['an onload handler', `const art = new Image(); art.onload = begin; art.src = ${PIXEL}`],
  ['a load listener', `const art = new Image(); art.addEventListener('load', begin); art.src = ${PIXEL}`],
  ['an awaited fetch', `(async () => { await fetch('data:,'); begin(); })()`],
  ['an XMLHttpRequest', `const xhr = new XMLHttpRequest(); xhr.onload = begin; xhr.open('GET', 'data:,'); xhr.send()`],
])('a loop that is started by %s', (_, load) => {
  test.each([
    ['a timer', `setTimeout(() => { ${load} }, 60)`],
    ['a timer that writes state', `setTimeout(() => { asked++; ${load} }, 60)`],
    ['another loop', `(function wait() { if (++asked < 6) requestAnimationFrame(wait); else { ${load} } })()`],
  ])('of %s is replayed, and is not started twice', async (_, start) => {
    const page = await openGame(
      browser,
      `var height = 0, asked = 0; const begin = () => setInterval(() => height++, 16); ${start}`,
    );
    await until(page, 'height > 4');
    expect(await page.evaluate('rewind.replay().ok')).toBe(true);
    await playOn(page);
    expect(await page.evaluate(PENDING)).toEqual([1, 0]);
  });
});

describe('work in microtasks', () => {
  test.each([
    ['after the only callback', 'Promise.resolve().then(work)', ''],
    ['between two callbacks', 'queueMicrotask(work)', LOOP],
    ['after several awaits', '(async () => { await 0; await (async () => 0)(); work(); })()', LOOP],
  ])('%s replays to the same state, is not done twice, and is named', async (_, defer, second) => {
    const game = `var done = [], frames = 0;
      function work() { done.push(Math.random()); localStorage.done = done.length; setTimeout(() => frames++, 1e6); }
      (function first() { frames++; ${defer}; requestAnimationFrame(first); })(); ${second}`;
    const page = await openGame(browser, game);
    await playFor(page, 8);
    const stored = await page.evaluate('rewind.pause(); localStorage.done');
    const { ok, unchecked } = await page.evaluate('rewind.replay()');
    expect([ok, unchecked.map(({ cause }) => cause)]).toEqual([true, expect.arrayContaining(['microtask'])]);
    await letFramesPass(page);
    expect(await page.evaluate('[done, localStorage.done]')).toEqual([
      await page.evaluate(`rewind.history.get('done')`),
      stored,
    ]);
    await playOn(page);
    expect(await page.evaluate(`rewind.history.get('tickback.timers').size - rewind.history.get('done').length`)).toBe(
      0,
    );
  });

  test('after an awaited timer replays beside a loop', async () => {
    const game = `${LOOP} var naps = 0;
      (async () => { for (;;) { await new Promise((done) => setTimeout(done, 30)); naps += laps; } })();`;
    const page = await openGame(browser, game);
    await playFor(page, 20);
    const { ok, unchecked } = await page.evaluate('rewind.replay()');
    expect([ok, unchecked.map(({ cause }) => cause)]).toEqual([true, expect.arrayContaining(['microtask', 'skipped'])]);
  });

  test("is undone after a replay, and the caller's own is not", async () => {
    const game = `var count = 0, mine = 0; (function lap() { queueMicrotask(() => count++); requestAnimationFrame(lap); })();`;
    const page = await openGame(browser, game);
    await playFor(page, 8);
    await page.evaluate('(async () => { rewind.replay(); mine++; await 0; mine++; await 0; mine++; })()');
    expect(await page.evaluate(`[mine, count - rewind.history.get('count')]`)).toEqual([3, 0]);
  });
});

test('a write that lands between an input and its frame is replayed', async () => {
  const page = await openGame(browser, `${LOOP} var score = 1; onkeyup = () => (score *= 2);`);
  await playFor(page, 4);
  await page.evaluate(
    `dispatchEvent(new KeyboardEvent('keyup')); score += 5; dispatchEvent(new KeyboardEvent('keyup'))`,
  );
  await playFor(page, 2);
  expect(await page.evaluate('[rewind.replay(), score]')).toMatchObject([
    { ok: true, unchecked: [{ cause: 'skipped' }] },
    14,
  ]);
});

test("timers and earlier animation callbacks are run again, with the rewind's inputs, time and chance", async () => {
  const game = `var seen = [], calls = Object.assign(new Image(), { count: 0 });
    const pad = { x: 0 };
    function note() { calls.count++; seen.push([readPad().x, rewind.now(), rewind.random(), Math.random(), Date.now()]); }
    (function early() { if (seen.push(0) > 1) note(); requestAnimationFrame(early); })();
    setInterval(note, 7); ${LOOP}`;
  const attach = `const rewind = Tickback.attach({ seen }, { panel: false });
    const readPad = rewind.input('pad', () => (pad.x++, pad));`;
  const page = await openPage(browser, `<script>${game} ${attach}</script>`);
  await playFor(page, 10);
  const noted = await page.evaluate(
    `rewind.pause(); calls.count = 0; rewind.history.get('seen').filter(Boolean).length`,
  );
  expect(await page.evaluate('[rewind.replay().ok, calls.count]')).toEqual([true, noted]);
});

test('without comparing, the timers and callbacks of changed code run too', async () => {
  const game = `var extra = []; function tune() {} (function lap() { tune(); requestAnimationFrame(lap); })();`;
  const page = await openGame(browser, game);
  await playFor(page, 8);
  await page.evaluate(`tune = function tune() {
    if (extra.length > 0) return;
    extra.push('asked');
    setTimeout(() => extra.push('timer'), 1);
    requestAnimationFrame(function added() { extra.push('frame'); });
  }; rewind.replay({ compare: false })`);
  expect(await page.evaluate('extra.sort()')).toEqual(['asked', 'frame', 'timer']);
});

test('elements that a replay adds beside the originals go again, and a list that it redraws stays', async () => {
  const game = `var coins = [];
    setInterval(() => {
      coins.push(pile.appendChild(document.createElement('i')));
      list.innerHTML = '<b></b>'.repeat(coins.length);
    }, 16);`;
  const page = await openGame(browser, game, { body: '<p id="pile"></p><p id="list"></p>' });
  await playFor(page, 6);
  expect(await page.evaluate('rewind.replay().ok')).toBe(true);
  const counts = await page.evaluate(
    '[coins.filter((coin) => coin.isConnected), pile.children, list.children].map((all) => all.length)',
  );
  expect(counts).toEqual(Array(3).fill(counts[0]));
  expect(counts[0]).toBeGreaterThan(4);
});

test('a file replays in a page that started at another time, and its timers keep their arguments', async () => {
  const game = `<script>var seen = [];
    function note(word) { seen.push([word, performance.now(), Date.now()]); }
    setInterval(note, 16, 'tick');
    const rewind = Tickback.attach({ seen }, { panel: false });</script>`;
  const [first, second] = [await openPage(browser, game), await openPage(browser, game.replace('tick', 'tock'))];
  await playFor(first, 6);
  await playFor(second, 1);
  await second.evaluate((bytes) => rewind.load(Uint8Array.from(bytes)), await first.evaluate('[...rewind.save()]'));
  await expectReplayToMatch(second);
});

test('a load names the timers whose objects the file does not hold', async () => {
  const game = `<script>var game = { laps: 0 };
    function explode(bomb) {}
    setInterval(function lap() { if (++game.laps === 2 && window.isArmed) setTimeout(explode, 1e6, game); }, 16);
    const rewind = Tickback.attach({ game }, { panel: false, names: { explode } });</script>`;
  const [first, second] = [
    await openPage(browser, `<script>isArmed = true</script>${game}`),
    await openPage(browser, game),
  ];
  await until(first, `rewind.history.last > 0 && rewind.history.get('game.laps') > 2`);
  await playFor(second, 1);
  await second.evaluate((bytes) => rewind.load(Uint8Array.from(bytes)), await first.evaluate('[...rewind.save()]'));
  expect(await second.evaluate('rewind.replay({ from: rewind.frame }).unchecked')).toMatchObject([
    { cause: 'arguments', paths: ['explode'] },
  ]);
});
