import { type BuildOptions, buildSync } from 'esbuild';
import { CHECKOUT } from './processes.js';

/** Bundles TypeScript, which may import `tickback` and any installed package, into a classic script in strict mode. */
export function bundleScript(source: string, options: BuildOptions = {}): string {
  const { outputFiles } = buildSync({
    absWorkingDir: CHECKOUT,
    stdin: { contents: source, resolveDir: CHECKOUT, loader: 'ts' },
    tsconfig: 'tsconfig.json',
    bundle: true,
    target: 'es2022',
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}
