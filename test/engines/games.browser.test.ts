// Small games with no line of tickback's in them, under the Vite plugin. In each, coins fall on a player who walks right.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedPositionFor, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { startNode } from '../node/programs.js';
import { useBrowser } from '../support/browser.js';
import { advanceInTurns as advance } from '../support/held-time.js';
import { CHECKOUT } from '../support/processes.js';
import { useProject } from '../support/project.js';
import { until } from '../support/until.js';

const GAMES = ['kaplay', 'littlejs', 'phaser', 'three', 'pixi', 'pixi7', 'react', 'vue', 'r3f'];
const PACKAGES = [
  'vite',
  'kaplay',
  'littlejsengine',
  'phaser',
  'three',
  'pixi.js',
  'pixi-7.4',
  'gsap',
  'react',
  'react-dom',
  'vue',
  '@react-three',
];
/** Their coins wait for tweens, or their elements for a render, and no restore can bring such a wait back. */
const RUN_FROM_START = ['pixi', 'react', 'vue', 'r3f'];
const USE_REACT = ['react', 'r3f'];
const SCORING = 'score += 1;';
const STATUS = `globalThis[Symbol.for('tickback.control')].status()`;
const TOOLS = '[data-tickback=banner], [data-tickback=bottom] { display: none !important }';

const browser = useBrowser();
const project = useProject();
const root = join(project.root, 'games');
let server, url;

beforeAll(async () => {
  for (const name of PACKAGES) project.link(name);
  cpSync(join(CHECKOUT, 'test/engines/games'), root, { recursive: true });
  const script = `import { createServer } from 'vite';
    import tickback from 'tickback/vite';
    const server = await createServer({ plugins: [tickback()], logLevel: 'silent', server: { host: '127.0.0.1', port: 0 } });
    console.log((await server.listen()).resolvedUrls.local[0]);`;
  const env = { ...process.env, XDG_CACHE_HOME: join(project.root, 'cache') };
  server = startNode(['--input-type=module', '--eval', script], { cwd: root, env });
  url = String((await once(server.child.stdout, 'data'))[0]).trim();
  // The first request for a dependency waits until Vite has bundled all the engines, which are 15 MB to rewrite.
  const [, dependency] = /from "([^"]+)"/.exec(await (await fetch(`${url}kaplay/main.js`)).text());
  await (await fetch(new URL(dependency, url))).arrayBuffer();
}, 300_000);
afterAll(() => (server.child.kill(), server.ended));

const lineOf = (source) => source.split('\n').findIndex((text) => text.includes(SCORING)) + 1;
const scoreIn = (page) => page.evaluate(`Tickback.rewind.history.get('files.main.score', Tickback.rewind.frame)`);

/** What the player sees, elements included, and what the game has counted. */
async function look(page) {
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 480, height: 240 }, style: TOOLS });
  const pixels = createHash('sha1').update(picture).digest('hex');
  return { frame: await page.evaluate('Tickback.rewind.frame'), score: await scoreIn(page), pixels };
}

async function playOn(page) {
  const seen = [];
  for (let count = 0; count < 2; count++) seen.push((await advance(page, 9), await look(page)));
  return seen;
}

async function afterRunFromStart(page, action) {
  await Promise.all([page.waitForEvent('load'), action()]);
  await until(() => page.evaluate(`${STATUS}?.result`));
  return page.locator('[data-tickback=banner] p').textContent();
}

test('DevTools gets the source as it was written, and stops at its lines with its variables', async () => {
  const source = readFileSync(join(root, 'three/main.js'), 'utf8');
  const page = await browser.open(`${url}three/`, { holdTime: true });
  const devTools = await page.context().newCDPSession(page);
  const scripts = [];
  devTools.on('Debugger.scriptParsed', (script) => scripts.push(script));
  await devTools.send('Debugger.enable');
  const { scriptId, sourceMapURL } = scripts.find((script) => script.url.endsWith('/three/main.js'));
  const map = new TraceMap(await (await fetch(sourceMapURL)).text());
  expect(map.sourcesContent).toEqual([source]);

  const place = { source: map.sources[0], line: lineOf(source), column: 4 };
  const { line, column } = generatedPositionFor(map, place);
  await devTools.send('Debugger.setBreakpoint', { location: { scriptId, lineNumber: line - 1, columnNumber: column } });
  const playing = advance(page, 20);
  const [{ location, callFrameId }] = (await once(devTools, 'Debugger.paused'))[0].callFrames;
  const stop = originalPositionFor(map, { line: location.lineNumber + 1, column: location.columnNumber });
  const seen = await devTools.send('Debugger.evaluateOnCallFrame', {
    callFrameId,
    expression: '[score, coin.type].join()',
  });
  await devTools.send('Debugger.disable');
  await playing;
  expect([stop.line, seen.result.value]).toEqual([place.line, '0,Mesh']);
});

test.each(GAMES)('%s is scrubbed, replayed, asked why, played on and edited', async (name) => {
  const file = join(root, name, 'main.js');
  const source = readFileSync(file, 'utf8');
  const page = await browser.open(`${url}${name}/`, { holdTime: true, viewport: { width: 480, height: 560 } });
  const run = (code) => page.evaluate(`Tickback.rewind.${code}`);
  await until(async () => (await advance(page, 1), (await scoreIn(page).catch(() => 0)) > 0));
  const start = await run('frame');
  await page.keyboard.down('ArrowRight');
  await advance(page, 10);
  await page.keyboard.up('ArrowRight');
  await advance(page, 2);
  const middle = await look(page);
  const later = await playOn(page);
  const last = later.at(-1);
  expect(last.score).toBeGreaterThan(middle.score);
  expect(new Set([middle, ...later].map(({ pixels }) => pixels)).size).toBe(3);

  for (const seen of [middle, later[0]]) {
    await run(`seek(${seen.frame})`);
    await advance(page, 2);
    expect(await look(page)).toEqual(seen);
  }

  expect(
    await page.evaluate(`(({ ok, divergence }) => [ok, divergence?.path])(Tickback.rewind.replay({ from: ${start} }))`),
  ).toEqual([true, undefined]);
  await advance(page, 1);
  expect(await look(page)).toEqual(last);

  const { stack } = await run(`why('files.main.score', ${last.frame})`);
  expect(stack.split('\n')[0]).toContain(`/${name}/main.js:${lineOf(source)}:`);

  const resume = () => run(`seek(${middle.frame}), Tickback.rewind.resume()`);
  if (RUN_FROM_START.includes(name)) expect(await afterRunFromStart(page, resume)).toContain('run from the start');
  else await resume();
  await until(async () => !(await run('paused')));
  const again = await playOn(page);
  // React's scheduler runs on real time, and a task of its own can make a frame.
  const ofReact = USE_REACT.includes(name) && { frame: expect.any(Number) };
  expect(again).toEqual(later.map((seen) => ({ ...seen, ...ofReact })));
  const { frame } = again.at(-1);

  const said = await afterRunFromStart(page, () => writeFileSync(file, source.replace(SCORING, 'score += 100;')));
  expect(said).toContain(`Back at frame ${frame}, with the new code.`);
  expect([await run('paused'), await run('frame'), await scoreIn(page)]).toEqual([true, frame, last.score * 100]);
});
