import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { CHECKOUT } from '../support/processes.js';
import { type Rapier, rapierGame } from './games/rapier.js';
import { itRewindsOneRun } from './rewinds-exactly.js';
import { useWarnings } from './warnings.js';

/** The packages without `compat` import their WASM as a module, and leave it to a bundler to make that work. */
const wasmModules: Plugin = {
  name: 'wasm-modules',
  setup({ onLoad }) {
    onLoad({ filter: /\.wasm$/ }, ({ path }) => {
      const glue = JSON.stringify(WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(path)))[0].module);
      const bytes = `require('node:fs').readFileSync(${JSON.stringify(path)})`;
      const instance = `new WebAssembly.Instance(new WebAssembly.Module(${bytes}), { ${glue}: require(${glue}) })`;
      return { contents: `module.exports = ${instance}.exports;`, resolveDir: dirname(path) };
    });
  },
};

async function bundled(name: string): Promise<Rapier> {
  const { outputFiles } = await build({
    stdin: { contents: `export * from '${name}/rapier.js';`, resolveDir: CHECKOUT },
    bundle: true,
    platform: 'node',
    write: false,
    ignoreAnnotations: true,
    plugins: [wasmModules],
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, require);
  return module.exports as Rapier;
}

useWarnings();

describe.each(['rapier2d-plain-0.14', '@dimforge/rapier2d'])('%s', (name) => {
  let RAPIER: Rapier;
  beforeAll(async () => void (RAPIER = await bundled(name)));
  itRewindsOneRun((rewind) => rapierGame(RAPIER, rewind));
});
