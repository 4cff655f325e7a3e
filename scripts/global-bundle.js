// The page adapter as a classic script, which defines `Tickback`.
import { resolve } from 'node:path';
import { build } from 'esbuild';

export const GLOBAL_BUNDLE = 'tickback.global.js';

/**
 * @param {string} checkout
 * @param {{ minify?: boolean }} [options]
 * @returns {Promise<string>}
 */
export async function bundleGlobal(checkout, { minify = false } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: resolve(checkout),
    entryPoints: ['lib/page/index.ts'],
    bundle: true,
    format: 'iife',
    globalName: 'Tickback',
    target: 'es2022',
    minify,
    write: false,
  });
  return outputFiles[0].text;
}
