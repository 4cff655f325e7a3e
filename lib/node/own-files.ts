// Finds tickback's own files, in an installed package and in a checkout.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export type BrowserScript = 'tickback.global.js' | 'tickback.record.js';

const scripts = new Map<BrowserScript, Promise<string>>();

/** The source runs both as CommonJS and as a bundled ES module, so neither `__filename` nor `import.meta` will do. */
export function ownFile(): string {
  const [, file] = /\((.+):\d+:\d+\)/.exec(new Error().stack!)!;
  return file.startsWith('file:') ? fileURLToPath(file) : file;
}

export function packageRoot(): string {
  let folder = dirname(ownFile());
  const isRoot = (): boolean => existsSync(join(folder, 'package.json')) && !folder.endsWith(join('dist', 'cjs'));
  while (!isRoot() && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/** Runs one of a checkout's `scripts/`, and gives what it printed. */
export async function outputOf(script: string, ...args: string[]): Promise<string> {
  const file = join(packageRoot(), 'scripts', script);
  return (await promisify(execFile)(process.execPath, [file, ...args], { maxBuffer: 2 ** 26 })).stdout;
}

/** A script of `dist/`. Where tickback runs from its source, so does the script. */
export function browserScript(name: BrowserScript): Promise<string> {
  if (!scripts.has(name)) {
    const dist = join(packageRoot(), 'dist', sep);
    scripts.set(name, ownFile().startsWith(dist) ? readFile(dist + name, 'utf8') : outputOf('print-bundle.js', name));
  }
  return scripts.get(name)!;
}

/** An ES module of the build, for Node or a bundler to load by its path. */
export function builtFile(path: string): string {
  return join(packageRoot(), 'dist', 'esm', path);
}
