// The build replaces this module with one that holds the script. This one serves the tests and the sandbox.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const BUNDLER = 'scripts/page-bundle.js';

/** Bundled at each call, so that a reload shows an edit. */
export async function pageScript(): Promise<string> {
  let folder = dirname(ownFile());
  while (!existsSync(join(folder, BUNDLER)) && folder !== dirname(folder)) folder = dirname(folder);
  const { stdout } = await promisify(execFile)(process.execPath, [join(folder, BUNDLER)], { maxBuffer: 2 ** 26 });
  return stdout;
}

/** The source runs both as CommonJS and as a bundled ES module, so neither `__filename` nor `import.meta` will do. */
function ownFile(): string {
  const [, file] = /\((.+):\d+:\d+\)/.exec(new Error().stack!)!;
  return file.startsWith('file:') ? fileURLToPath(file) : file;
}
