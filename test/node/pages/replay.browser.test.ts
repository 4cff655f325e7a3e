import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import send from 'send';
import { createRewind } from '../../../lib/index.js';
import { replayPage } from '../../../lib/node/index.js';
import { PageRunner } from '../../../lib/node/pages/runner.js';
import { useBrowser } from '../../support/browser.js';
import { CHECKOUT } from '../../support/processes.js';
import { useProject } from '../../support/project.js';
import { until } from '../../support/until.js';
import { startNode } from '../programs.js';

const browser = useBrowser();
const project = useProject();

const SOURCE = `const pen = document.querySelector('canvas')!.getContext('2d')!;
let target: { x: number } | undefined = { x: 0 };
let speed = 0;

function move(): void {
  target!.x += speed + Math.random();
}

function frame(): void {
  move();
  pen.fillRect((target?.x ?? 0) % 300, 20, 4, 4);
  document.querySelector('output')!.value = String(Number(document.querySelector('output')!.value) + 1);
  requestAnimationFrame(frame);
}

addEventListener('keydown', () => {
  void fetch('/api/score', { method: 'POST' });
  target = undefined;
});
void fetch('level.json').then(async (response) => {
  ({ speed } = await response.json());
  frame();
});`;
const RECORDER = '<script src="tickback.record.js"></script>';
const PAGE = `<!doctype html><title>Dots</title><link rel="icon" href="data:,">${RECORDER}
  <canvas></canvas><output>0</output><script type="module" src="assets/app.js"></script>`;
const FIXED = SOURCE.replace('target!.x +=', 'if (target) target.x +=');

function build(name, source, files = {}) {
  const settings = { loader: 'ts', format: 'esm', minify: true, sourcemap: true, sourcefile: '../src/main.ts' };
  const { code, map } = transformSync(source, settings);
  return project.write(name, {
    'index.html': PAGE,
    'tickback.record.js': readFileSync(join(project.root, 'node_modules/tickback/dist/tickback.record.js')),
    'assets/app.js': `${code}//# sourceMappingURL=app.js.map`,
    'assets/app.js.map': map,
    'level.json': '{ "speed": 2 }',
    ...files,
  });
}

const broken = build('broken', SOURCE);
const fixed = build('fixed', FIXED);
const file = join(project.root, 'crash.tickback');
const runner = new PageRunner();
const asked = [];
let testers, url, bytes;

const tickback = (args, env = {}) =>
  startNode([project.cli, ...args], { cwd: project.root, env: { ...process.env, ...env } });

beforeAll(async () => {
  testers = createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    if (request.method === 'POST') response.end();
    else send(request, request.url.replace('/games/dots', ''), { root: broken }).pipe(response);
  }).listen(0, '127.0.0.1');
  await once(testers, 'listening');
  url = `http://127.0.0.1:${testers.address().port}/games/dots/`;

  const page = await browser.open(url);
  await until(async () => Number(await page.locator('output').textContent()) > 30);
  const crashed = page.waitForEvent('pageerror');
  await page.keyboard.press('Space');
  await crashed;
  bytes = new Uint8Array(await page.evaluate('Tickback.save().then((bytes) => [...bytes])'));
  project.write('.', { 'crash.tickback': bytes });
  await page.close();
  browser.takeErrors();
});
afterAll(async () => {
  await runner.close();
  testers.close().closeAllConnections();
});

