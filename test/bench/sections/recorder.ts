import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { CONTROL, LAUNCH, type RerunStatus } from '../../../lib/page/launch.js';
import { readPageLog } from '../../../lib/page/log/read.js';
import { bundleGlobal, GLOBAL_BUNDLE, RECORDER_BUNDLE } from '../../../scripts/global-bundle.js';
import { testersBuild } from '../../page/testers-build.js';
import { captioned, size, table, time, times } from '../runner/format.js';
import { withChromium } from '../runner/in-chromium.js';
import { type Cell, grid, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';

type Files = Record<string, string>;
type Figures = Record<'script' | 'bare' | 'recorded' | 'bytesPerFrame' | 'speed', number>;

const CONTENDER = 'tickback';
const GAMES = { classic: 'Meteors, on a 2D canvas', phaser: 'Flight, on Phaser', three: 'Tower, on three' };
const KEYS = ['ArrowLeft', 'Space', 'ArrowRight', 'Enter', 'ArrowUp'];
const KEY_MS = 300;
const FRAME_MS = 1000 / 60;
/** Runs before the recorder, and so counts the browser's own animation frames. */
const COUNT_FRAMES = `{ const request = requestAnimationFrame; window.counted = 0; request(function count() { counted++; request(count); }); }`;

/** The address is never contacted: the page is answered from memory. */
async function open(browser: Browser, game: string, files: Files, launch = ''): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  await page.addInitScript(launch || COUNT_FRAMES);
  await page.route('**', (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    const contentType = { html: 'text/html', css: 'text/css' }[path.split('.').pop()!] ?? 'text/javascript';
    return route.fulfill({ contentType, body: files[path] });
  });
  await page.goto(`http://localhost/${game}/index.html`);
  return page;
}

/** The main thread's CPU time for a frame, in milliseconds, while keys are pressed as a person would. */
async function play(page: Page, presses: number): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const sample = async (): Promise<number[]> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return [metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000, await page.evaluate<number>('counted')];
  };
  const before = await sample();
  for (let press = 0; press < presses; press++) await page.keyboard.press(KEYS[press % KEYS.length], { delay: KEY_MS });
  const [cpu, frames] = (await sample()).map((value, index) => value - before[index]);
  return cpu / frames;
}

async function save(page: Page): Promise<Uint8Array> {
  return Uint8Array.from(await page.evaluate<number[]>('Tickback.save().then((bytes) => [...bytes])'));
}

/** How many times faster than it was played the file runs, the page's start included. */
async function speedOf(browser: Browser, game: string, files: Files, file: Uint8Array): Promise<number> {
  const launch = JSON.stringify({ mode: 'test', file: Buffer.from(file).toString('base64') });
  const script = `globalThis[Symbol.for('${LAUNCH.description}')] = ${launch};${await bundleGlobal('.', { minify: true, name: GLOBAL_BUNDLE })}`;
  const { turns } = readPageLog(file)!;
  const start = performance.now();
  const page = await open(browser, game, files, script);
  let status: RerunStatus;
  while (!(status = await page.evaluate(`globalThis[Symbol.for('${CONTROL.description}')].status()`)).result)
    await sleep(20);
  if (!status.result.ok) throw new Error(`The replay failed: ${JSON.stringify(status.result)}`);
  return (turns.at(-1)!.time - turns[0].time) / (performance.now() - start);
}

async function measure({ row }: Cell, quick: boolean): Promise<Figures> {
  const script = await bundleGlobal('.', { minify: true, name: RECORDER_BUNDLE });
  const files = {
    ...(await testersBuild(process.cwd(), row, `<script src="/${RECORDER_BUNDLE}"></script>`)),
    [RECORDER_BUNDLE]: script,
  };
  const [warmUp, presses] = quick ? [2, 4] : [10, 50];
  return withChromium(async (browser) => {
    const barePage = await open(browser, row, { ...files, [RECORDER_BUNDLE]: '' });
    await play(barePage, warmUp);
    const bare = await play(barePage, presses);
    await barePage.close();

    const page = await open(browser, row, files);
    await play(page, warmUp);
    const start = await save(page);
    const recorded = await play(page, presses);
    const file = await save(page);
    await page.close();
    const bytesPerFrame = (file.length - start.length) / (readPageLog(file)!.frames - readPageLog(start)!.frames);
    return {
      script: gzipSync(script).length,
      bare,
      recorded,
      bytesPerFrame,
      speed: await speedOf(browser, row, files, file),
    };
  });
}

function report(figure: Lookup<Figures>): Report {
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  const rows = Object.entries(GAMES).map(([game, title]) => {
    const [bare, recorded, bytes, speed] = (['bare', 'recorded', 'bytesPerFrame', 'speed'] as const).map((name) =>
      figure(game, CONTENDER, name),
    );
    return { game, title, bare, recorded, bytes, speed, share: (recorded - bare) / FRAME_MS };
  });
  const script = figure('classic', CONTENDER, 'script');
  const caption = `The script is ${size(script)} gzipped. Each game is played by keyboard for 15 s in Chromium, with software WebGL. Times are the main thread's CPU time for a frame.`;
  const header = ['', 'Bare', 'Recorded', 'Added, of 16.7 ms', 'File, a frame', 'Replay against real time'];
  const cells = rows.map((row) => [
    row.title,
    time(row.bare * 1000),
    time(row.recorded * 1000),
    percent(row.share),
    size(row.bytes),
    times(row.speed),
  ]);
  const targets = rows.flatMap(({ game, share, bytes, speed }): Target[] => [
    atMost(`The recorder on ${game}: share of a 60 Hz frame`, share, 0.05, percent),
    atMost(`The recorder on ${game}: bytes a frame`, bytes, 12, size),
    atLeast(`A replay of ${game}: against real time`, speed, 5),
  ]);
  return {
    text: captioned(caption, table(header, cells)),
    targets: [atMost('The recorder: gzipped', script, 15_000, size), ...targets],
  };
}

export const recorder: Section<Figures> = {
  name: 'recorder',
  title: "The recorder in a tester's build",
  cells: (): Cell[] => grid(Object.keys(GAMES), [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
