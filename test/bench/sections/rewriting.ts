import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from '../measure/statistics.js';
import { bundle } from '../runner/bundle.js';
import { captioned, size, table, time, times } from '../runner/format.js';
import type { Cell, Lookup, Report, Section } from '../runner/section.js';
import { atMost } from '../runner/targets.js';

interface Figures {
  plain?: number;
  rewritten?: number;
  slowdown?: number;
  bytes?: number;
  perMegabyte?: number;
  cached?: number;
}

const GAMES = ['small', 'churn', 'matter', 'closures', 'private fields'];
const SOURCES: Record<string, string> = {
  three: 'three/build/three.core.js',
  'Pixi, minified': 'pixi.js/dist/pixi.min.mjs',
  Phaser: 'phaser/dist/phaser.esm.js',
};
const CONTENDER = 'rewritten';
const BATCH_MICROSECONDS = 10_000;

/** In microseconds, of all threads. */
function cpuTimeOf(action: () => void): number {
  const start = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

/** The two run the same ticks by turns, so that a busy machine slows both. */
async function measureGame(name: string, quick: boolean): Promise<Figures> {
  const { rewrite } = await import('../../../lib/rewrite/rewrite.js');
  (await import('../../../lib/rewrite/runtime/install.js')).installRuntime();
  const source = await bundle('test/bench/workloads/hidden.ts', { format: 'cjs' });
  const { code, warnings } = rewrite(source, { file: 'game.js', sourceType: 'commonjs' });
  if (warnings.length > 0) throw new Error(warnings[0]);
  const ticks = [source, code].map((text): (() => void) => {
    const module = { exports: { GAMES: {} as Record<string, () => () => void> } };
    new Function('module', text)(module);
    return module.exports.GAMES[name]();
  });
  const round = (count: number): number[] =>
    ticks.map((tick) => cpuTimeOf(() => Array.from({ length: count }, tick)) / count);
  let count = 1;
  while (round(count)[0] * count < BATCH_MICROSECONDS) count *= 2;
  const rounds = Array.from({ length: quick ? 10 : 60 }, () => round(count));
  return {
    plain: median(rounds.map(([plain]) => plain)),
    rewritten: median(rounds.map(([, rewritten]) => rewritten)),
    slowdown: median(rounds.map(([plain, rewritten]) => rewritten / plain)),
  };
}

async function measureSource(name: string): Promise<Figures> {
  const { rewrite } = await import('../../../lib/rewrite/rewrite.js');
  const file = `node_modules/${SOURCES[name]}`;
  const source = readFileSync(file, 'utf8');
  const cacheDir = mkdtempSync(join(tmpdir(), 'tickback-bench-'));
  try {
    const [first, cached] = [0, 1].map((): number => {
      const start = performance.now();
      const { warnings } = rewrite(source, { file, sourceType: 'module', cacheDir });
      if (warnings.length > 0) throw new Error(warnings[0]);
      return ((performance.now() - start) * 1000) / (source.length / 1e6);
    });
    return { bytes: source.length, perMegabyte: first, cached };
  } finally {
    rmSync(cacheDir, { recursive: true });
  }
}

function report(figure: Lookup<Figures>): Report {
  const of = (row: string, name: keyof Figures): number => figure(row, CONTENDER, name);
  const sources = Object.keys(SOURCES);
  return {
    text: [
      ...captioned(
        'CPU time of a tick in Node, with nothing recorded.',
        table(
          ['', 'As written', 'Rewritten', 'Ratio'],
          GAMES.map((row) => [row, time(of(row, 'plain')), time(of(row, 'rewritten')), times(of(row, 'slowdown'))]),
        ),
      ),
      ...captioned(
        'Rewriting one file in a new process, with its source map.',
        table(
          ['', 'Size', 'For each MB', 'From the cache'],
          sources.map((row) => [row, size(of(row, 'bytes')), time(of(row, 'perMegabyte')), time(of(row, 'cached'))]),
        ),
      ),
    ],
    targets: [
      ...GAMES.map((row) => atMost(`${row}: rewritten ÷ as written`, of(row, 'slowdown'), 1.3)),
      ...sources.map((row) => atMost(`${row}: rewriting 1 MB`, of(row, 'perMegabyte'), 1_000_000, time)),
    ],
  };
}

export const rewriting: Section<Figures> = {
  name: 'rewriting',
  title: 'Rewriting',
  cells: (): Cell[] => [...GAMES, ...Object.keys(SOURCES)].map((row) => ({ row, contender: CONTENDER })),
  measure: ({ row }: Cell, quick: boolean) => (row in SOURCES ? measureSource(row) : measureGame(row, quick)),
  report,
};
