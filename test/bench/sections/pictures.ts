import type * as InPage from '../measure/pictures.js';
import { bundle } from '../runner/bundle.js';
import { captioned, number, table, time } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atLeast, atMost, type Target } from '../runner/targets.js';

declare const bench: typeof InPage;

const SCENES = {
  sprites: '2D: 30 sprites on a plain ground',
  scrolling: '2D: the same on scrolling noise',
  webgl: 'WebGL: 30 squares',
};
const VARIANTS = [{ name: 'none' }, { name: 'tickback' }, { name: 'hidden' }];

const percent = (share: number): string => number(share * 100, '%');

async function measure({ row, contender }: Cell, quick: boolean): Promise<InPage.PictureCosts> {
  const script = await bundle('test/bench/measure/pictures.ts', { format: 'iife', globalName: 'bench' });
  const args = [row, contender, quick ? 40 : 240] as const;
  return inChromium(script, (page) => page.evaluate((given) => bench.measurePictures(...given), args));
}

function report(figure: Lookup<InPage.PictureCosts>): Report {
  const added = (scene: string, variant: string): number =>
    figure(scene, variant, 'frame') - figure(scene, 'none', 'frame');
  const rows = Object.entries(SCENES).map(([scene, title]): string[] => [
    title,
    ...[added(scene, 'tickback'), figure(scene, 'tickback', 'longest'), figure(scene, 'tickback', 'seek')].map(time),
    time(added(scene, 'hidden')),
  ]);
  const caption =
    'In Chromium with software drawing, on an 800 × 450 canvas. Storing a picture includes the wait for the browser to finish drawing.';
  const header = ['', 'Added to the mean frame', 'Longest frame', 'A seek', 'Added, if each frame stores one'];
  const targets = Object.keys(SCENES).flatMap((scene): Target[] => [
    atMost(`pictures, ${scene}: added to the mean frame`, added(scene, 'tickback'), 1000, time),
    atLeast(`pictures, ${scene}: seeks that show the very pixels`, figure(scene, 'tickback', 'trueShare'), 1, percent),
  ]);
  return { text: captioned(caption, table(header, rows)), targets };
}

export const pictures: Section<InPage.PictureCosts> = {
  name: 'pictures',
  title: "A page's pictures",
  cells: (): Cell[] => grid(Object.keys(SCENES), VARIANTS),
  measure,
  repeats: (): boolean => false,
  report,
};
