// Compiles the package twice, file by file, so that all entries of one format share their classes.
import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bundleTypes } from './bundle-types.js';
import { bundleGlobal, SCRIPT_ENTRIES } from './global-bundle.js';
import { buildPage } from './page-bundle.js';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

/**
 * @param {string[]} flags
 * @returns {void}
 */
function compile(...flags) {
  const { status } = spawnSync(process.execPath, [tsc, '-p', 'tsconfig.build.json', ...flags], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

rmSync('dist', { recursive: true, force: true });
compile('--outDir', 'dist/cjs', '--module', 'CommonJS');
await bundleTypes('dist/cjs');
// Checking is most of tsc's time, and both formats have the same declarations, so it is done once.
cpSync('dist/cjs', 'dist/esm', { recursive: true, filter: (path) => !path.endsWith('.js') });
compile('--outDir', 'dist/esm', '--noCheck', '--declaration', 'false');
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');
for (const name of Object.keys(SCRIPT_ENTRIES))
  writeFileSync(`dist/${name}`, await bundleGlobal('.', { minify: true, name }));
await buildPage();
