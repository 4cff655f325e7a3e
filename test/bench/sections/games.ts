import type { Page } from 'playwright-core';
import { LAUNCH } from '../../../lib/page/launch.js';
import { INTERNALS } from '../../../lib/rewind/internals.js';
import { bundleGlobal, GLOBAL_BUNDLE } from '../../../scripts/global-bundle.js';
import { testersBuild } from '../../page/testers-build.js';
import { type Files, FRAME_MS, open, play } from '../measure/sandbox-pages.js';
import { median } from '../measure/statistics.js';
import { captioned, number, size, table, time, whole } from '../runner/format.js';
import { withChromium } from '../runner/in-chromium.js';
import { type Cell, grid, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';

/** Times are in milliseconds. */
type Figures = Record<'bare' | 'served' | 'rate' | 'stateEvery' | 'bytesPerFrame' | 'seek' | 'trueShare', number>;

const CONTENDER = 'tickback';
const GAMES = {
  classic: 'Meteors, on a 2D canvas',
  platformer: 'The platformer',
  pile: 'The pile, on matter-js',
  phaser: 'Flight, on Phaser',
};
const SEEKS = 8;
const LAUNCH_TAG = `<script data-tickback>globalThis[Symbol.for('${LAUNCH.description}')] = { mode: 'develop' }</script>`;
const HISTORY = '{ const { last, bytes } = Tickback.rewind.history; [last, bytes] }';

const percent = (share: number): string => number(share * 100, '%');

/** The files as `tickback serve` gives them. */
async function served(files: Files): Promise<Files> {
  const { rewrite } = await import('../../../lib/rewrite/rewrite.js');
  const result: Files = { [GLOBAL_BUNDLE]: await bundleGlobal('.', { minify: true, name: GLOBAL_BUNDLE }) };
  for (const [file, text] of Object.entries(files)) {
    const sourceType = file.startsWith('classic/') ? 'script' : 'module';
    const tags = `${LAUNCH_TAG}<script data-tickback src="/${GLOBAL_BUNDLE}"></script>`;
    result[file] = file.endsWith('.js')
      ? rewrite(text, { file, sourceType }).code
      : text.replace('<head>', `$&${tags}`);
  }
  return result;
}

/** Seeks to frames that are spread over a range. A picture with no caption has been checked against a stored one. */
async function scrub(page: Page, from: number, to: number): Promise<Pick<Figures, 'seek' | 'trueShare'>> {
  const times: number[] = [];
  let captions = 0;
  await page.evaluate('Tickback.rewind.pause()');
  for (let index = 0; index < SEEKS; index++) {
    const start = performance.now();
    await page.evaluate(`Tickback.rewind.seek(${Math.round(to - ((to - from) * (index + 1)) / SEEKS)})`);
    times.push(performance.now() - start);
    captions += await page.locator('div[data-tickback=caption]').count();
  }
  return { seek: median(times), trueShare: 1 - captions / SEEKS };
}

async function measure({ row }: Cell, quick: boolean): Promise<Figures> {
  const files: Files = await testersBuild(process.cwd(), row, '');
  const [warmUp, presses] = quick ? [2, 4] : [10, 20];
  return withChromium(async (browser) => {
    const barePage = await open(browser, row, files);
    await play(barePage, warmUp);
    const bare = await play(barePage, presses);
    await barePage.close();

    const page = await open(browser, row, await served(files));
    await play(page, warmUp);
    const [first, bytesBefore] = await page.evaluate<number[]>(HISTORY);
    const start = performance.now();
    const cpu = await play(page, presses);
    const seconds = (performance.now() - start) / 1000;
    const [last, bytes] = await page.evaluate<number[]>(HISTORY);
    const internals = `Tickback.rewind[Symbol.for('${INTERNALS.description}')]`;
    return {
      bare,
      served: cpu,
      rate: (last - first) / seconds,
      stateEvery: await page.evaluate<number>(`${internals}.recordingCost().stateEvery`),
      bytesPerFrame: (bytes - bytesBefore) / (last - first),
      ...(await scrub(page, first, last)),
    };
  });
}

function report(lookUp: Lookup<Figures>): Report {
  const figure = (game: string, name: keyof Figures): number => lookUp(game, CONTENDER, name);
  const share = (game: string): number => (figure(game, 'served') - figure(game, 'bare')) / FRAME_MS;
  const rows = Object.entries(GAMES).map(([game, title]): string[] => [
    title,
    time(figure(game, 'bare') * 1000),
    time(figure(game, 'served') * 1000),
    percent(share(game)),
    whole(figure(game, 'rate')),
    whole(figure(game, 'stateEvery')),
    size(figure(game, 'bytesPerFrame')),
    time(figure(game, 'seek') * 1000),
  ]);
  const header = [
    '',
    'Bare',
    'With tickback',
    'Added, of 16.7 ms',
    'Frames a second',
    '`stateEvery`',
    'A frame',
    'A far seek',
  ];
  const caption =
    "Builds of the sandbox's games with their own tickback code switched off, played by keyboard in Chromium with software drawing. Times for a frame are the main thread's CPU time, with the rewritten code, the log, the pictures and the panel. Where software drawing lowers the frame rate, each frame bears more of the panel and the key presses. A seek includes its picture.";
  const targets = Object.keys(GAMES).flatMap((game): Target[] => [
    atMost(`${game}, with no lines added: share of a 60 Hz frame`, share(game), 0.1, percent),
    atLeast(`${game}, with no lines added: seeks with a true picture`, figure(game, 'trueShare'), 1, percent),
  ]);
  return { text: captioned(caption, table(header, rows)), targets };
}

export const games: Section<Figures> = {
  name: 'games',
  title: 'Whole games, with no lines added',
  cells: (): Cell[] => grid(Object.keys(GAMES), [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
