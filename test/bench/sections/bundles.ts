import { gzipSync } from 'node:zlib';
import { bundle } from '../runner/bundle.js';
import { size, table } from '../runner/format.js';
import { grid, type Cell, type Lookup, type Report, type Section } from '../runner/section.js';
import { atMost, type Target } from '../runner/targets.js';

type Figures = Record<'alone' | 'withRxjs', number>;

const CONTENDER = 'tickback';
const ENTRIES: Readonly<Record<string, { file: string; maxBytes: number }>> = {
  tickback: { file: 'lib/index.ts', maxBytes: 90_000 },
  'tickback/off': { file: 'lib/off.ts', maxBytes: 2000 },
};

async function gzippedSize(file: string, external: string[]): Promise<number> {
  return gzipSync(await bundle(file, { minify: true, external })).length;
}

async function measure({ row }: Cell): Promise<Figures> {
  const { file } = ENTRIES[row];
  return { alone: await gzippedSize(file, ['rxjs']), withRxjs: await gzippedSize(file, []) };
}

function report(figure: Lookup<Figures>): Report {
  const rows = Object.keys(ENTRIES).map((entry: string): string[] => [
    `\`${entry}\``,
    size(figure(entry, CONTENDER, 'alone')),
    size(figure(entry, CONTENDER, 'withRxjs')),
  ]);
  return {
    text: [table(['Minified and gzipped', 'rxjs aside', 'With the parts of rxjs it uses'], rows)],
    targets: Object.entries(ENTRIES).map(([entry, { maxBytes }]): Target =>
      atMost(`\`${entry}\`: gzipped`, figure(entry, CONTENDER, 'alone'), maxBytes, size),
    ),
  };
}

export const bundles: Section<Figures> = {
  name: 'size',
  title: 'Download size',
  cells: (): Cell[] => grid(Object.keys(ENTRIES), [{ name: CONTENDER }]),
  measure,
  repeats: (): boolean => false,
  report,
};
