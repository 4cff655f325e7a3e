import { useBrowser } from '../../support/browser.js';
import { advance } from '../../support/held-time.js';
import { PageRunner } from '../../../lib/node/pages/runner.js';
import { expectExact, HEAD, launchOf, RECORDER_TAG, resultOf, saved, useSites } from '../site.js';

const browser = useBrowser();
const serve = useSites();
const runner = new PageRunner();
afterAll(() => runner.close());

const PEN = `const pen = canvas.getContext('2d');
  const draw = (red) => { pen.fillStyle = 'rgb(' + red + ' 0 0)'; pen.fillRect(0, 0, 9, 9); };`;
const WEBGL = `const gl = canvas.getContext('webgl');
  const draw = (red) => { gl.clearColor(red / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); };`;
const COPY = `const copy = document.createElement('canvas').getContext('2d');
  const read = () => (copy.drawImage(canvas, 0, 0), copy.getImageData(0, 0, 1, 1).data[0]);`;
const READ_PIXELS = `const pixel = new Uint8Array(4);
  const read = () => (gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel), pixel[0]);`;

/** Twenty frames, of which the tenth shows the colour that it has read back. */
async function record(code) {
  const game = `const canvas = document.querySelector('canvas'); let frames = 0; ${code}
    requestAnimationFrame(function loop() {
      draw(++frames);
      if (frames === 10) document.querySelector('p').textContent = read();
      requestAnimationFrame(loop);
    });`;
  const html = `${HEAD}${RECORDER_TAG}<body><canvas></canvas><p></p><script src="game.js"></script>`;
  const site = await serve({ 'index.html': html, 'game.js': game });
  const tester = await browser.open(site.url, { holdTime: true });
  await advance(tester, 20);
  expect(await tester.locator('p').textContent()).toBe('10');
  return { site, file: await saved(tester) };
}

test.each([
  ['a 2D canvas', `${PEN} const read = () => pen.getImageData(0, 0, 1, 1).data[0];`, true],
  ['WebGL', WEBGL + READ_PIXELS, true],
  ['a copy of its canvas', WEBGL + COPY, true],
  ['nothing', `${WEBGL} const read = () => frames;`, undefined],
])('a run with no pictures knows whether it needs them, for a game that reads %s', async (_, code, needsPictures) => {
  const { site, file } = await record(code);
  site.launch = launchOf(file, 'test', { pictures: 'none' });
  expect((await resultOf(await browser.open(site.url))).needsPictures).toBe(needsPictures);
});

test('a replay of a game that reads its pixels is exact', async () => {
  const { site, file } = await record(WEBGL + READ_PIXELS);
  const result = await runner.run(file, { page: site.url });
  expectExact(result);
  expect(result.warnings).toEqual([]);
});
