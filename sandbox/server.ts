import { basename, join } from 'node:path';
import { build, context, type BuildOptions, type Plugin } from 'esbuild';

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

/** The source of each of tickback's classic scripts. */
const SCRIPTS: Record<string, string> = {
  'tickback.global.js': 'lib/global.ts',
  'tickback.record.js': 'lib/page/record/script.ts',
};

/** Each of those takes a build of its own, since it is no module. */
function classicScripts(checkout: string): Plugin {
  return {
    name: 'classic scripts',
    setup(bundler): void {
      bundler.onResolve({ filter: /tickback\.(global|record)\.js$/ }, ({ path }) => ({
        path: basename(path),
        namespace: 'script',
      }));
      bundler.onLoad({ filter: /./, namespace: 'script' }, async ({ path }) => {
        const entryPoints = [join(checkout, SCRIPTS[path])];
        const { outputFiles } = await build({
          entryPoints,
          bundle: true,
          write: false,
          format: 'iife',
          target: 'es2022',
        });
        return { contents: outputFiles[0].contents, loader: 'copy' };
      });
    },
  };
}

/** Bundles each `main.ts` under a folder as the `main.js` beside it, in memory. */
export function bundleOptions(folder: string, checkout: string, orchard = 'orchard/'): BuildOptions & { write: false } {
  const isSandbox = folder === join(checkout, 'sandbox');
  return {
    absWorkingDir: folder,
    entryPoints: ['./**/main.ts', ...(isSandbox ? Object.keys(SCRIPTS) : [])],
    plugins: [classicScripts(checkout)],
    define: { ORCHARD_URL: JSON.stringify(orchard) },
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
 * Port 0 takes any free port; with none given, it is the first free one from 8000. The first page links to `orchard`.
 */
export async function serveFolder(folder: string, checkout: string, port?: number, orchard?: string): Promise<Site> {
  const bundler = await context(bundleOptions(folder, checkout, orchard));
  try {
    const server = await bundler.serve({ host: '127.0.0.1', port, servedir: folder });
    return { url: `http://127.0.0.1:${server.port}/`, close: () => bundler.dispose() };
  } catch (error) {
    await bundler.dispose();
    throw error;
  }
}
