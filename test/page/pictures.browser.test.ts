import { useBrowser } from '../support/browser.js';
import { advance, advanceUntil } from '../support/held-time.js';
import { expectReplayToMatch, openGame, playFor, until } from './pages.js';

const browser = useBrowser();

const body = '<canvas width="150" height="70"></canvas>';
/** What these games draw depends on how many frames they get. */
const HELD = { body, holdTime: true };
const looping = (context, step) => `
  var count = 0;
  const canvas = document.querySelector('canvas'), pen = canvas.getContext('${context}');
  requestAnimationFrame(function loop() { count++; ${step}; requestAnimationFrame(loop); });`;
/** It never clears, and leaves the context in a state that would spoil a careless painter. */
const TRAIL = looping(
  '2d',
  `pen.translate(2, 1); pen.globalAlpha = 0.7; pen.fillStyle = 'hsl(' + count * 9 + ' 90% 50%)'; pen.fillRect(0, 0, 9, 9)`,
);
const NOISE = looping(
  '2d',
  `const image = pen.createImageData(150, 70);
  image.data.set(image.data.map((_, i) => (i % 4 === 3 ? 255 : (i * 7919 + count * 31) % 251)));
  pen.putImageData(image, 0, 0)`,
);
const LOOK = '({ frame: rewind.frame, picture: canvas.toDataURL() })';
const SHOWN = 'canvas.toDataURL()';

const photograph = async (page) =>
  (await page.screenshot({ clip: { x: 0, y: 0, width: 170, height: 90 } })).toString('base64');

test.each([
  ['flat colours', TRAIL],
  ['noise', NOISE],
])('a seek shows the very pixels of a 2D canvas of %s, and so does a load of the discarded frames', async (_, game) => {
  const page = await openGame(browser, game, HELD);
  await advance(page, 10);
  const { frame, picture } = await page.evaluate(LOOK);
  await advance(page, 5);
  expect(await page.evaluate(SHOWN)).not.toBe(picture);
  expect(await page.evaluate(`rewind.seek(${frame}); ${SHOWN}`)).toBe(picture);

  await page.evaluate(`rewind.seek(4); count += 100; rewind.resume()`);
  await advanceUntil(page, `rewind.frame > ${frame}`);
  expect(await page.evaluate(`rewind.seek(${frame}); ${SHOWN}`)).not.toBe(picture);
  expect(await page.evaluate(`rewind.load(rewind.discarded); rewind.seek(${frame}); ${SHOWN}`)).toBe(picture);
});

