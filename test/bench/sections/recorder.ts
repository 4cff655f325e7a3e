import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { CONTROL, LAUNCH, type RerunStatus } from '../../../lib/page/launch.js';
import { readPageLog } from '../../../lib/page/log/read.js';
import { bundleGlobal, GLOBAL_BUNDLE, RECORDER_BUNDLE } from '../../../scripts/global-bundle.js';
import { testersBuild } from '../../page/testers-build.js';
import { type Files, FRAME_MS, open, play } from '../measure/sandbox-pages.js';
import { captioned, size, table, time, times } from '../runner/format.js';
import { withChromium } from '../runner/in-chromium.js';
import { type Cell, grid, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';

type Figures = Record<'script' | 'bare' | 'recorded' | 'bytesPerFrame' | 'speed', number>;

const CONTENDER = 'tickback';
const GAMES = { classic: 'Meteors, on a 2D canvas', phaser: 'Flight, on Phaser', three: 'Tower, on three' };

async function save(page: Page): Promise<Uint8Array> {
  return Uint8Array.from(await page.evaluate<number[]>('Tickback.save().then((bytes) => [...bytes])'));
}

/** How many times faster than it was played the file runs, the page's start included. */
async function speedOf(browser: Browser, game: string, files: Files, file: Uint8Array): Promise<number> {
  const launch = JSON.stringify({ mode: 'test', pictures: 'none', file: Buffer.from(file).toString('base64') });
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
