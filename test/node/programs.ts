import { spawn, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { CHECKOUT, temporaryFolder } from '../support/processes.js';

/** A folder, with a space and an accent in its path, that is removed after the tests of the file. */
export function useFolder() {
  const parent = temporaryFolder();
  afterAll(() => rmSync(parent, { recursive: true }));
  return join(parent, 'mes parties é');
}

/** Bundles a file of the checkout once, so that each of its many processes starts quickly. */
export function bundled(entry, outfile, options = {}) {
  const settings = { absWorkingDir: CHECKOUT, bundle: true, platform: 'node', target: 'es2022', logLevel: 'error' };
  buildSync({ ...settings, entryPoints: [entry], outfile, external: ['esbuild'], ...options });
  return outfile;
}

export function runNode(args, options = {}) {
  return spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 100_000, ...options });
}

/** Starts a process. `ended` gives how it ended and all that it printed. */
export function startNode(args, options = {}) {
  const child = spawn(process.execPath, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (output[name] += data));
  const ended = new Promise((resolve) => child.on('close', (status, signal) => resolve({ status, signal, ...output })));
  const printed = (text) =>
    new Promise((resolve, reject) => {
      const check = () => output.stdout.includes(text) && resolve(undefined);
      child.stdout.on('data', check);
      check();
      ended.then(() => reject(new Error(`It ended before it printed "${text}":\n${output.stderr}`)));
    });
  return { child, ended, printed };
}
