// A game of a few lines, for tests that change its code between the recording and the run.
import { advance } from '../support/held-time.js';
import { until } from '../support/until.js';
import { HEAD, RECORDER_TAG, saved } from './site.js';

export const GAME = `
  const pen = document.querySelector('canvas').getContext('2d');
  let x = 0, speed = 0, frame = 0, level, bomb;
  fetch('level.json').then((response) => response.json()).then((loaded) => (window.isLoaded = level = loaded));
  addEventListener('keydown', ({ code }) => {
    if (code === 'ArrowRight') speed = 2;
    if (code === 'KeyX') bomb = {};
  });
  addEventListener('keyup', () => (speed = 0));
  function update() {
    frame++;
    x += speed + Math.random();
    if (bomb) bomb.fuse.left--;
  }
  requestAnimationFrame(function loop() {
    update();
    pen.clearRect(0, 0, 200, 50);
    pen.fillRect(x, level?.floor ?? 0, 5, 5);
    requestAnimationFrame(loop);
  });`;

/** `changes` are pairs of a piece of the game's code and what replaces it. */
export function filesOf(changes = [], { tag = RECORDER_TAG, title = 'Dot' } = {}) {
  const code = changes.reduce((text, [from, to]) => (expect(text).toContain(from), text.replace(from, to)), GAME);
  return {
    'index.html': `${HEAD}<title>${title}</title>${tag}<body><canvas width="200" height="50"></canvas><script src="game.js"></script>`,
    'game.js': code,
    'level.json': '{ "floor": 20 }',
  };
}

export const FIX = ['bomb = {}', 'bomb = { fuse: { left: 9 } }'];

/** Thirty frames, of which the right key is down in frames 11 to 20. With `crashes`, frame 31 throws. */
export async function play(page, { crashes = false } = {}) {
  await until(() => page.evaluate('window.isLoaded'));
  await advance(page, 10);
  await page.keyboard.down('ArrowRight');
  await advance(page, 10);
  await page.keyboard.up('ArrowRight');
  await advance(page, 10);
  if (!crashes) return;
  await page.keyboard.press('x');
  await advance(page, 1);
}

export async function record(browser, site, options = {}) {
  const page = await browser.open(site.url, { holdTime: true });
  await play(page, options);
  return saved(page);
}
