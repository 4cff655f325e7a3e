import type * as InPage from '../measure/pictures.js';
import { bundle } from '../runner/bundle.js';
import { captioned, size, table, time, whole } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';

declare const bench: typeof InPage;

const CONTENDER = 'tickback';
const DEFAULT_BUDGET = 64 * 2 ** 20;
const SCENES = {
  sprites: '2D: 30 sprites on a plain ground',
  scrolling: '2D: the same on scrolling noise',
  webgl: 'WebGL: 30 squares',
};

async function measure({ row }: Cell, quick: boolean): Promise<InPage.PictureCosts> {
  const script = await bundle('test/bench/measure/pictures.ts', { format: 'iife', globalName: 'bench' });
  const frames = quick ? 20 : 200;
  return inChromium(script, (page) => page.evaluate((args) => bench.measurePictures(...args), [row, frames] as const));
}

function report(figure: Lookup<InPage.PictureCosts>): Report {
  const rows = Object.entries(SCENES).map(([scene, title]): string[] => {
    const bytes = figure(scene, CONTENDER, 'bytesPerFrame');
    const times = [figure(scene, CONTENDER, 'store'), figure(scene, CONTENDER, 'show')].map(time);
    return [title, ...times, size(bytes), whole(DEFAULT_BUDGET / bytes)];
  });
  const caption =
    'Medians in Chromium, on an 800 × 450 canvas. Storing includes the wait for the browser to finish drawing. Bytes are as the budget counts them.';
  const header = ['', 'Store', 'Show', 'Bytes a frame', 'Frames in 64 MiB'];
  return { text: captioned(caption, table(header, rows)), targets: [] };
}

export const pictures: Section<InPage.PictureCosts> = {
  name: 'pictures',
  title: "The page adapter's stored pictures",
  cells: (): Cell[] => grid(Object.keys(SCENES), [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
