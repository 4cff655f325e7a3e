// Runs a TypeScript file: node [node flags] scripts/run.js FILE [arguments]
// The file runs in this very process, so flags, signals and exit codes behave as they do for plain JavaScript.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, stop } from 'esbuild';

const [file] = process.argv.splice(2, 1);
if (!file) {
  console.error('Usage: node scripts/run.js FILE [arguments]');
  process.exit(2);
}

// Packages stay out of the bundle, so it has to lie where Node can find them.
const bundle = new URL(`../node_modules/.cache/tickback/${randomUUID()}.mjs`, import.meta.url);
await build({
  entryPoints: [file],
  outfile: fileURLToPath(bundle),
  tsconfig: fileURLToPath(new URL('../tsconfig.json', import.meta.url)),
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'es2022',
  sourcemap: 'inline',
}).catch(() => process.exit(1)); // esbuild has printed the reason.
await stop();

process.argv[1] = resolve(file);
process.setSourceMapsEnabled(true);
process.once('exit', () => rmSync(bundle, { force: true }));
await import(bundle.href);