test('two branches with the same frames and times keep their own pictures, also after playing on', async () => {
  const game = looping('2d', `pen.fillStyle = 'rgb(' + count + ' 0 0)'; pen.fillRect(0, 0, 9, 9)`);
  const page = await openGame(browser, game, HELD);
  const redsOfAllFrames = `Array.from({ length: rewind.history.last + 1 }, (_, frame) =>
    (rewind.seek(frame), pen.getImageData(0, 0, 1, 1).data[0]))`;
  await advance(page, 6);
  await page.evaluate('rewind.seek(3); count += 100; rewind.resume()');
  await advance(page, 3);
  expect(await page.evaluate(redsOfAllFrames)).toEqual([0, 1, 2, 3, 104, 105, 106]);
  await page.evaluate('rewind.load(rewind.discarded)');
  expect(await page.evaluate(redsOfAllFrames)).toEqual([0, 1, 2, 3, 4, 5, 6]);
  await page.evaluate('rewind.resume()');
  await advance(page, 1);
  expect(await page.evaluate(redsOfAllFrames)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  await page.evaluate('rewind.load(rewind.discarded)');
  expect(await page.evaluate(redsOfAllFrames)).toEqual([0, 1, 2, 3, 104, 105, 106]);
});

test('a WebGL canvas is covered with its picture until the game draws again', async () => {
  const step =
    'if (count % 3 === 0) { pen.clearColor((count % 60) / 120, 0.2, 0, 0.5); pen.clear(pen.COLOR_BUFFER_BIT); }';
  const page = await openGame(browser, looping('webgl', step), HELD);
  // In this frame it draws nothing.
  await page.evaluate(`void rewind.breakWhen(() => count > 6 && count % 3 === 1 && !window.stop.done)`);
  await advanceUntil(page, 'rewind.paused');
  const [frame, then] = [await page.evaluate('rewind.frame'), await photograph(page)];
  await page.evaluate('window.stop.done = true; rewind.resume()');
  await advance(page, 4);
  await page.evaluate('rewind.pause()');

  await page.evaluate(`rewind.seek(${frame + 3})`);
  expect(await photograph(page)).not.toBe(then);
  await page.evaluate(`rewind.seek(${frame})`);
  expect(await photograph(page)).toBe(then);
  await page.evaluate('rewind.resume()');
  const COVER = `[document.querySelectorAll('canvas').length, getComputedStyle(canvas).opacity]`;
  expect(await page.evaluate(COVER)).toEqual([2, '0']);
  await advance(page, 2);
  expect(await page.evaluate(COVER)).toEqual([1, '1']);
});

test('a canvas that cannot be read is stored by copy', async () => {
  const address = 'http://127.0.0.1/dot.svg';
  const dot = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z" fill="red"/></svg>';
  const page = await openGame(browser, looping('2d', 'pen.drawImage(document.images[0], count % 140, count % 61)'), {
    ...HELD,
    body: `${body}<img src="${address}" hidden>`,
    files: { [address]: { contentType: 'image/svg+xml', body: dot } },
  });
  await advance(page, 10);
  const frame = await page.evaluate('rewind.pause(); rewind.frame');
  await expect(page.evaluate(SHOWN)).rejects.toThrow('SecurityError');
  const then = await photograph(page);
  await page.evaluate('rewind.seek(0)');
  expect(await photograph(page)).not.toBe(then);
  await page.evaluate(`rewind.seek(${frame})`);
  expect(await photograph(page)).toBe(then);
});

const CAPTION = `document.querySelector('div[data-tickback]')?.textContent`;
const WIDE = { body: '<canvas width="800" height="450"></canvas>'.repeat(2), holdTime: true };
const SCROLL = `for (let x = 0; x < 800; x += 20) { pen.fillStyle = 'hsl(' + (x + count * 7) + ' 80% 50%)'; pen.fillRect(x, 0, 20, 450); }`;
/** Counts the pictures that are read, and gives a short digest of what the canvases show. */
const PROBES = `() => {
  const { getImageData } = CanvasRenderingContext2D.prototype;
  const probes = (window[Symbol.for('probes')] = { reads: 0 });
  CanvasRenderingContext2D.prototype.getImageData = function (...args) { probes.reads++; return getImageData.apply(this, args); };
  probes.look = () => [...document.querySelectorAll('canvas:not([data-tickback])')].map((canvas) => {
    const pixels = new Uint32Array(getImageData.call(canvas.getContext('2d'), 0, 0, 200, 100).data.buffer);
    let hash = 0;
    for (let index = 0; index < pixels.length; index++) hash = (Math.imul(hash, 31) + pixels[index]) | 0;
    return hash;
  }).join();
  probes.seen = [];
  rewind.frame$.subscribe(({ frame, cause }) => cause === 'record' && (probes.seen[frame] = probes.look()));
}`;

/** Plays, and then says of each frame whether a seek shows what was shown then, or gives its caption. */
async function scrub(game, frames, attach = '') {
  const page = await openGame(browser, game, { ...WIDE, attach });
  await page.evaluate(`(${PROBES})()`);
  await advance(page, frames);
  const reads = await page.evaluate(`window[Symbol.for('probes')].reads`);
  const verdicts = await page.evaluate(`{
    const { seen, look } = window[Symbol.for('probes')];
    Array.from(seen.keys(), (index) => {
      const frame = (index * 11) % seen.length;
      rewind.seek(frame);
      return ${CAPTION} ?? (look() === seen[frame] || 'frame ' + frame + ' is wrong');
    });
  }`);
  return { page, reads, verdicts: [...new Set(verdicts)] };
}

test.each([
  ['paints over everything', SCROLL, 'maxPictureBytes: 400_000'],
  [
    'never clears',
    `pen.translate(5, 3); pen.globalAlpha = 0.7; pen.fillRect(0, 0, 9, 9); pen.fillStyle = 'hsl(' + count * 9 + ' 90% 50%)'`,
    'stateEvery: 10',
  ],
  ['draws in every third frame', `if (count % 3 === 0) { ${SCROLL} }`, ''],
  [
    'has a layer that shows a message for a moment',
    `${SCROLL}; const layer = canvas.nextSibling.getContext('2d');
    if (count === 10) layer.fillRect(5, 5, 50, 50); if (count === 13) layer.clearRect(0, 0, 800, 450)`,
    '',
  ],
])('a game that %s stores few pictures, and a seek draws the others again', async (_, step, attach) => {
  const { page, reads, verdicts } = await scrub(looping('2d', step), 29, attach);
  expect(verdicts).toEqual([true]);
  expect(reads).toBeLessThan(8);
  expect(await page.evaluate('rewind.seek(29); rewind.resume(); count')).toBe(29);
  await advance(page, 2);
  await expectReplayToMatch(page);
});

test('a game with state in a closure is never run by a seek: each frame has a picture, within the budget', async () => {
  const game = `window[Symbol.for('count')] = (() => { ${looping('2d', SCROLL)}; return () => count; })();`;
  const { page, reads, verdicts } = await scrub(game, 29, 'maxPictureBytes: 3_000_000');
  expect(reads).toBeGreaterThan(await page.evaluate('rewind.history.last'));
  expect(await page.evaluate(`window[Symbol.for('count')]()`)).toBe(29);
  expect(verdicts).toEqual(
    expect.arrayContaining([true, expect.stringMatching(/^Picture of frame \d+, the nearest stored$/)]),
  );
  expect(verdicts.join()).not.toContain('wrong');
});

test('a frame that draws something else the second time is not shown as true', async () => {
  const step = `pen.clearRect(0, 0, 800, 450); pen.fillRect(Reflect.get(canvas, 'x'), 0, 9, 9); Reflect.set(canvas, 'x', ((Reflect.get(canvas, 'x') ?? 0) + 3) % 190)`;
  const { page, verdicts } = await scrub(looping('2d', step), 29);
  expect(verdicts.join()).toContain('the nearest stored');
  expect(verdicts.join()).not.toContain('wrong');
  // From now on, every frame has a picture.
  await page.evaluate(`rewind.seek(29); rewind.resume(); window[Symbol.for('probes')].reads = 0`);
  await advance(page, 5);
  expect(await page.evaluate(`window[Symbol.for('probes')].reads`)).toBeGreaterThanOrEqual(5);
});

test('a large WebGL canvas is drawn again, and an edit of the pause survives that', async () => {
  const step = 'pen.clearColor(count / 40, 0.2, 0, 1); pen.clear(pen.COLOR_BUFFER_BIT)';
  const page = await openGame(browser, looping('webgl', step), WIDE);
  await advance(page, 12);
  const then = await photograph(page);
  await advance(page, 8);
  const present = await photograph(page);
  await page.evaluate(`rewind.pause(); count = 500; void rewind.why('count', 5)`);
  await advance(page, 1);
  expect([await photograph(page), await page.evaluate('count')]).toEqual([present, 500]);
  await page.evaluate('rewind.seek(12)');
  expect([await photograph(page), await page.evaluate('count')]).toEqual([then, 12]);
});

test('draw runs after each restore, may wait for an animation frame, and saves nothing', async () => {
  const game = `var count = 0; setInterval(() => count++, 10);
    function render() { localStorage.drawn = count; requestAnimationFrame(() => (document.title = count)); }`;
  const page = await openGame(browser, game, { attach: 'draw: render' });
  await playFor(page, 6);
  await page.evaluate('rewind.seek(3)');
  await until(page, `document.title === String(rewind.history.get('count', 3))`);
  expect(await page.evaluate('localStorage.length')).toBe(0);
  await expectReplayToMatch(page);
});

test('why runs an old frame again, and leaves no mark of that on the canvas', async () => {
  const page = await openGame(browser, TRAIL, HELD);
  await advance(page, 10);
  const picture = await page.evaluate(`rewind.pause(); ${SHOWN}`);
  expect(await page.evaluate(`rewind.why('count', 5); ${SHOWN}`)).not.toBe(picture);
  await advance(page, 1);
  expect(await page.evaluate(SHOWN)).toBe(picture);
});
