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

test('past the budget, older pictures are thinned out and a stand-in says which frame it shows', async () => {
  const page = await openGame(browser, NOISE, { ...HELD, attach: 'maxPictureBytes: 450_000' });
  await advance(page, 50);
  const captions = await page.evaluate(`Array.from({ length: rewind.history.last + 1 }, (_, frame) => {
    rewind.seek(frame);
    return document.querySelector('div[data-tickback]')?.textContent;
  })`);
  const exact = captions.flatMap((caption, frame) => (caption ? [] : [frame]));
  // Each takes 42,000 bytes. That of frame 0 is nearly free, since the game had not yet drawn.
  expect(exact).toHaveLength(11);
  expect(exact).toEqual(expect.arrayContaining([0, captions.length - 1]));
  expect(captions[1]).toBe('Picture of frame 0, the nearest stored');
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
