// The classic scripts, which define `Tickback`: the page adapter, and the recorder alone.
import { resolve } from 'node:path';
import { build } from 'esbuild';

export const GLOBAL_BUNDLE = 'tickback.global.js';
export const RECORDER_BUNDLE = 'tickback.record.js';
/** @type {Record<string, string>} */
export const SCRIPT_ENTRIES = { [GLOBAL_BUNDLE]: 'lib/global.ts', [RECORDER_BUNDLE]: 'lib/page/record/script.ts' };

/** A game's own classic scripts may give these names to its classes and variables, so each script keeps the platform's. */
const PLAIN_WORDS = `Animation Blob Document Element Event File Image Map Node Range Request Response Set Storage Text
  history navigator performance`.split(/\s+/);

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
    banner: { js: `"use strict";{const{${PLAIN_WORDS}}=globalThis;` },
    footer: { js: '}' },
    target: 'es2022',
    minify,
    write: false,
  });
  return outputFiles[0].text;
}
