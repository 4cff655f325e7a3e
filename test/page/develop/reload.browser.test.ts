import { useBrowser } from '../../support/browser.js';
import { advance } from '../../support/held-time.js';
import { bundleScript } from '../../support/bundle.js';
import { until } from '../../support/until.js';
import { expectExact, HEAD, launchOf, resultOf, saved, useSites } from '../site.js';
import { filesOf, play } from '../small-game.js';

const browser = useBrowser();
const serve = useSites();

const plain = (changes = []) => filesOf(changes, { tag: '' });
const bannerOf = (page) => page.locator('[data-tickback=banner] p').textContent();
const BRANCHES = `Tickback.rewind[Symbol.for('tickback.parts')].branches.all`;

async function develop(files) {
  const site = await serve(files, { launch: { mode: 'develop' } });
  const page = await browser.open(site.url, { holdTime: true });
  await play(page);
  return { site, page };
}

async function afterLoad(page, code) {
  await Promise.all([page.waitForEvent('load'), page.evaluate(code)]);
}

async function edit({ site, page }, files) {
  site.files = files;
  await afterLoad(page, `globalThis[Symbol.for('tickback.control')].reload()`);
}

test('an edit comes back paused at the same frame, says where the run differs, and keeps the old run', async () => {
  const opened = await develop(plain());
  const { page } = opened;
  const x = await page.evaluate(`Tickback.rewind.bookmark('here', 5), Tickback.rewind.seek(25), x`);
  await edit(opened, plain([['speed = 2', 'speed = 3']]));
  await resultOf(page);
  expect(await page.evaluate('[Tickback.rewind.paused, Tickback.rewind.frame, frame]')).toEqual([true, 25, 25]);
  expect(await page.evaluate('x')).toBeCloseTo(x + 10, 9);
  expect(await bannerOf(page)).toContain('Back at frame 25, with the new code.\nThe run first differed in frame 11.');
  await until(() => page.evaluate(`${BRANCHES}.length > 0`));
  expect(
    await page.evaluate(
      `${BRANCHES}.map(({ name, history }) => [name, history.last, history.get('files.game.x', 25)])`,
    ),
  ).toEqual([['Before the edit', 30, x]]);
  expect(await page.evaluate('Tickback.rewind.history.bookmarks')).toEqual([{ frame: 5, note: 'here' }]);

  // A save with a typing error does not lose the moment.
  await edit(opened, plain([['frame++;', 'frame++ +;']]));
  await resultOf(page);
  browser.takeErrors();
  await edit(opened, plain());
  await resultOf(page);
  expect(await page.evaluate('[Tickback.rewind.frame, x]')).toEqual([25, x]);
  expect(await bannerOf(page)).toBe('Back at frame 25, with the new code.\nDrawing and text are as they were.');
});

test("after a rewind, the page's log is that of the run which went on", async () => {
  const { site, page } = await develop(plain());
  await page.evaluate('Tickback.rewind.seek(15), Tickback.rewind.resume()');
  await advance(page, 20);
  const [x, file] = [await page.evaluate('x'), await saved(page)];
  site.launch = launchOf(file);
  const rerun = await browser.open(site.url);
  expectExact(await resultOf(rerun));
  expect(await rerun.evaluate('[frame, x]')).toEqual([35, x]);
});

test("the minified script shows a file's variables as a Scope", async () => {
  const { page } = await develop(plain());
  await page.keyboard.press('F9');
  await until(async () => (await advance(page, 1), page.getByText('game: Scope').count()));
});

test('a game with no loop that only a listener holds gets a frame for each move', async () => {
  const game = `(() => {
    const game = { score: 0 };
    addEventListener('keydown', () => (document.querySelector('p').textContent = ++game.score));
  })()`;
  const files = { 'index.html': `${HEAD}<body><p>0</p><script src="game.js"></script>`, 'game.js': game };
  const page = await browser.open((await serve(files, { launch: { mode: 'develop' } })).url, { holdTime: true });
  const move = async () => (await page.keyboard.press('a'), await advance(page, 2));
  await advance(page, 2);
  for (let count = 0; count < 3; count++) await move();
  expect(await page.evaluate('Tickback.rewind.frame')).toBe(3);
  await page.evaluate('Tickback.rewind.seek(1), Tickback.rewind.resume()');
  await move();
  expect(await page.locator('body > p').textContent()).toBe('2');
});

test('the listeners of one event stay in one turn, and so do the callbacks of one frame', async () => {
  const more = `addEventListener('keydown', () => pen.fillRect(performance.now(), 0, 1, 1));
    requestAnimationFrame(function second() { pen.fillRect(frame, 9, 1, 1); requestAnimationFrame(second); });
    function update`;
  const files = plain([['function update', more]]);
  const opened = await develop(files);
  await edit(opened, files);
  await resultOf(opened.page);
  expect(await bannerOf(opened.page)).toBe('Back at frame 30, with the new code.\nDrawing and text are as they were.');
});

