import type { BuildOptions } from 'esbuild';

/** Bundles as for a release, where the peers leave out their development checks. Paths start at the checkout. */
export async function bundle(entry: string, options: BuildOptions): Promise<string> {
  // Most cells never bundle, and should not pay for loading esbuild.
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'silent',
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}
