// The classic scripts, which define `Tickback`: the page adapter, and the recorder alone.
import { resolve } from 'node:path';
import { build } from 'esbuild';

export const GLOBAL_BUNDLE = 'tickback.global.js';
export const RECORDER_BUNDLE = 'tickback.record.js';
/** @type {Record<string, string>} */
export const SCRIPT_ENTRIES = { [GLOBAL_BUNDLE]: 'lib/global.ts', [RECORDER_BUNDLE]: 'lib/page/record/script.ts' };

/**
 * @param {string} checkout
 * @param {{ minify?: boolean, name?: string }} [options]
 * @returns {Promise<string>}
 */
export async function bundleGlobal(checkout, { minify = false, name = GLOBAL_BUNDLE } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: resolve(checkout),
    entryPoints: [SCRIPT_ENTRIES[name]],
    bundle: true,
    format: 'iife',
    target: 'es2022',
    minify,
    write: false,
  });
  return outputFiles[0].text;
}
