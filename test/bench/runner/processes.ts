import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { bundle } from './bundle.js';
import type { Task, Options } from './options.js';

/** Inside node_modules, from where a bundle finds the packages that it leaves out. */
const FOLDER = 'node_modules/.cache/tickback-bench';
const TIMEOUT_MS = 180_000;

/** Bundles the cells' code once, so that an edit during the run changes nothing. Profiles point into this file. */
export async function buildWorker(): Promise<string> {
  const code = await bundle('test/bench/runner/worker.ts', {
    platform: 'node',
    external: ['esbuild', 'oxc-parser', 'playwright-core'],
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
  const path = join(FOLDER, `worker-${createHash('sha256').update(code).digest('hex').slice(0, 8)}.mjs`);
  mkdirSync(FOLDER, { recursive: true });
  // Another run may be reading the same file.
  writeFileSync(`${path}.${process.pid}`, code);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

export function profilePath({ section, row, contender }: Task): string {
  return join(FOLDER, `${section.name}.${row}.${contender}.cpuprofile`.replaceAll('/', '-'));
}

export function nodeArguments(worker: string, job: Task, { quick, profile }: Options): string[] {
  const profiling = [
    '--cpu-prof',
    '--cpu-prof-interval=200',
    '--cpu-prof-dir=.',
    `--cpu-prof-name=${profilePath(job)}`,
  ];
  const cell = [job.section.name, job.row, job.contender, ...(quick ? ['quick'] : [])];
  return ['--expose-gc', '--max-old-space-size=4096', ...(profile ? profiling : []), worker, ...cell];
}

/** Runs a cell to its end. JSON has no NaN, so a figure that was not measured comes back as null. */
export function runCell(args: string[]): Record<string, number | null> {
  const { error, status, signal, stdout } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`its process ended with ${status ?? signal}`);
  return JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as Record<string, number | null>;
}