describe('continuing from a frame in which an await was pending', () => {
  const SCRIPTED = [
    'function update() {',
    `let step = 0;
    (async () => { for (;;) { await new Promise((resolve) => (window.wake = resolve)); step++; } })();
    function update() { if (frame % 4 === 0) wake();`,
  ];

  test('runs the page from the start, says so, and goes on rightly', async () => {
    const { page } = await develop(plain([SCRIPTED]));
    await afterLoad(page, 'Tickback.rewind.seek(6), Tickback.rewind.resume()');
    await resultOf(page);
    expect(await bannerOf(page)).toContain(
      'The game was run from the start to frame 6, since a restore cannot bring back an await',
    );
    await until(() =>
      page.evaluate(`!globalThis[Symbol.for('tickback.2.page recorder')].installation.recorder.player`),
    );
    await advance(page, 4);
    expect(await page.evaluate('[Tickback.rewind.frame, frame, step]')).toEqual([10, 10, 3]);
    await until(() => page.evaluate(`${BRANCHES}.length > 0`));
    expect(await page.evaluate(`${BRANCHES}.map(({ name, history }) => [name, history.last])`)).toEqual([
      ['Before continuing', 30],
    ]);
  });

  test('does not drop an edit for that, and says what is missing', async () => {
    const { page } = await develop(plain([SCRIPTED]));
    await page.evaluate(
      `Tickback.rewind.seek(6); Tickback.rewind[Symbol.for('tickback.parts')].edit(() => (x = 99)); Tickback.rewind.resume()`,
    );
    expect(await bannerOf(page)).toMatch(/^The game goes on without an await.*since that would drop your edits\.$/);
    expect(await page.evaluate('x')).toBe(99);
  });
});

test('a frame that is lost to state out of sight is reached by a run from the start', async () => {
  // No scan sees a field of an element, and the slow variable makes tickback store few states.
  const hidden = `document.body.count = 0;
    Tickback.rewind.bind('slow', () => new Float64Array(3e4).map((_, at) => Math.sin(at)).sort().length, () => {});
    function update() { x += ++document.body.count;`;
  const site = await serve(
    plain([
      ['function update() {', hidden],
      [' + Math.random()', ''],
    ]),
    { launch: { mode: 'develop' } },
  );
  const page = await browser.open(site.url);
  // A query of the history would store the newest state.
  await until(() => page.evaluate(`Tickback.rewind[Symbol.for('tickback.parts')].stateEvery() > 2`));
  const sparseFrom = await page.evaluate('frame');
  await until(() => page.evaluate(`frame > ${sparseFrom} + 20`));
  const frame = await page.evaluate(
    'Tickback.rewind.pause(), Tickback.rewind.history.withoutState().find(({ from, to }) => to > from).to',
  );
  await expect(page.evaluate(`Tickback.rewind.seek(${frame})`)).rejects.toThrow('another course');
  expect(await bannerOf(page)).toContain(`Frame ${frame} cannot be restored`);

  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Run from the start' }).click()]);
  await resultOf(page);
  expect(await bannerOf(page)).toBe(
    `Paused at frame ${frame}, after a run from the start.\nDrawing and text are as they were.`,
  );
  const sumTo = (count) => (count * (count + 1)) / 2;
  expect(await page.evaluate('[Tickback.rewind.paused, frame, x]')).toEqual([true, frame, sumTo(frame)]);
  expect(await page.evaluate('Tickback.rewind.step(-1), x')).toBe(sumTo(frame - 1));
  await until(() => page.evaluate(`${BRANCHES}[0]?.name === 'Before the run from the start'`));
});

test('a game that makes its own rewind keeps it, gets a panel, and comes back through its state', async () => {
  const game = (gain) => ({
    'index.html': `${HEAD}<body><script src="node_modules/tickback/index.js"></script><script src="game.js"></script>`,
    'node_modules/tickback/index.js': bundleScript(
      `import { createRewind } from 'tickback'; window.createRewind = createRewind;`,
    ),
    'game.js': `const own = createRewind(); let score = 0; const tick = own.loop(() => (score += ${gain}));
      requestAnimationFrame(function loop() { tick(); requestAnimationFrame(loop); });`,
  });
  const site = await serve(game(1), { launch: { mode: 'develop' } });
  const page = await browser.open(site.url);
  await until(() => page.evaluate('own.frame > 9'));
  expect(await page.evaluate('own.seek(7), [Tickback.rewind === own, score]')).toEqual([true, 7]);
  await page.getByRole('slider').waitFor();
  await edit({ site, page }, game(2));
  expect(await bannerOf(page)).toContain('Back at frame 7, with the new code and the old state.');
  expect(await page.evaluate('[own.paused, score]')).toEqual([true, 7]);
});

test('a game that attaches late, through its own copy of tickback, takes over and still keeps the moment', async () => {
  const attaching = (changes) => {
    const files = plain([
      ["if (code === 'KeyX')", `if (code === 'ArrowRight') window.own ??= attach({});\nif (code === 'KeyX')`],
      ...changes,
    ]);
    return {
      ...files,
      'index.html': files['index.html'].replace(
        '<body>',
        '<body><script src="node_modules/tickback/page.js"></script>',
      ),
      'node_modules/tickback/page.js': bundleScript(
        `import { attach } from 'tickback/adapters/page'; window.attach = attach;`,
      ),
    };
  };
  const opened = await develop(attaching([]));
  const { page } = opened;
  expect(await page.evaluate('own.seek(15), [Tickback.rewind === own, frame]')).toEqual([true, 25]);
  expect(await page.getByRole('slider').count()).toBe(1);
  await edit(opened, attaching([['frame++;', 'frame += 1;']]));
  await resultOf(page);
  expect(await page.evaluate('[own.paused, own.frame, frame]')).toEqual([true, 15, 25]);
  expect(await bannerOf(page)).toContain('Drawing and text are as they were.');
});
