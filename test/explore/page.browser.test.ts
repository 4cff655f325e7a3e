import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import send from 'send';
import { replayPage } from 'tickback/node';
import { parseLog } from '../../lib/page/log/parse.js';
import { printLog } from '../../lib/page/log/print.js';
import { readPageLog } from '../../lib/page/log/read.js';
import { startNode } from '../node/programs.js';
import { useBrowser } from '../support/browser.js';
import { useProject } from '../support/project.js';
import { until } from '../support/until.js';

const browser = useBrowser();
const project = useProject();

/** It crashes two frames after a click, if the bomb was armed with A. */
const GAME = `const pen = document.querySelector('canvas').getContext('2d');
let [frames, x, fuse, bomb] = [0, 0, -1];
function frame() {
  pen.fillRect(x + Math.random(), innerWidth, 4, 4);
  document.querySelector('output').value = ++frames;
  requestAnimationFrame(frame);
  if (fuse-- === 0) bomb?.blast.go();
}
setInterval(() => x++, 40);
addEventListener('keydown', ({ code }) => (code === 'KeyA' ? (bomb = {}) : x++));
addEventListener('keyup', () => x--);
addEventListener('pointermove', ({ clientX }) => (x = clientX));
addEventListener('click', () => (fuse = 1));
fetch('level.json').then((response) => response.json()).then(frame);`;

function build(name, game) {
  return project.write(name, {
    'index.html': `<!doctype html><link rel="icon" href="data:,"><script src="tickback.record.js"></script>
      <canvas></canvas><output>0</output><script src="game.js"></script>`,
    'tickback.record.js': readFileSync(join(project.root, 'node_modules/tickback/dist/tickback.record.js')),
    'game.js': game,
    'level.json': '{}',
  });
}

const broken = build('broken', GAME);
const fixed = build('fixed', GAME.replace('blast.go', 'blast?.go'));
const tickback = (...args) => startNode([project.cli, ...args], { cwd: project.root }).ended;
let bytes;

beforeAll(async () => {
  const server = createServer((request, response) => send(request, request.url, { root: broken }).pipe(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const page = await browser.open(`http://127.0.0.1:${server.address().port}/`);
  const frames = async () => Number(await page.locator('output').textContent());
  for (const key of ['KeyA', 'KeyB']) {
    const start = await frames();
    await page.keyboard.down(key);
    await until(async () => (await frames()) > start + 20);
    await page.keyboard.up(key);
  }
  const crashed = page.waitForEvent('pageerror');
  await page.mouse.click(50, 60);
  await crashed;
  bytes = new Uint8Array(await page.evaluate('Tickback.save().then((bytes) => [...bytes])'));
  project.write('.', { 'crash.tickback': bytes });
  await page.close();
  browser.takeErrors();
  server.close().closeAllConnections();
});

test('a log that is printed again reads the same', () => {
  const log = readPageLog(bytes);
  const again = parseLog(printLog(log, log.turns));
  expect({ ...again, turns: again.turns.slice(0, -1), crash: again.crash.frame }).toEqual({
    ...log,
    turns: log.turns.slice(0, -1),
    crash: log.crash.frame,
  });
});

test('shrink --page leaves the key and the click that matter, in a file that passes exactly once the game is mended', async () => {
  const args = ['crash.tickback', '--page', 'broken', '--out', 'short.tickback', '--seconds', '250', '--json'];
  const { status, stdout, stderr } = await tickback('shrink', ...args);
  expect([status, stderr.replace(/^Shrinking.*\n/gm, '')]).toEqual([0, '']);
  const { framesBefore, frames, steps, message } = JSON.parse(stdout);
  expect(message).toMatch(/^The page throws TypeError.*'go'/);
  expect(framesBefore).toBeGreaterThan(40);
  // A timer that runs before the first animation frame counts as a frame too.
  expect(frames).toBeLessThanOrEqual(3);
  expect(steps.map((step) => step.replace(/frame \d+/, 'frame N'))).toEqual([
    'in frame N, press KeyA',
    'in frame N, click at 50, 60',
    'wait until frame N',
  ]);
  const result = await replayPage(join(project.root, 'short.tickback'), { page: fixed });
  expect(result).toMatchObject({ ok: true, comparedUpTo: expect.any(Number), frames });
  expect(result.comparedUpTo).toBeGreaterThan(0);
});

test.each([
  [['shrink', '--page', 'fixed'], /do not fail on this page/],
  [['shrink', '--page', 'broken', '--until', 'x > 1'], /cannot be used with/],
  [['explore', '--game', 'broken/game.js'], /page's recording.*--page/],
])('%j is refused', async ([command, ...flags], message) => {
  const result = await tickback(command, 'crash.tickback', '--out', 'refused.tickback', ...flags);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
