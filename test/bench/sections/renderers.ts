import type * as InPage from '../measure/renderer-ticks.js';
import { bundle } from '../runner/bundle.js';
import { captioned, size, table, time } from '../runner/format.js';
import { inChromium } from '../runner/in-chromium.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';

/** The global that the page's script defines. */
declare const bench: typeof InPage;

const ROWS = { three: 'three: 200 meshes', pixi: 'Pixi: 200 sprites', phaser: 'Phaser: 200 arcade sprites' };
const HEADER = ['', 'Update alone', 'Update and recording', 'Seek', 'Bytes a frame'];
const CAPTION =
  'Medians in Chromium. Every object moves, and one is replaced each tick. Each tick is drawn, and drawing is not timed.';

export const renderers: Section<InPage.RendererFigures> = {
  name: 'renderers',
  title: "The renderers' adapters",
  cells: (): Cell[] => grid(Object.keys(ROWS), [{ name: 'off' }, { name: 'adapter' }]),
  async measure({ row, contender }: Cell, quick: boolean): Promise<InPage.RendererFigures> {
    const script = await bundle('test/bench/measure/renderer-ticks.ts', { format: 'iife', globalName: 'bench' });
    const settings = [row, contender === 'adapter', quick] as const;
    return inChromium(script, (page) => page.evaluate((args) => bench.measureRenderer(...args), settings));
  },
  repeats: (): boolean => false,
  report(figure: Lookup<InPage.RendererFigures>): Report {
    const lines = Object.entries(ROWS).map(([row, title]): string[] => [
      title,
      time(figure(row, 'off', 'tick')),
      time(figure(row, 'adapter', 'tick')),
      time(figure(row, 'adapter', 'seek')),
      size(figure(row, 'adapter', 'bytes')),
    ]);
    return { text: captioned(CAPTION, table(HEADER, lines)), targets: [] };
  },
};