describe('tickback replay --page', () => {
  test('fails with the place in the source, and saves a screenshot', async () => {
    const { status, stdout } = await tickback(['replay', file, '--page', broken, '--screenshot', 'shots/a.png']).ended;
    expect(stdout).toMatch(/^FAIL .*crash.tickback: frame \d+ of \d+\n.*TypeError.*\n +at .*src\/main.ts:6:\d+/);
    expect(stdout).not.toMatch(/tickback.global|<anonymous>|127.0.0.1/);
    expect(status).toBe(1);
    expect(readFileSync(join(project.root, 'shots/a.png')).toString('latin1', 1, 4)).toBe('PNG');
  });

  test('passes once the game is fixed, and goes on after a file that it cannot run', async () => {
    const rewind = createRewind();
    rewind.track('game', {});
    rewind.record();
    project.write('.', { 'state.tickback': rewind.save(), 'text.tickback': 'Not a recording at all' });
    const files = ['state.tickback', 'text.tickback', 'missing.tickback', file];
    const { status, stdout } = await tickback(['replay', ...files, '--page', fixed, '--json']).ended;
    expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
      { ok: false, code: 'BAD_LOG', problem: expect.stringContaining('--game') },
      { ok: false, code: 'NOT_A_RECORDING' },
      { ok: false, code: 'ENOENT' },
      { ok: true, errors: [], warnings: ['assets/app.js has changed since the recording.'] },
    ]);
    expect(status).toBe(2);
  });

  test.each([
    [['--page', 'fixed'], { CHROME_PATH: '/no/chrome' }, /CHROME_PATH is \/no\/chrome, which does not exist/],
    [['--page', 'nowhere'], {}, /nowhere: There is no such folder/],
    [[], {}, /pass --game <module>, or .* --page/],
  ])('refuses %j %j', async (args, env, message) => {
    const ended = await tickback(['replay', file, ...args], env).ended;
    expect(ended).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe('a replay', () => {
  test('is a function, which takes a URL and sends it nothing but requests for files', async () => {
    asked.length = 0;
    const progress = [];
    const result = await replayPage(file, { page: url, onProgress: (frame) => progress.push(frame) });
    expect(result).toMatchObject({ ok: false, errors: [{ stack: expect.stringContaining('src/main.ts:6:') }] });
    expect(result.comparedUpTo).toBeGreaterThanOrEqual(29);
    expect(progress.at(-1)).toBe(result.frame);
    expect(asked.filter((request) => !request.startsWith('GET /games/dots/'))).toEqual([]);
  });

  test('fails where it leaves the recording, unless it does not compare', async () => {
    const page = build('faster', FIXED, { 'level.json': '{ "speed": 3 }' });
    expect(await runner.run(bytes, { page })).toMatchObject({
      ok: false,
      divergence: { message: expect.stringContaining('drew something else') },
      warnings: expect.arrayContaining(['level.json has changed since the recording.']),
    });
    expect(await runner.run(bytes, { page, compare: false })).toMatchObject({ ok: true, comparedUpTo: -1 });
  });

  test('refuses another game, a page without the recorder, and a build that lacks an asset', async () => {
    const other = project.write('other', { 'index.html': '<title>Chess</title>' });
    await expect(runner.run(bytes, { page: other })).rejects.toMatchObject({ code: 'OTHER_GAME' });
    const bare = build('bare', SOURCE, { 'index.html': PAGE.replace(RECORDER, '') });
    await expect(runner.run(bytes, { page: bare })).rejects.toMatchObject({ code: 'NO_RECORDER' });
    const partial = build('partial', SOURCE);
    rmSync(join(partial, 'level.json'));
    await expect(runner.run(bytes, { page: partial })).rejects.toMatchObject({ code: 'MISSING_ASSET' });
  });

  test('runs a file that was cut short as far as it goes', async () => {
    const { warnings } = await runner.run(bytes.subarray(0, bytes.length - 60), { page: fixed });
    expect(warnings).toContainEqual(expect.stringContaining('as far as it goes'));
  });

  test('is out of reach of a test runner that has set up the Playwright of its process', async () => {
    const script = `const { chromium } = require('playwright-core');
      chromium.launch = () => Promise.reject(new Error('The runner has been here'));
      import('tickback/node').then(({ replayPage }) => replayPage('crash.tickback', { page: 'fixed' }))
        .then(({ ok }) => console.log(ok, require('playwright-core').chromium === chromium));`;
    const env = { ...process.env, NODE_PATH: join(CHECKOUT, 'node_modules') };
    const { stdout } = await startNode(['--input-type=commonjs', '-e', script], { cwd: project.root, env }).ended;
    expect(stdout).toBe('true true\n');
  });

  test('gives up on a page that hangs', async () => {
    const page = build('endless', SOURCE.replace('target = undefined', 'for (;;)  speed++'));
    expect(await runner.run(bytes, { page, timeout: 1 })).toMatchObject({ ok: false, errors: [{ name: 'PageHung' }] });
  });

  test('ends when its signal says so', async () => {
    await expect(runner.run(bytes, { page: fixed, signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  });
});

test('tickback view --page opens at the crash, with the variables of a minified build by their names', async () => {
  const server = tickback(['view', file, '--page', broken, '--no-open']);
  try {
    const [link] = /http\S+/.exec(String(await once(server.child.stdout, 'data')));
    const page = await browser.open(link);
    await page.getByText('Paused at the crash').waitFor();
    await page.evaluate('Tickback.rewind.fill({ from: Tickback.rewind.history.last - 5 })');
    const seen = await page.evaluate(`(({ history }) =>
      [history.last - 5, history.last].map((frame) => typeof history.get('files.main.target', frame)))(Tickback.rewind)`);
    expect(seen).toEqual(['object', 'undefined']);
    expect(browser.takeErrors()).toEqual([expect.stringContaining('TypeError')]);
  } finally {
    server.child.kill();
    await server.ended;
  }
});
