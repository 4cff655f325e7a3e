import { afterAll } from '@jest/globals';
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { CHECKOUT, run, temporaryFolder } from './processes.js';

export interface Project {
  readonly root: string;
  /** The path of the `tickback` command. */
  readonly cli: string;
  /** Writes files under a folder of the project, and returns that folder's path. */
  write(folder: string, files: Record<string, string | Uint8Array>): string;
  /** Installs a package of the checkout's. */
  link(name: string, as?: string): void;
}

const BROWSER_SCRIPTS = ['tickback.global.js', 'tickback.record.js'];

/**
 * A user's project with tickback in its node_modules, which is removed after the tests of the file.
 * The package has only its ES modules and browser scripts, compiled by esbuild, which takes a second and not a minute.
 */
export function useProject(): Project {
  const root = temporaryFolder();
  afterAll(() => rmSync(root, { recursive: true }));
  const installed = join(root, 'node_modules/tickback');
  const sources = ['lib', 'adapters'].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.d)\.tsx?$/.test(file) && !file.includes('assembly'))
      .map((file) => join(folder, file)),
  );
  const outdir = join(installed, 'dist/esm');
  buildSync({ absWorkingDir: CHECKOUT, entryPoints: sources, outbase: '.', outdir, target: 'es2022' });
  cpSync(join(CHECKOUT, 'package.json'), join(installed, 'package.json'));
  symlinkSync(join(CHECKOUT, 'node_modules'), join(installed, 'node_modules'), 'junction');
  for (const name of BROWSER_SCRIPTS)
    writeFileSync(join(installed, 'dist', name), run(process.execPath, ['scripts/print-bundle.js', name]));
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');

  return {
    root,
    cli: join(outdir, 'lib/node/cli/bin.js'),
    write(folder, files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(root, folder, name)), { recursive: true });
        writeFileSync(join(root, folder, name), content);
      }
      return join(root, folder);
    },
    link: (name, as = name) =>
      symlinkSync(join(CHECKOUT, 'node_modules', name), join(root, 'node_modules', as), 'junction'),
  };
}
