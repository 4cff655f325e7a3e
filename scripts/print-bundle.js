// Prints a browser script of dist/, bundled from the source: node scripts/print-bundle.js NAME
import { fileURLToPath } from 'node:url';
import { bundleGlobal } from './global-bundle.js';

process.stdout.write(await bundleGlobal(fileURLToPath(new URL('..', import.meta.url)), { name: process.argv[2] }));
