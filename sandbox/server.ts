import { join } from 'node:path';
import { build, context, type BuildOptions, type Plugin } from 'esbuild';

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

const GLOBAL_BUNDLE = 'tickback.global.js';

/** Builds the script that the old-style game loads. It takes a build of its own, since it is no module. */
function globalBundle(checkout: string): Plugin {
  return {
    name: GLOBAL_BUNDLE,
    setup(bundler): void {
      bundler.onResolve({ filter: /tickback\.global\.js$/ }, () => ({ path: GLOBAL_BUNDLE, namespace: 'global' }));
      bundler.onLoad({ filter: /./, namespace: 'global' }, async () => {
        const entryPoints = [join(checkout, 'lib/global.ts')];
        const script = { format: 'iife', target: 'es2022' } as const;
        const { outputFiles } = await build({ entryPoints, bundle: true, write: false, ...script });
        return { contents: outputFiles[0].contents, loader: 'copy' };
      });
    },
  };
}

/** Bundles each `main.ts` under a folder as the `main.js` beside it, in memory. */
export function bundleOptions(folder: string, checkout: string): BuildOptions & { write: false } {
  const isSandbox = folder === join(checkout, 'sandbox');
  return {
    absWorkingDir: folder,
    entryPoints: ['./**/main.ts', ...(isSandbox ? [GLOBAL_BUNDLE] : [])],
    plugins: [globalBundle(checkout)],
    outbase: '.',
    outdir: '.',
    write: false,
    tsconfig: join(checkout, 'tsconfig.json'),
    nodePaths: [join(checkout, 'node_modules')],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    sourcemap: true,
  };
}

/**
 * Serves a folder on loopback. Each `main.ts` under it is bundled on request as `main.js`, so a reload shows an edit.
 * Port 0 takes any free port; with none given, it is the first free one from 8000.
 */
export async function serveFolder(folder: string, checkout: string, port?: number): Promise<Site> {
  const bundler = await context(bundleOptions(folder, checkout));
  try {
    const server = await bundler.serve({ host: '127.0.0.1', port, servedir: folder });
    return { url: `http://127.0.0.1:${server.port}/`, close: () => bundler.dispose() };
  } catch (error) {
    await bundler.dispose();
    throw error;
  }
}
